"""What the rest of arena knows of a transport."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from arena.model.settings import Limits
from arena.referee.batching import Batching
from arena.referee.player import BotError
from arena.system.pipes import Pipes
from arena.system.process_tracker import ProcessTree
from arena.wire.v1.bot_pb2 import PlayRequest, PlayResponse


class OtherGameError(BotError):
    """The bot works, but does not play this game."""


class Process(Protocol):
    """A bot that arena has started."""

    pipes: Pipes | None
    runs_python: bool
    tree: ProcessTree

    def reachable_at(self) -> str | None: ...

    def exit_code(self) -> int | None: ...


@dataclass(frozen=True)
class Peer:
    """The bot at the other end."""

    game_id: str
    limits: Limits
    address: str
    process: Process | None
    params: Mapping[str, Any]
    rules_in_words: str


class Transport(ABC):
    """Its calls block until the bot answers or another thread calls `close`, and raise BotError.

    It keeps no clock. Its owner does, and kills a bot that is late.
    """

    uses_pipes: ClassVar[bool] = False
    """Whether it talks on the bot's stdin and stdout."""
    dialect: ClassVar[str] = ""
    """Names the one of the game's `dialects` in which it wants its turns, if any."""
    usual_games: ClassVar[tuple[str, ...]] = ()
    """What such a bot plays, unless it lists its games."""

    def __init__(self, peer: Peer) -> None:
        self.peer = peer

    @abstractmethod
    def greet(self) -> Batching:
        """Returns once the bot is ready for a turn."""

    @abstractmethod
    def exchange(self, request: PlayRequest, replies: int) -> PlayResponse:
        """The response may have the size of so many `replies`."""

    @abstractmethod
    def why_not_started(self, within: str) -> str:
        """Says what `greet` is still waiting for. Another thread calls it."""

    def why_silent(self) -> str:
        """Says what may have kept an answer that is still awaited. Another thread calls it."""
        return ""

    def about_exit(self) -> str:
        """Returns what to add to the words that the bot has exited."""
        return ""

    @abstractmethod
    def close(self) -> None: ...

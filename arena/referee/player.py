"""What the referee needs from a bot, wherever it runs."""

from abc import ABC, abstractmethod

from arena.model.protocol import NOTE_BYTES
from arena.model.results import Failure
from arena.referee.batching import Batching
from arena.referee.outage import Outage
from arena.wire.v1.bot_pb2 import PlayRequest, PlayResponse


class BotError(Exception):
    """A bot failed so that its stream is of no further use."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.reason)
        self.failure = failure


class DisplacedError(Exception):
    """A process that other games share is gone, through no fault of this game's."""


class Player(ABC):
    batching = Batching()
    note_bytes = NOTE_BYTES
    outage: Outage | None = None
    """Only a bot that has one may say that it is unavailable."""
    dialect = ""
    """Names the one of the game's `dialects` in which it wants its turns, if any."""
    _last_turn_id = 0

    def new_turn_ids(self, count: int) -> range:
        """Ids count up from 1 for each player, so they say nothing about other players' turns."""
        self._last_turn_id += count
        return range(self._last_turn_id - count + 1, self._last_turn_id + 1)

    @abstractmethod
    def ask(self, request: PlayRequest, free: float, allowed: float) -> tuple[PlayResponse, float]:
        """Returns the response and the seconds to charge for it, which matter only above `free`.

        Raises BotError past `allowed` seconds.
        """

    def with_output(self, failure: Failure) -> Failure:
        """Adds the end of what the bot has printed."""
        return failure

    def rest(self) -> None:  # noqa: B027 - only a process can be suspended
        """Is told that it will not be asked for a while."""

    def has_new_output(self) -> bool:
        return False

    def label_output(self, moments: str) -> None:
        """Ties the new output to these moments, in the form of `Printed`."""
        raise NotImplementedError

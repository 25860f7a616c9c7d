"""What the referee needs from a bot, wherever it runs."""

from abc import ABC, abstractmethod

from arena.model.results import Failure
from arena.referee.batching import Batching
from arena.wire.v1.bot_pb2 import PlayRequest, PlayResponse


class BotError(Exception):
    """A bot failed so that its stream is of no further use."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.reason)
        self.failure = failure


class Player(ABC):
    batching = Batching()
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

    def has_new_output(self) -> bool:
        return False

    def label_output(self, moments: str) -> None:
        """Ties the new output to these moments, in the form of `Printed`."""
        raise NotImplementedError

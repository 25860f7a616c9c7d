"""What the referee needs from a bot, wherever it runs."""

from collections.abc import Iterator
from typing import Protocol

from arena.model.errors import HarnessError
from arena.model.results import Failure
from arena.wire.v1.bot_pb2 import PlayRequest, PlayResponse


class BotError(Exception):
    """A bot failed so that its stream is of no further use."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.reason)
        self.failure = failure


class StallError(HarnessError):
    """The harness or its machine stood still, so the clock cannot be trusted."""


class Player(Protocol):
    max_batch: int
    turn_ids: Iterator[int]

    def ask(self, request: PlayRequest, free: float, allowed: float) -> tuple[PlayResponse, float]:
        """The response and the seconds to charge for it, which matter only above `free`.

        Raises BotError past `allowed` seconds, and StallError.
        """

    def stderr_tail(self) -> str: ...

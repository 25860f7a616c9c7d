"""The reasons for which a contest turns an entrant's request down."""

import math

from arena.model.errors import ArenaError
from arena.model.text import counted


class UnusableError(ArenaError):
    """What was sent cannot be used. Unlike an InputError, this never names a path."""


class ClosedError(ArenaError):
    """The contest is in no state to do that."""


class ForbiddenError(ArenaError):
    """This visitor may not do that."""


class TooOftenError(ArenaError):
    def __init__(self, limit: str, seconds: float, retry: str = "try again") -> None:
        minutes = math.ceil(seconds / 60)
        wait = counted(minutes, "minute") if minutes <= 90 else f"{math.ceil(minutes / 60)} hours"
        super().__init__(f"the limit is {limit}; {retry} in {wait}")
        self.seconds = math.ceil(seconds)

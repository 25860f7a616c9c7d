"""Waiting for a service that a bot needs, which is nobody's fault."""

from random import random
from time import monotonic, sleep

from arena.model.errors import HarnessError

_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 15.0


class UnavailableError(HarnessError):
    """A bot has been unavailable for as long as the run allows."""

    def __init__(self, cause: str, player: int = 0) -> None:
        super().__init__(cause)
        self.player = player


class Outage:
    def __init__(self, most_seconds: float) -> None:
        self._most_seconds = most_seconds
        self._began: float | None = None
        self._pause = _FIRST_PAUSE

    def wait(self, reason: str, player: int) -> None:
        """Pauses ever longer, and unevenly, so that the turns do not all come back at once."""
        self._began = self._began or monotonic()
        if (left := self._began + self._most_seconds - monotonic()) <= 0:
            seconds = f"outage_seconds, {self._most_seconds:,} s"
            raise UnavailableError(f"was unavailable for {seconds} ({reason})", player)
        sleep(min(left, self._pause * (0.5 + random() / 2)))
        self._pause = min(2 * self._pause, _LONGEST_PAUSE)

    def end(self) -> None:
        self._began, self._pause = None, _FIRST_PAUSE

"""Noticing that games are due and none is being stored."""

from collections.abc import Callable
from time import monotonic

from arena.games.rules import Rules

_SHORTEST_SECONDS = 120
_MOVES = 1000


def patience_for(rules: Rules) -> float:
    """Returns the seconds in which even a very slow game should have ended."""
    clock = rules.clock
    slow_game = _MOVES * (clock.move_ms + clock.increment_ms) + rules.players * (
        clock.reserve_ms + clock.start_ms
    )
    return max(_SHORTEST_SECONDS, slow_game / 1000)


class StallTimer:
    def __init__(self, now: Callable[[], float] = monotonic) -> None:
        self._now = now
        self._position: object = None
        self._since: float | None = None

    def note(self, position: object, *, is_due: bool) -> None:
        """`position` changes whenever a game is stored."""
        if not is_due:
            self._since = None
        elif self._since is None or position != self._position:
            self._since = self._now()
        self._position = position

    @property
    def seconds(self) -> float:
        """The time for which games have been due, and none has come."""
        since = self._since
        return 0.0 if since is None else self._now() - since

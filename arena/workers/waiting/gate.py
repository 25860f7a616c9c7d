"""Holding the turns of one bot to its `in_flight`."""

from collections import deque
from threading import Condition


class Gate:
    """Turns pass in the order in which they came. All the gates of a worker share one condition."""

    def __init__(self, size: int, changed: Condition) -> None:
        self.size = size
        self.in_flight = 0
        """The places that are taken. A turn that must be alone takes them all."""
        self.games = 0
        """The games with this bot that have begun."""
        self.expected = 0
        """Those of them that have yet to come to any gate."""
        self._line: deque[object] = deque()
        self._changed = changed

    @property
    def load(self) -> int:
        return self.in_flight + len(self._line) + self.expected

    def enter(self, places: int) -> None:
        with self._changed:
            self._line.append(turn := object())
            self._changed.wait_for(
                lambda: self._line[0] is turn and self.in_flight + places <= self.size
            )
            self._line.popleft()
            self.in_flight += places
            self._changed.notify_all()

    def leave(self, places: int) -> None:
        with self._changed:
            self.in_flight -= places
            self._changed.notify_all()

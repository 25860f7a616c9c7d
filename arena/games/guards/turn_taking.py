"""Simultaneous moves as a series of turns, which is all that the rest of arena knows."""

from collections.abc import Sequence
from copy import copy
from reprlib import repr as brief
from typing import Any, Self

from arena.games.guards.errors import BreachError
from arena.games.interface.state import SimultaneousState, State


class TurnTaking(State):
    """It holds the choices of a step until it has them all, so no view can show one early."""

    def __init__(self, inner: SimultaneousState) -> None:
        self.inner = inner
        self._begin_step()

    def _begin_step(self) -> None:
        acting: Any = self.inner.acting
        if not isinstance(acting, list | tuple | range | set) or len(set(acting)) < len(acting):
            raise BreachError(f"acting must be a list of different seats, not {brief(acting)}")
        self._acting = sorted(acting)
        self._choices: dict[int, Any] = {}
        self.seat = next(iter(self._acting), None)
        self.events = self.inner.events
        self.is_within_step = False

    def legal(self) -> Sequence[str]:
        assert self.seat is not None
        return self.inner.legal(self.seat)

    def apply(self, label: Any) -> None:
        assert self.seat is not None
        self._choices = self._choices | {self.seat: label}
        if not self.pass_over():
            self.inner.apply(self._choices)
            self._begin_step()

    def pass_over(self) -> bool:
        if self.seat is None or self.seat == self._acting[-1]:
            return False
        self.seat = self._acting[self._acting.index(self.seat) + 1]
        self.is_within_step = True
        return True

    def scores(self) -> Sequence[float]:
        return self.inner.scores()

    def places(self) -> Sequence[int]:
        return self.inner.places()

    def copy(self) -> Self:
        twin = copy(self)
        twin.inner = self.inner.copy()
        return twin

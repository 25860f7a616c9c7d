"""The graph of a bot's standing over one reviewed game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

from arena.reports.review import finding_in_words
from arena.tools.review.stages import Move

Point = tuple[int, float]
"""A step, and the standing just before it."""


@dataclass(frozen=True)
class Mark:
    number: int
    step: int
    text: str
    x: str
    y: str
    fall: str


def standing_points(rough: Mapping[int, float], moves: Sequence[Move], end: Point) -> list[Point]:
    """A finding falls from the better move's value to that of the move that was made."""
    measured = {step for move in moves for step in (move.step, move.step + 1)}
    points = [it for it in rough.items() if it[0] not in measured]
    points += [(move.step + 1, move.value) for move in moves]
    points += [(move.step, move.value + move.cost) for move in moves]
    return [*sorted(points, key=lambda point: point[0]), end]


class Graph:
    """Its coordinates are percentages of its width and height."""

    def __init__(
        self, points: Sequence[Point], moves: Mapping[int, Move], scale: tuple[float, float] | None
    ) -> None:
        """`moves` goes by their numbers in the review's list."""
        self.scale = lowest, highest = scale or _round_scale([value for _, value in points])
        self._steps = points[-1][0]
        self.ticks = [f"{it:g}" for it in (highest, (lowest + highest) / 2, lowest)]
        self.line = " ".join(self._at(*point) for point in points)
        # The costliest comes last, so that it lies on top.
        self.marks = [self._mark(*it) for it in sorted(moves.items(), reverse=True)]

    def _at(self, step: int, value: float) -> str:
        lowest, highest = self.scale
        return f"{100 * step / self._steps:.2f},{100 * (highest - value) / (highest - lowest):.2f}"

    def _mark(self, number: int, move: Move) -> Mark:
        start = self._at(move.step, move.value + move.cost)
        x, y = start.split(",")
        fall = f"{start} {self._at(move.step + 1, move.value)}"
        return Mark(number, move.step, finding_in_words(move), x, y, fall)


def _round_scale(values: Sequence[float]) -> tuple[float, float]:
    lowest, highest = min(values), max(values)
    if lowest == highest:
        return lowest - 1, highest + 1
    unit = 10.0 ** floor(log10(highest - lowest))
    return floor(lowest / unit) * unit, ceil(highest / unit) * unit

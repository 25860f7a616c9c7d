"""Dropping the bots that cannot be among the best, by a test that may be looked at after any pass.

Bots that are still in have met the same field equally often, so their sums of points compare them.
One is surely ahead of another when its lead passes Robbins's normal mixture boundary, which a bot
that is no better ever crosses with a chance of at most alpha, however often one looks.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from math import log, sqrt
from statistics import fmean
from typing import NamedTuple

from arena.stats.ranges import RankRange, ranges_from

ALPHA = 0.05
_PRIOR = 2
"""The variance that a lead is taken to have at the start, in squared spans of a game's points."""


class RaceDeal(NamedTuple):
    points: Mapping[str, float]
    """What each bot of the table got, on average over the rotations."""
    copy: int = 1
    """This is 2 for the first repeat of an earlier deal, and so on."""


class Race:
    def __init__(self, bots: Iterable[str], top: int, seats: int) -> None:
        self.field = sorted(bots)
        self.dropped: dict[str, int] = {}
        """For each bot that is out, the deals a table after which it was dropped."""
        self.leaders: list[str] = []
        """Once the race is settled, the best in their order."""
        self._top = top
        self._seats = seats
        self._sums = dict.fromkeys(self.field, 0.0)
        self._squares = dict.fromkeys(self.field, 0.0)
        self._products: defaultdict[tuple[str, str], float] = defaultdict(float)
        self._ahead_of: dict[str, set[str]] = {bot: set() for bot in self.field}
        """For each bot, those that were surely ahead when it was last in the field."""

    def add_pass(self, deals: Sequence[RaceDeal], span: float, deals_so_far: int) -> None:
        """Takes the same deal numbers at all tables. `span` is how far points can differ."""
        centre = fmean(it for deal in deals for it in deal.points.values())
        for points, copy in deals:
            # Copies count in full towards a lead, but their luck does not average out.
            weight = 2 * copy - 1
            residuals = {bot: points[bot] - centre for bot in sorted(points)}
            for bot, residual in residuals.items():
                self._sums[bot] += residual
                self._squares[bot] += weight * residual**2
            for first, second in combinations(residuals, 2):
                self._products[first, second] += weight * residuals[first] * residuals[second]
        self._look(span or 1, deals_so_far)

    def _look(self, span: float, deals_so_far: int) -> None:
        order = sorted(self.field, key=self._sums.__getitem__, reverse=True)
        top = min(self._top, len(order))
        alpha = ALPHA / (top * len(order))  # Any rival could overtake any of the best by luck.
        for at, bot in enumerate(order):
            self._ahead_of[bot] = {it for it in order[:at] if self._leads(it, bot, span, alpha)}
        if all(self._ahead_of[bot] >= {*order[: min(at, top)]} for at, bot in enumerate(order)):
            self.leaders = order[:top]
        # A table needs its seats filled, also by bots that cannot win.
        for bot in order[self._seats :]:
            if len(self._ahead_of[bot]) >= top:
                self.dropped[bot] = deals_so_far
                self.field.remove(bot)

    def _leads(self, bot: str, rival: str, span: float, alpha: float) -> bool:
        shared = self._products.get((min(bot, rival), max(bot, rival)), 0.0)
        variance = (self._squares[bot] + self._squares[rival] - 2 * shared) / span**2 + _PRIOR
        boundary = sqrt(2 * variance * log(1 + sqrt(variance / _PRIOR) / (2 * alpha)))
        return self._sums[bot] - self._sums[rival] >= span * boundary

    def rank_ranges(self, order: Sequence[str]) -> list[RankRange]:
        """A bot that is surely among the best is also surely above all the dropped."""
        behind = {bot: sum(bot in self._ahead_of[it] for it in self.field) for bot in self.field}
        best = {bot for bot in self.field if len(self.field) - behind[bot] <= self._top}
        above = {it: self._ahead_of[it] | (best if it in self.dropped else set()) for it in order}
        return ranges_from([[bot in above[rival] for rival in order] for bot in order])

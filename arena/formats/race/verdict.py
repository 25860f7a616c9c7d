"""Dropping the bots that cannot be among the best, by a test that may be looked at after any pass.

Bots that are still in have met the same field equally often, so their sums of points compare them.
One is surely ahead of another when a gambler who has bet on its lead, deal by deal, has multiplied
their wealth by 1/alpha. For a bot that is no better, the chance of that is at most alpha, however
often one looks and however skewed the points are.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, combinations
from math import exp, log, log1p
from statistics import fmean
from typing import NamedTuple

from arena.stats.ranges import RankRange, ranges_from

ALPHA = 0.05
_STAKES = [0.85 * 0.6**step for step in range(18)]
"""The wealth is shared out among these stakes. Small ones suit small leads in many deals."""
_SHARES = [1 / (step + 2) / (step + 3) for step in range(len(_STAKES))]
_BETS = [
    (log(share / sum(_SHARES)), stake, -log1p(-stake) - stake)
    for share, stake in zip(_SHARES, _STAKES, strict=True)
]


class RaceDeal(NamedTuple):
    points: Mapping[str, float]
    """What each bot of the table got, on average over the rotations."""
    copy: int = 1
    """This is 2 for the first repeat of an earlier deal, and so on."""


class RaceTest:
    def __init__(self, bots: Iterable[str], top: int, seats: int) -> None:
        self.field = sorted(bots)
        self.dropped: dict[str, int] = {}
        """For each bot that is out, the deals a table after which it was dropped."""
        self.leaders: list[str] = []
        """Once the race is settled, the best in their order."""
        self._top = top
        self._seats = seats
        self._centre: float | None = None
        self._sums = dict.fromkeys(self.field, 0.0)
        self._squares = dict.fromkeys(self.field, 0.0)
        self._products: defaultdict[tuple[str, str], float] = defaultdict(float)
        self._ahead_of: dict[str, set[str]] = {bot: set() for bot in self.field}
        """For each bot, those that were surely ahead when it was last in the field."""

    def add_pass(
        self, deals: Sequence[RaceDeal], lowest: float, highest: float, deals_so_far: int
    ) -> None:
        """Takes the same deal numbers at all tables, and the bounds of a game's points."""
        # The centre cancels out of a lead. A bet may depend only on the earlier passes.
        centre = (lowest + highest) / 2 if self._centre is None else self._centre
        centre = min(highest, max(lowest, centre))
        self._centre = fmean(it for deal in deals for it in deal.points.values())
        for points, copy in deals:
            # Copies count in full towards a lead, but their luck does not average out.
            weight = 2 * copy - 1
            residuals = {bot: points[bot] - centre for bot in sorted(points)}
            for bot, residual in residuals.items():
                self._sums[bot] += residual
                self._squares[bot] += weight * residual**2
            for first, second in combinations(residuals, 2):
                self._products[first, second] += weight * residuals[first] * residuals[second]
        self._look(highest - lowest or 1, deals_so_far)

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
        """A bet of s on x >= -1 pays 1 + sx, which is at least exp(sx + (s + log(1 - s))x²).

        That is Fan's inequality. So the sums of x and x² give a bound on the gambler's wealth.
        """
        shared = self._products.get((min(bot, rival), max(bot, rival)), 0.0)
        squares = (self._squares[bot] + self._squares[rival] - 2 * shared) / span**2
        lead, goal = (self._sums[bot] - self._sums[rival]) / span, -log(alpha)
        if lead * lead < 2 * goal * squares:  # No stake could have won enough.
            return False
        wealths = (share + stake * lead - cost * squares for share, stake, cost in _BETS)
        return sum(exp(min(0, it - goal)) for it in wealths) >= 1

    def rank_ranges(self, order: Sequence[str]) -> list[RankRange]:
        """A bot that is surely among the best is also surely above all the dropped.

        Little is known of a bot that was dropped early. So that its range does not look better
        than that of a bot above it, the ranges are widened until they follow the order.
        """
        behind = {bot: sum(bot in self._ahead_of[it] for it in self.field) for bot in self.field}
        best = {bot for bot in self.field if len(self.field) - behind[bot] <= self._top}
        above = {it: self._ahead_of[it] | (best if it in self.dropped else set()) for it in order}
        ranges = ranges_from([[bot in above[rival] for rival in order] for bot in order])
        lows = reversed(list(accumulate((it.low for it in reversed(ranges)), min)))
        highs = accumulate((it.high for it in ranges), max)
        return list(map(RankRange, lows, highs, (it.separated_from_next for it in ranges)))

"""The ranks that the games leave plausible, found by resampling whole deals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena.stats.meetings import Meetings

RESAMPLES = 1000
_TAIL = RESAMPLES // 40
"""The resamples that a 95% interval leaves out at each end."""

_ANCHOR = 1e-9
_ADRIFT = 1e3

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class RankRange:
    low: int
    high: int
    separated_from_next: bool


def rank_ranges(meetings: Meetings, order: Sequence[str]) -> list[RankRange]:
    """For the bots of `meetings` in the order shown, whose ranks the ranges always hold."""
    count = len(order)
    if not meetings.deal_count:
        return [RankRange(1, count, rank == count) for rank in range(1, count + 1)]
    pool = _Pool(meetings)
    shown = [meetings.bots.index(bot) for bot in order]
    merits = np.array([pool.resample()[shown] for _ in range(RESAMPLES)])
    lows = 1 + np.sort([_bots_below(-row) for row in merits], axis=0)[_TAIL]
    highs = count - np.sort([_bots_below(row) for row in merits], axis=0)[_TAIL]
    ahead = np.count_nonzero(merits[:, :-1] > merits[:, 1:], axis=0)
    separated = [*(ahead >= RESAMPLES - _TAIL), True]
    return [
        RankRange(min(int(low), rank), max(int(high), rank), bool(apart))
        for rank, (low, high, apart) in enumerate(zip(lows, highs, separated, strict=True), 1)
    ]


def _bots_below(merits: Floats) -> NDArray[np.intp]:
    """For each bot, how many are known to have less merit."""
    return np.where(np.isnan(merits), 0, np.searchsorted(np.sort(merits), merits))


class _Pool:
    """All the deals of a run, and one imaginary deal in which the bots finish in a random order.

    Without that one, a few deals that happen to agree would pass for certainty.
    """

    def __init__(self, meetings: Meetings) -> None:
        # The one generator whose numbers NumPy never changes, so that a stored run still verifies.
        self._random = np.random.RandomState(0)
        self._bots = bots = len(meetings.bots)
        self._deals = meetings.deal_count
        self._deal = np.array(meetings.deal, np.intp)
        self._wins = np.array(meetings.wins, float)
        self._games = np.array(meetings.games, float)
        first, second = np.array(meetings.first, np.intp), np.array(meetings.second, np.intp)
        pairs, self._pair = np.unique(first * bots + second, return_inverse=True)
        self._first, self._second = np.divmod(pairs, bots)
        self._all_have_met = len(pairs) == bots * (bots - 1) // 2
        seats = np.unique(np.concatenate([self._deal * bots + it for it in (first, second)]))
        self._seat_deal, self._seat_bot = np.divmod(seats, bots)

    def resample(self) -> Floats:
        """Each bot's share of rivals beaten, averaged per rival first; NaN if it drew no deal."""
        size = self._deals + 1
        draws = np.bincount(self._random.randint(size, size=size, dtype=np.int32), minlength=size)
        weights = draws[self._deal]
        games = np.bincount(self._pair, weights * self._games)
        met = games > 0
        shares = np.bincount(self._pair, weights * self._wins)[met] / games[met]
        first, second = self._first[met], self._second[met]
        rivals = self._by_bot(first) + self._by_bot(second)
        beaten = self._by_bot(first, shares) + self._by_bot(second, 1 - shares)
        real, imaginary = self._by_bot(self._seat_bot, draws[self._seat_deal]), draws[-1]
        by_chance = self._random.permutation(self._bots) / (self._bots - 1)
        with np.errstate(invalid="ignore"):
            merits: Floats = (real * beaten / rivals + imaginary * by_chance) / (real + imaginary)
            if not self._all_have_met:
                merits += self._strength_of_rivals(first, second, rivals, beaten) / rivals
        return merits.round(9)  # a tie must not hang on the order of a sum

    def _strength_of_rivals(
        self, first: NDArray[np.intp], second: NDArray[np.intp], rivals: Floats, beaten: Floats
    ) -> Floats:
        """What each bot is owed for the rivals that it met, by a least-squares fit of the shares.

        A faint pull to far, random strengths leaves groups that no game links in a random order.
        """
        met = np.zeros((self._bots, self._bots))
        met[first, second] = met[second, first] = 1
        pull = _ANCHOR * _ADRIFT * self._random.standard_normal(self._bots)
        strengths = np.linalg.solve(np.diag(rivals + _ANCHOR) - met, beaten - rivals / 2 + pull)
        return met @ strengths

    def _by_bot(self, bots: NDArray[np.intp], values: NDArray[np.generic] | None = None) -> Floats:
        return np.bincount(bots, values, self._bots).astype(float)

"""Which bots the games tell apart, found by resampling whole deals."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.stats.meetings import ROW, Meetings

RESAMPLES = 1000
_TAIL = RESAMPLES // 40
"""The resamples that a 95% interval leaves out at each end."""

_ANCHOR = 1e-9
_ADRIFT = 1e3

Floats = NDArray[np.float64]


def separations(meetings: Meetings, order: Sequence[str]) -> NDArray[np.bool_]:
    """By their positions in `order`, whether one bot is separated above another."""
    pool = _Pool(meetings)
    shown = [meetings.bots.index(bot) for bot in order]
    ahead = np.zeros((len(order), len(order)), np.int16)
    for _ in range(RESAMPLES):
        merits = pool.resample()[shown]
        ahead += merits[:, None] > merits
    return ahead >= RESAMPLES - _TAIL


class _Pool:
    """All the deals of a run, and one imaginary deal in which the bots finish in a random order.

    Without that one, a few deals that happen to agree would pass for certainty.
    """

    def __init__(self, meetings: Meetings) -> None:
        # The one generator whose numbers NumPy never changes, so that a stored run still verifies.
        self._random = np.random.RandomState(0)
        self._bots = bots = len(meetings.bots)
        sizes = [len(rows) // ROW.size for rows in meetings.outcomes]
        self._imaginary = len(sizes)
        self._outcome_of_deal = np.append(meetings.deals, np.int32(self._imaginary))
        self._outcome = np.repeat(np.arange(len(sizes)), sizes)
        rows = np.frombuffer(b"".join(meetings.outcomes), "<i4").reshape(-1, 4)
        first, second, half_wins, games = rows.T.astype(np.intp)
        pairs, self._pair = np.unique(first * bots + second, return_inverse=True)
        self._first, self._second = np.divmod(pairs, bots)
        # Every rival weighs 1 in the run. Scaling each resample to that would ignore that a deal
        # was drawn twice, and hide 40% of the variance where pairs meet in one deal.
        times = np.bincount(self._outcome_of_deal)[self._outcome]
        games_of_pair = np.bincount(self._pair, times * games)[self._pair]
        self._wins = half_wins / 2 / games_of_pair
        self._games = games / games_of_pair
        self._all_have_met = len(pairs) == bots * (bots - 1) // 2
        seats = np.sort(np.concatenate([self._outcome * bots + it for it in (first, second)]))
        seats = seats[np.diff(seats, prepend=-1) > 0]  # np.unique would load numpy.ma for this
        self._seat_outcome, self._seat_bot = np.divmod(seats, bots)

    def resample(self) -> Floats:
        """Each bot's share of rivals beaten; NaN if it drew no deal."""
        size = len(self._outcome_of_deal)
        drawn = self._outcome_of_deal[self._random.randint(size, size=size, dtype=np.int32)]
        draws = np.bincount(drawn, minlength=self._imaginary + 1)
        weights = draws[self._outcome]
        games = np.bincount(self._pair, weights * self._games)
        wins = np.bincount(self._pair, weights * self._wins)
        rivals, beaten = self._by_bot(games, games), self._by_bot(wins, games - wins)
        real = np.bincount(self._seat_bot, draws[self._seat_outcome], self._bots)
        imaginary, by_chance = draws[-1], self._random.permutation(self._bots) / (self._bots - 1)
        with np.errstate(invalid="ignore", divide="ignore"):
            merits: Floats = (real * beaten / rivals + imaginary * by_chance) / (real + imaginary)
            if not self._all_have_met:
                merits += self._strength_of_rivals(games, rivals, beaten) / rivals
        return merits.round(9)  # a tie must not hang on the order of a sum

    def _strength_of_rivals(self, games: NDArray[Any], rivals: Floats, beaten: Floats) -> Floats:
        """What each bot is owed for the rivals that it met, by a least-squares fit of the shares.

        A faint pull to far, random strengths leaves groups that no game links in a random order.
        """
        met = np.zeros((self._bots, self._bots))
        met[self._first, self._second] = met[self._second, self._first] = games
        pull = _ANCHOR * _ADRIFT * self._random.standard_normal(self._bots)
        strengths = np.linalg.solve(np.diag(rivals + _ANCHOR) - met, beaten - rivals / 2 + pull)
        return met @ strengths

    def _by_bot(self, firsts: NDArray[Any], seconds: NDArray[Any]) -> Floats:
        """Adds up what each pair gives to its first bot and to its second."""
        sums = np.bincount(self._first, firsts, self._bots)
        return np.add(sums, np.bincount(self._second, seconds, self._bots), dtype=float)

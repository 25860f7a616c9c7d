"""A mean score, with an interval that treats each deal as one observation."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

_NORMAL = NormalDist()
_Powers = tuple[float, float, float, float]


@dataclass(frozen=True)
class Mean:
    mean_score: float
    score_low: float
    score_high: float
    """With `score_low`, the interval: of 95%, unless another confidence was asked for."""


def outscores(mean: Mean | None, rival: Mean | None) -> bool:
    """Tells whether one interval lies wholly above the other."""
    return mean is not None and rival is not None and mean.score_low > rival.score_high


class MeanCount:
    """Adds up deals in constant memory. The interval takes these bounds for the scores."""

    __slots__ = ("_cubes", "_lowest", "_span", "_squares", "games", "total")

    def __init__(self, lowest: float, highest: float) -> None:
        self.games = self.total = 0.0
        self._lowest, self._span = lowest, highest - lowest
        self._squares = self._cubes = (0.0, 0.0, 0.0, 0.0)
        """The sums of w²xⁿ and w³xⁿ, for deals of w games with a mean at x of the span."""

    def add_deal(self, total: float, games: float, times: int = 1) -> None:
        """With `times` at -1, it takes a deal back."""
        self.games += times * games
        self.total += times * total
        part = (total / games - self._lowest) / (self._span or 1)
        self._squares = _with_powers(self._squares, times * games**2, part)
        self._cubes = _with_powers(self._cubes, times * games**3, part)

    def between(self, lowest: float, highest: float) -> "MeanCount":
        """Returns a copy for other bounds. So those need not be known as the deals are added."""
        copy = MeanCount(lowest, highest)
        copy.games, copy.total = self.games, self.total
        shift, stretch = (it / (copy._span or 1) for it in (self._lowest - lowest, self._span or 1))
        copy._squares = _moved(self._squares, shift, stretch)
        copy._cubes = _moved(self._cubes, shift, stretch)
        return copy

    def mean(self, confidence: float = 0.95) -> Mean:
        mean, z = self.total / self.games, _NORMAL.inv_cdf((1 + confidence) / 2)
        low, high = (self._lowest + self._span * self._bound(end, z) for end in (0, 1))
        return Mean(mean, min(low, mean), max(high, mean))

    def _bound(self, end: int, z: float) -> float:
        """Gaffke's bound, from its first three moments.

        One imaginary deal at that end of the span is added, for the rare result that has not come
        yet. The bound is a quantile of the mean under random weights, as in a Bayesian bootstrap.
        """
        added = self._squares[0] / self.games
        games = self.games + added
        so_far = (self.total - self.games * self._lowest) / (self._span or 1)
        mean = (so_far + added * end) / games
        s0, s1, s2, _ = _with_powers(self._squares, added**2, end)
        c0, c1, c2, c3 = _with_powers(self._cubes, added**3, end)
        deals = games**2 / s0
        variance = (s2 - 2 * mean * s1 + mean**2 * s0) / games**2 * deals / (deals + 1)
        if variance <= 1e-15:  # Deals that were taken back leave rounding errors.
            return mean
        third = (c3 - 3 * mean * c2 + 3 * mean**2 * c1 - mean**3 * c0) / games**3
        third *= 2 * deals**2 / ((deals + 1) * (deals + 2))
        # Cornish and Fisher's term moves both ends towards the long tail.
        reach = (z if end else -z) * sqrt(variance) + (z**2 - 1) * third / variance / 6
        return min(1.0, max(0.0, mean + reach))


def _moved(sums: _Powers, shift: float, stretch: float) -> _Powers:
    """Turns the sums of the powers of x into those of `shift + stretch * x`."""
    s0, s1, s2, s3 = (it * stretch**power for power, it in enumerate(sums))
    return (
        s0,
        s1 + shift * s0,
        s2 + 2 * shift * s1 + shift**2 * s0,
        s3 + 3 * shift * s2 + 3 * shift**2 * s1 + shift**3 * s0,
    )


def _with_powers(sums: _Powers, weight: float, x: float) -> _Powers:
    once = weight * x
    return sums[0] + weight, sums[1] + once, sums[2] + once * x, sums[3] + once * x * x

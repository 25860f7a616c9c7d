"""TrueSkill's message passing, run until it no longer moves, for all the games side by side.

Each game has a message to each of its bots. A sweep takes it out of the bot's rating, applies the
usual update, and puts the new message in. At the fixed point, the `trueskill` package's own `rate`
changes nothing. A Gaussian is kept as its precision, `pi`, and its mean times that, `tau`.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.stats.ratings import Parameters
from arena.stats.truncation import Floats, draw_margin, truncated

_MOST_SWEEPS = 1000
_CHUNK = 8192
"""The arrays of so many games stay in the processor's cache."""


class Finish(NamedTuple):
    """Games that ended alike. The bots are numbers, and go from first place to last."""

    bots: Sequence[int]
    places: Sequence[int]
    games: float


def converge(
    finishes: Sequence[Finish], bots: int, parameters: Parameters, tolerance: float
) -> list[tuple[float, float]]:
    """Returns each bot's mu and sigma."""
    by_size = defaultdict(list)
    for finish in finishes:
        by_size[len(finish.bots)].append(finish)
    chunks = [
        _Games(alike[at : at + _CHUNK], bots, parameters)
        for alike in by_size.values()
        for at in range(0, len(alike), _CHUNK)
    ]
    prior = parameters.sigma**-2
    mu, precision = np.full(bots, parameters.mu), np.full(bots, prior)
    for sweep in range(_MOST_SWEEPS):
        for games in chunks:
            games.update(mu, precision, _damping(sweep))
        sigma_before = precision**-0.5
        precision = prior + np.sum([it.precision() for it in chunks], axis=0)
        # Moved one by one, bots that mostly meet each other would take thousands of sweeps to
        # find their level among the rest. So one linear system moves them all at once.
        pull = np.sum([it.pull(mu) for it in chunks], axis=0) - prior * (mu - parameters.mu)
        links = np.zeros((bots, bots))
        for games in chunks:
            games.add_links(links)
        links = links + links.T
        step = np.linalg.solve(np.diag(prior + links.sum(axis=1)) - links, pull)
        mu += step
        if max(np.abs(step).max(), np.abs(precision**-0.5 - sigma_before).max()) < tolerance:
            break
    return list(zip(mu.tolist(), (precision**-0.5).tolist(), strict=True))


def _damping(sweep: int) -> float:
    """Most fields settle soonest in full steps, but an unbeaten bot's sigma would swing."""
    return 1 if sweep < 8 else 0.5 if sweep < 60 else 0.2


class _Games:
    """Games of one size. An array has a row for each position, and a column for each game.

    The performances form a chain in the order of place. Gap `at` lies between `at` and `at + 1`.
    """

    def __init__(self, finishes: Sequence[Finish], bots: int, parameters: Parameters) -> None:
        self._count = bots
        self._bots: NDArray[np.intp] = np.array([it.bots for it in finishes], np.intp).T.copy()
        self._games = np.array([it.games for it in finishes], float)
        self._is_draw = np.diff(np.array([it.places for it in finishes]).T, axis=0) == 0
        self._noise = parameters.beta**2
        self._margin = draw_margin(parameters)
        self._gaps = range(len(self._bots) - 1)
        self._results: Floats = np.zeros((2, *self._is_draw.shape))
        """What the result says of each gap, as pi and tau."""
        self._pi: Floats = np.zeros(self._bots.shape)
        """The precision of the message to each bot."""

    def update(self, mu: Floats, precision: Floats, damping: float) -> None:
        variance = 1 / (precision[self._bots] - self._pi)
        mean = mu[self._bots] - variance * self._slopes(mu)
        own = _gaussian(mean, variance + self._noise)
        from_above, from_below = np.zeros_like(own), self._from_below(own)
        for at in self._gaps:
            upper = own[:, at] + from_above[:, at]
            result = self._result(at, upper, own[:, at + 1] + from_below[:, at + 1])
            self._results[:, at] += damping * (result - self._results[:, at])
            from_above[:, at + 1] = self._across(at, upper, -1)
        pi = from_above[0] + self._from_below(own)[0]
        self._pi = pi / (1 + self._noise * pi)

    def precision(self) -> Floats:
        return self._by_bot(self._pi)

    def pull(self, mu: Floats) -> Floats:
        """Returns how hard these games pull each bot up from its mu."""
        return self._by_bot(self._slopes(mu))

    def add_links(self, links: Floats) -> None:
        """Adds how much harder a bot is pulled for each point that a bot behind it rises.

        That is in proportion to the covariance of their performances.
        """
        held, follows, variances = np.full(len(self._games), 1 / self._noise), [], []
        for pi in self._results[0]:
            variances.append(1 / (held + pi))
            follows.append(pi * variances[-1])
            held = 1 / self._noise + held * follows[-1]
        variance = 1 / held
        for at in reversed(self._gaps):
            covariance = variance * self._games / self._noise**2
            for above in range(at, -1, -1):
                covariance = covariance * follows[above]
                pairs = self._bots[above] * self._count + self._bots[at + 1]
                np.add.at(links.ravel(), pairs, covariance)
            variance = variances[at] + follows[at] ** 2 * variance

    def _result(self, at: int, upper: Floats, lower: Floats) -> Floats:
        """Returns what a win, or a draw, says of the gap between these two performances."""
        root = (1 / upper[0] + 1 / lower[0]) ** -0.5
        gap = (upper[1] / upper[0] - lower[1] / lower[0]) * root
        v, w = truncated(gap, self._margin * root, self._is_draw[at])
        result: Floats = np.array([root * w, gap * w + v]) * (root / (1 - w))
        return result

    def _across(self, at: int, performance: Floats, direction: int) -> Floats:
        """Returns what a performance says of the one across a gap: up for 1, and down for -1."""
        pi, tau = self._results[:, at]
        message: Floats = pi * performance
        message[1] += direction * tau * performance[0]
        message /= performance[0] + pi
        return message

    def _from_below(self, own: Floats) -> Floats:
        messages = np.zeros_like(own)
        for at in reversed(self._gaps):
            messages[:, at] = self._across(at, own[:, at + 1] + messages[:, at + 1], 1)
        return messages

    def _slopes(self, mu: Floats) -> Floats:
        """Returns the pull of one game on each of its bots. The pulls of a game add up to 0."""
        # Only differences matter, and small numbers keep more digits.
        own = _gaussian(mu[self._bots] - mu[self._bots[0]], self._noise)
        messages, from_above = self._from_below(own), np.zeros_like(own[:, 0])
        for at in self._gaps:
            from_above = self._across(at, own[:, at] + from_above, -1)
            messages[:, at + 1] += from_above
        pi, tau = messages
        slopes: Floats = (tau - pi * own[1] * self._noise) / (1 + self._noise * pi)
        return slopes

    def _by_bot(self, values: Floats) -> Floats:
        sums = np.bincount(self._bots.ravel(), (values * self._games).ravel(), self._count)
        return sums.astype(float)


def _gaussian(mean: Floats, variance: Floats | float) -> Floats:
    return np.array([np.ones_like(mean), mean]) / variance

"""TrueSkill's update for bots that play alone, on plain floats.

It sends the messages of the package's `rate` in the same order, with the package's own corrections,
and so gives the same figures. The package builds a graph of objects for each game, at many times
the cost. A Gaussian is kept as its precision, `pi`, and its mean times that, `tau`.
"""

from collections.abc import Sequence
from math import sqrt
from typing import Any

_MAX_SWEEPS = 10
_CONVERGED = 0.0001
"""Both as in the package."""


def updated(
    environment: Any, margin: float, skills: Sequence[tuple[float, float]], places: Sequence[int]
) -> list[tuple[float, float]]:
    """Each mu and sigma after one game, given from first place to last. Raises ArithmeticError."""
    noise, drift = environment.beta**2, environment.tau**2
    priors = [(mu, sigma * sigma + drift) for mu, sigma in skills]
    chain = _Chain(environment, margin, [(mu, spread + noise) for mu, spread in priors], places)
    chain.converge()
    posteriors = []
    for (mu, variance), (pi, tau) in zip(priors, chain.evidence(), strict=True):
        share = 1 / (1 + noise * pi)
        precision = 1 / variance + share * pi
        posteriors.append(((mu / variance + share * tau) / precision, sqrt(1 / precision)))
    return posteriors


class _Chain:
    """The performances in the order of place. Gap `at` lies between `at` and `at + 1`."""

    def __init__(
        self,
        environment: Any,
        margin: float,
        performances: Sequence[tuple[float, float]],
        places: Sequence[int],
    ) -> None:
        self._environment = environment
        self._margin = margin
        self._places = places
        self._priors = [(1 / variance, mean / variance) for mean, variance in performances]
        silence = [(0.0, 0.0)] * len(places)
        self._from_above, self._from_below, self._results = silence[:], silence[:], silence

    def converge(self) -> None:
        last = len(self._places) - 2
        if last == 0:
            self._weigh(0)
        for _ in range(_MAX_SWEEPS if last else 0):
            change = 0.0
            for at in range(last):
                change = max(change, self._weigh(at))
                self._tell_lower(at)
            for at in range(last, 0, -1):
                change = max(change, self._weigh(at))
                self._tell_upper(at)
            if change <= _CONVERGED:
                break
        self._tell_upper(0)
        self._tell_lower(last)

    def evidence(self) -> list[tuple[float, float]]:
        """What the game says of each performance."""
        sides = zip(self._from_above, self._from_below, strict=True)
        return [(above[0] + below[0], above[1] + below[1]) for above, below in sides]

    def _believed(self, at: int, messages: Sequence[tuple[float, float]]) -> tuple[float, float]:
        """A performance's mean and variance, with what one side has told it."""
        (prior_pi, prior_tau), (pi, tau) = self._priors[at], messages[at]
        variance = 1 / (prior_pi + pi)
        return (prior_tau + tau) * variance, variance

    def _weigh(self, at: int) -> float:
        """Holds a gap to the result, a win or a draw. Returns how far that moved it."""
        upper, upper_variance = self._believed(at, self._from_above)
        lower, lower_variance = self._believed(at + 1, self._from_below)
        pi = 1 / (upper_variance + lower_variance)
        root, environment = sqrt(pi), self._environment
        gap, margin = (upper - lower) * root, self._margin * root
        if self._places[at] == self._places[at + 1]:
            v, w = environment.v_draw(gap, margin), environment.w_draw(gap, margin)
        else:
            v, w = environment.v_win(gap, margin), environment.w_win(gap, margin)
        if not 0 < w < 1:
            raise FloatingPointError
        old_pi, old_tau = self._results[at]
        new_pi, new_tau = self._results[at] = pi * w / (1 - w), root * (gap * w + v) / (1 - w)
        return max(abs(new_tau - old_tau), sqrt(abs(new_pi - old_pi)))

    def _tell_lower(self, at: int) -> None:
        (mean, variance), (pi, tau) = self._believed(at, self._from_above), self._results[at]
        share = 1 / (1 + variance * pi)
        self._from_above[at + 1] = share * pi, share * (mean * pi - tau)

    def _tell_upper(self, at: int) -> None:
        (mean, variance), (pi, tau) = self._believed(at + 1, self._from_below), self._results[at]
        share = 1 / (1 + variance * pi)
        self._from_below[at] = share * pi, share * (mean * pi + tau)

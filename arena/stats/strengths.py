"""Comparing bots that have met different rivals, from the totals of each pair."""

from math import erfc, pi, sqrt

import numpy as np
from numpy.typing import NDArray

from arena.stats.ratings import Parameters

Floats = NDArray[np.float64]

_GRID = np.linspace(-8, 8, 16_001)
_NORMAL = np.array([erfc(-it / sqrt(2)) / 2 for it in _GRID])
_MOST_STEPS = 100
_HALVINGS = 24
_RIDGE = 1e-3


class Strengths:
    """TrueSkill's model, fitted to all the games at once, so that their order plays no part.

    `games[a, b]` counts the games that held both bots, and `wins[a, b]` those with a ahead.
    """

    def __init__(self, wins: Floats, games: Floats, players: int, parameters: Parameters) -> None:
        self._games = games
        self._spread = sqrt(2) * parameters.beta
        self._parameters = parameters
        self._players = players
        self.mu = parameters.mu + self._spread * self._fit(wins)

    def _fit(self, wins: Floats) -> Floats:
        """Fisher scoring. A game's pairs are not independent, so each weighs 2 / players."""
        pull, weight = (self._spread / self._parameters.sigma) ** 2, 2 / self._players
        skills = np.zeros(len(wins))
        for _ in range(_MOST_STEPS):
            gaps = np.clip(skills[:, None] - skills, -6, 6)
            chance, density = _normal(gaps), np.exp(-(gaps**2) / 2) / sqrt(2 * pi)
            rate = weight * density / (chance * (1 - chance))
            slope = (rate * (wins - self._games * chance)).sum(axis=1) - pull * skills
            information = rate * density * self._games
            step = np.linalg.solve(np.diag(information.sum(axis=1) + pull) - information, slope)
            skills += np.clip(step, -1, 1)
            if np.abs(step).max(initial=0) < 1e-9:
                break
        return skills

    def sigma_after(self, games: int) -> float:
        """Returns the uncertainty that so many games against equals leave."""
        per_game = 2 / pi / self._spread**2 * 2 * (self._players - 1) / self._players
        return 1 / sqrt(self._parameters.sigma**-2 + games * per_game)

    def mu_at(self, shares: Floats) -> Floats:
        """Returns the mu with which each bot would beat that share of the rivals that it met."""
        low = np.full(len(shares), self.mu.min(initial=0) - 6 * self._spread)
        high = np.full(len(shares), self.mu.max(initial=0) + 6 * self._spread)
        bots, rivals = np.nonzero(self._games)
        games, wanted = self._games[bots, rivals], shares * self._games.sum(axis=1)
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            chances = _normal((middle[bots] - self.mu[rivals]) / self._spread)
            too_low = np.bincount(bots, games * chances, len(shares)) < wanted
            low, high = np.where(too_low, middle, low), np.where(too_low, high, middle)
        return low


def _normal(values: Floats) -> Floats:
    """NumPy has no normal distribution function, so this reads one from a fine table."""
    positions = (np.clip(values, -7.9, 7.9) - _GRID[0]) / (_GRID[1] - _GRID[0])
    below = positions.astype(np.intp)
    chances: Floats = _NORMAL[below] + (positions - below) * (_NORMAL[below + 1] - _NORMAL[below])
    return chances


def score_corrections(scores: Floats, games: Floats, players: int) -> Floats:
    """Returns what each bot's mean score would gain if it had met all rivals equally often.

    `scores[a, b]` is the total of a in its games with b. A least-squares fit takes a score to be
    what the bot makes, plus what each of its rivals gives away.
    """
    count, rivals = len(games), players - 1
    met = games.sum(axis=1)
    if not met.any():
        return np.zeros(count)
    centred = scores - games * scores.sum() / games.sum()
    among_rivals = np.diag(met) + (players - 2) * games
    normal = np.block([[np.diag(met / rivals), games], [games, among_rivals]])
    totals = np.concatenate([centred.sum(axis=1) / rivals, centred.sum(axis=0)])
    given = np.linalg.solve(normal + _RIDGE * np.eye(2 * count), totals)[count:] * (met > 0)
    by_the_field = (given.sum() - given) / (np.count_nonzero(met) - 1)
    corrections: Floats = rivals * (by_the_field - games @ given / np.maximum(met, 1))
    return corrections

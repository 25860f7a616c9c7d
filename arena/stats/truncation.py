"""TrueSkill's corrections v and w for whole arrays: how a result moves the gap between two bots."""

import warnings
from dataclasses import asdict
from functools import cache

import numpy as np
from numpy.typing import NDArray

from arena.stats.ratings import Parameters

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # Its docstrings hold invalid escapes.
    import trueskill

Floats = NDArray[np.float64]

_LOWEST, _HIGHEST, _STEP = -30, 8, 1 / 128
"""The package's arithmetic underflows a little below that range, and gives about 0 above it."""
_SUREST = 1 - 1e-6
"""No result pins a gap down exactly, though rounding could say so."""
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(5)


def draw_margin(parameters: Parameters) -> float:
    environment = trueskill.TrueSkill(**asdict(parameters))
    return float(trueskill.calc_draw_margin(parameters.draw_probability, 2, environment))


def truncated(gap: Floats, margin: Floats, is_draw: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """The gap and the margin are in standard deviations."""
    v, w = _after_a_win(gap - margin)
    if is_draw.any():
        v[is_draw], w[is_draw] = _after_a_draw(gap[is_draw], margin[is_draw])
    return v, np.minimum(w, _SUREST)


@cache
def _win_table() -> Floats:
    """NumPy has no normal distribution function, so the package fills a fine table."""
    environment = trueskill.TrueSkill()
    leads = np.arange(_LOWEST, _HIGHEST + 2 * _STEP, _STEP)
    v = np.array([environment.v_win(lead, 0) for lead in leads.tolist()])
    return np.array([v, v * (v + leads)])


def _after_a_win(lead: Floats) -> tuple[Floats, Floats]:
    position = (np.clip(lead, _LOWEST, _HIGHEST) - _LOWEST) / _STEP
    below = position.astype(np.intp)
    left, right = (_win_table().take(it, axis=1) for it in (below, below + 1))
    v, w = left + (position - below) * (right - left)
    return v + np.maximum(0, _LOWEST - lead), w


def _after_a_draw(gap: Floats, margin: Floats) -> tuple[Floats, Floats]:
    """Integrates over the margin. The package's formula fails for a draw between distant bots."""
    points = _NODES[:, None] * margin
    density = _WEIGHTS[:, None] * np.exp(points * (gap - points / 2))
    density /= density.sum(axis=0)
    mean = (density * points).sum(axis=0)
    return mean - gap, 1 - (density * (points - mean) ** 2).sum(axis=0)

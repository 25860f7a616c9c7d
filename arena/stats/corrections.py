"""Comparing the means of bots that have met different rivals.

A least-squares fit takes a bot's result to be what it makes, plus what each rival gives away.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_RIDGE = 1e-3
MOST_FITS = 200
"""A larger field shares one fit, as a fit for each bot costs the fourth power of their number."""


class TableResult(NamedTuple):
    games: float
    means: Mapping[str, float]


def rival_corrections(
    tables: Iterable[TableResult], roles: Mapping[str, str], most_fits: int = MOST_FITS
) -> dict[str, float]:
    """Returns what each bot's mean would gain if it had met all rivals of a role equally often.

    A bot's rivals are judged without its tables, so it cannot raise its correction by losing a
    game. The answer is empty if every bot has met its rivals evenly.
    """
    tables = list(tables)
    bots = sorted({bot for table in tables for bot in table.means})
    if not bots:
        return {}
    seats = _Seats(tables, bots)
    normal, sums = seats.equations(slice(None))
    games, met = normal.diagonal()[: len(bots)], normal[: len(bots), len(bots) :]
    role_of = np.array([roles.get(bot, "") for bot in bots])
    same_role, rivals = (role_of[:, None] == role_of).astype(float), 1 - np.eye(len(bots))
    evenly = rivals * (met @ same_role) / np.maximum(1, rivals @ same_role)
    if np.allclose(evenly, met, rtol=1e-12, atol=0):
        return {}
    if len(bots) > most_fits:
        given = _given(normal, sums)
    else:
        own = (seats.equations(seats.tables_of(bot)) for bot in range(len(bots)))
        given = np.array([_given(normal - it, sums - own_sums) for it, own_sums in own])
    corrections = ((evenly - met) * given).sum(axis=1) / games
    return dict(zip(bots, corrections.tolist(), strict=True))


class _Seats:
    """Has a row for each table. A seat without a rated bot weighs nothing."""

    def __init__(self, tables: list[TableResult], bots: list[str]) -> None:
        numbers = {bot: number for number, bot in enumerate(bots)}
        shape = len(tables), max(len(table.means) for table in tables)
        self._count = len(bots)
        self._bots = np.zeros(shape, np.intp)
        self._games, self._means = np.zeros((2, *shape))
        for at, (games, means) in enumerate(tables):
            self._bots[at, : len(means)] = [numbers[bot] for bot in means]
            self._games[at, : len(means)] = games
            self._means[at, : len(means)] = list(means.values())

    def tables_of(self, bot: int) -> NDArray[np.intp]:
        return np.nonzero((self._bots == bot) & (self._games > 0))[0]

    def equations(self, tables: slice | NDArray[np.intp]) -> tuple[Floats, Floats]:
        """Returns the normal equations: first for what each bot makes, then for what it gives."""
        bots, games, count = self._bots[tables], self._games[tables], self._count
        pairs = (bots[:, :, None] * count + bots[:, None, :]).ravel()
        together = np.minimum(games[:, :, None], games[:, None, :])
        third_parties = np.count_nonzero(games, axis=1)[:, None, None] - 2
        met, among_rivals = (
            np.bincount(pairs, it.ravel(), count**2).reshape(count, count)
            for it in (together, together * third_parties)
        )
        own = np.diag(met.diagonal())
        got = games * self._means[tables]
        conceded = (got.sum(axis=1, keepdims=True) - got) * (games > 0)
        sums = [np.bincount(bots.ravel(), it.ravel(), count) for it in (got, conceded)]
        return np.block([[own, met - own], [met - own, own + among_rivals]]), np.concatenate(sums)


def _given(normal: Floats, sums: Floats) -> Floats:
    """Returns what each bot gives away to a rival in a game."""
    count = len(sums) // 2
    mean = sums[:count].sum() / max(1, normal.diagonal()[:count].sum())
    centred = sums - mean * normal[:, :count].sum(axis=1)
    return np.linalg.solve(normal + _RIDGE * np.eye(len(sums)), centred)[count:].astype(float)

"""A share of wins, with an interval that treats each deal as one observation."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from math import log10, sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)

Pair = tuple[str, str]


@dataclass(frozen=True)
class ShareInterval:
    """A share of wins, and its interval."""

    share: float
    low: float
    high: float


@dataclass(frozen=True)
class Share(ShareInterval):
    """Its interval is of 95%."""

    games: int

    def opposite(self) -> "Share":
        """It goes by whole half-wins, so that rounding cannot part two equal results."""
        losses = self.games - round(2 * self.share * self.games) / 2
        return Share(losses / (self.games or 1), 1 - self.high, 1 - self.low, self.games)


def points(place: int, rival: int) -> float:
    """What a place wins against a rival's place."""
    return 0.5 if place == rival else float(place < rival)


def pair_wins(games: Iterable[Mapping[str, int]]) -> dict[Pair, tuple[float, int]]:
    """Takes each game's places. Returns, by sorted pair, the first bot's wins and the games."""
    totals: dict[Pair, tuple[float, int]] = {}
    for game in games:
        for pair in combinations(sorted(game), 2):
            wins, count = totals.get(pair, (0, 0))
            totals[pair] = wins + points(game[pair[0]], game[pair[1]]), count + 1
    return totals


def elo(share: float) -> float | None:
    """Returns the lead in Elo that wins this share of the games, or None if that is infinite."""
    return 400 * log10(share / (1 - share)) if 0 < share < 1 else None


@dataclass(slots=True)
class ShareCount:
    """Adds up deals in constant memory. Without games, the share is 0, from 0 to 1."""

    deals: int = 0
    wins: float = 0.0
    games: float = 0
    _wins_squared: float = 0.0
    _wins_by_games: float = 0.0
    _games_squared: float = 0

    def add_deal(self, wins: float, games: float, times: int = 1) -> None:
        """With `times` at -1, it takes a deal back."""
        self.deals += times * (games > 0)
        self.wins += times * wins
        self.games += times * games
        self._wins_squared += times * wins * wins
        self._wins_by_games += times * wins * games
        self._games_squared += times * games * games

    def share(self) -> Share:
        """Agresti and Coull's interval, with the variance that the deals show.

        About two deals won and two lost are added, so that it never shrinks to a point.
        """
        if not self.games:
            return Share(0.0, 0.0, 1.0, 0)
        added, size = _Z**2 / 2, self.games / self.deals
        games = self.games + 2 * added * size
        centre = (self.wins + added * size) / games
        squares = self._wins_squared - 2 * centre * self._wins_by_games
        squares += centre**2 * self._games_squared
        squares += added * size**2 * (centre**2 + (1 - centre) ** 2)
        reach = _Z * sqrt(squares) / games
        low, high = max(0.0, centre - reach), min(1.0, centre + reach)
        return Share(self.wins / self.games, low, high, round(self.games))

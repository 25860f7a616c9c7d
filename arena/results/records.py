"""One bot's figures, and the counts among them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from arena.stats.means import Mean
from arena.store.rows import GameSummary


@dataclass(frozen=True, kw_only=True)
class Record:
    games: int
    wins: int
    draws: int
    """A draw is a game in which all the seats share first place. It is no win."""
    faults: int


@dataclass(frozen=True, kw_only=True)
class Figures(Record):
    rating: float
    mu: float
    sigma: float
    median_ms: float | None
    slowest_ms: float | None
    """Both times are None for a bot that was asked no decision."""
    mean_score: float | None = None
    score_low: float | None = None
    score_high: float | None = None
    """All three are None for a bot that is disqualified, or has not finished a deal."""
    score_adjusted: bool = False
    """Whether forfeits or its rivals make `mean_score` other than the mean of its games."""

    @property
    def mean(self) -> Mean | None:
        if self.mean_score is None or self.score_low is None or self.score_high is None:
            return None
        return Mean(self.mean_score, self.score_low, self.score_high)


class Records:
    """Each bot's games, wins, draws and faults."""

    def __init__(self) -> None:
        self._games: Counter[str] = Counter()
        self._wins: Counter[str] = Counter()
        self._draws: Counter[str] = Counter()
        self._faults: Counter[str] = Counter()

    def add(self, game: GameSummary, times: int = 1) -> None:
        first_places = self._draws if max(game.places) == 1 else self._wins
        for seat, bot in enumerate(game.bots):
            if seat not in game.absent:
                self._games[bot] += times
                self._faults[bot] += times * (seat in game.forfeited)
                first_places[bot] += times * (game.places[seat] == 1 and seat not in game.forfeited)

    def of(self, bot: str) -> Record:
        games, wins, draws = self._games[bot], self._wins[bot], self._draws[bot]
        return Record(games=games, wins=wins, draws=draws, faults=self._faults[bot])


def median_and_slowest_ms(moves: Mapping[float, int]) -> tuple[float | None, float | None]:
    """Takes the number of moves that took each time, in seconds."""
    ordered = sorted(moves.items())
    to_pass = sum(moves.values()) / 2
    for seconds, count in ordered:
        to_pass -= count
        if to_pass <= 0:
            return round(seconds * 1000, 3), round(ordered[-1][0] * 1000, 3)
    return None, None

"""TrueSkill ratings from places."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # its docstrings hold invalid escapes
    import trueskill


@dataclass(frozen=True)
class Parameters:
    mu: float = 25.0
    sigma: float = 25.0 / 3
    beta: float = 25.0 / 6
    tau: float = 0.0
    """A bot's strength does not drift; with drift the table would follow the order of the games."""
    draw_probability: float = 0.1


class Skill(NamedTuple):
    mu: float
    sigma: float

    @property
    def rating(self) -> float:
        return self.mu - 3 * self.sigma


class Ratings:
    def __init__(self, bots: Iterable[str], parameters: Parameters) -> None:
        self._parameters = asdict(parameters)
        self._environment = trueskill.TrueSkill(**self._parameters)
        self._ratings = {bot: self._environment.create_rating() for bot in bots}

    def add_game(self, bots: Sequence[str], places: Sequence[int]) -> None:
        teams = [(self._ratings[bot],) for bot in bots]
        try:
            rated = self._environment.rate(teams, ranks=places)
        except FloatingPointError:
            # An extreme upset underflows doubles. The package's own remedy is this backend.
            precise = trueskill.TrueSkill(**self._parameters, backend="mpmath")
            rated = precise.rate(teams, ranks=places)
        self._ratings.update(zip(bots, (team[0] for team in rated), strict=True))

    def skill(self, bot: str) -> Skill:
        return Skill(float(self._ratings[bot].mu), float(self._ratings[bot].sigma))

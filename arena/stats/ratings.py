"""TrueSkill ratings from places."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

from arena.stats.factor_graph import updated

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
        self._margin = trueskill.calc_draw_margin(parameters.draw_probability, 2, self._environment)
        self._skills = dict.fromkeys(bots, (parameters.mu, parameters.sigma))

    def add_game(self, bots: Sequence[str], places: Sequence[int]) -> None:
        seats = sorted(range(len(bots)), key=places.__getitem__)
        bots, places = [bots[seat] for seat in seats], sorted(places)
        skills = [self._skills[bot] for bot in bots]
        try:
            skills = updated(self._environment, self._margin, skills, places)
        except ArithmeticError:
            # An extreme upset underflows doubles. The package's own remedy is this backend.
            precise = trueskill.TrueSkill(**self._parameters, backend="mpmath")
            rated = precise.rate([(precise.create_rating(*it),) for it in skills], ranks=places)
            skills = [(float(it.mu), float(it.sigma)) for (it,) in rated]
        self._skills.update(zip(bots, skills, strict=True))

    def skill(self, bot: str) -> Skill:
        return Skill(*self._skills[bot])

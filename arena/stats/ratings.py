"""TrueSkill ratings from places, converged so that the order of the games plays no part."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from math import lcm, pi, sqrt
from typing import NamedTuple

Result = tuple[tuple[int, str], ...]
"""The place and the name of each bot of a game, sorted."""

TOLERANCE = 1e-7
_DIGITS = 9
"""Rounding keeps the order of equal bots from hanging on the order of a sum."""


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


class Results:
    """How often each result came. Equal results cost no more to rate than one of them."""

    def __init__(self) -> None:
        self.counts: Counter[Result] = Counter()

    def add(self, places: Mapping[str, int], times: int = 1) -> None:
        """With `times` at -1, it takes a game back."""
        result = tuple(sorted(zip(places.values(), places, strict=True)))
        self.counts[result] += times
        if not self.counts[result]:
            del self.counts[result]

    def games(self) -> Counter[str]:
        games: Counter[str] = Counter()
        for result, count in self.counts.items():
            for _, bot in result:
                games[bot] += count
        return games


def converged_skills(
    results: Results, bots: Iterable[str], parameters: Parameters, tolerance: float = TOLERANCE
) -> dict[str, Skill]:
    """A bot without games keeps the prior."""
    skills = dict.fromkeys(bots, Skill(parameters.mu, parameters.sigma))
    if not results.counts:
        return skills
    from arena.stats.factor_graph import Finish, converge  # NumPy is slow to load.

    leads = _leads(results)
    numbers = {bot: number for number, bot in enumerate(sorted(leads))}
    finishes = []
    for result, count in sorted(results.counts.items()):
        places, orders = [place for place, _ in result], list(_orders(result, leads))
        for order in orders:
            finishes.append(Finish([numbers[bot] for bot in order], places, count / len(orders)))
    converged = converge(finishes, len(numbers), parameters, tolerance)
    for bot, (mu, sigma) in zip(numbers, converged, strict=True):
        skills[bot] = Skill(round(mu, _DIGITS), round(sigma, _DIGITS))
    return skills


def cautious_rating(mu: float, games: int, seats: int, parameters: Parameters) -> float:
    """Returns mu, less three times the sigma that so many games against equals would leave.

    A bot's own sigma will not do. It is large while the bot is unbeaten, so a loss would pay.
    """
    precision_of_a_game = 2 / pi / parameters.beta**2 * (seats - 1) / seats
    return mu - 3 / sqrt(parameters.sigma**-2 + games * precision_of_a_game)


def _leads(results: Results) -> dict[str, int]:
    """Returns how many more times each bot finished ahead of a rival than behind one."""
    leads: defaultdict[str, int] = defaultdict(int)
    for result, count in results.counts.items():
        places = [place for place, _ in result]
        for place, bot in result:
            ahead = places.index(place)
            behind = len(places) - ahead - places.count(place)
            leads[bot] += count * (behind - ahead)
    return leads


def _orders(result: Result, leads: Mapping[str, int]) -> Iterator[list[str]]:
    """Yields the orders in which TrueSkill is to chain the bots of a game.

    Of the bots that share a place, it slightly favours the last. So that is the one with the
    largest lead, and bots with equal leads take turns. Names and seats then play no part.
    """
    if len(result) == 2 or len(dict(result)) == len(result):
        yield [bot for _, bot in result]
        return
    chain = sorted((place, leads[bot], bot) for place, bot in result)
    groups = [[it[2] for it in equal] for _, equal in groupby(chain, lambda it: it[:2])]
    for turn in range(lcm(*map(len, groups))):
        yield [group[(at + turn) % len(group)] for group in groups for at in range(len(group))]

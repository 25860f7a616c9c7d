"""The ratings as the games accumulate."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import ceil

from arena.formats import format_of
from arena.stats.ratings import TOLERANCE, Results, cautious_rating, converged_skills
from arena.store.reader import Run

MAX_POINTS = 60
_ROUGHLY = 0.005
_FREE_COST = 50_000
"""So many results may be rated for the chart, and one more for each game."""


@dataclass(frozen=True)
class RatingHistory:
    games: list[int]
    """How many games each point follows."""
    ratings: list[list[float]]
    """For each bot, its rating at each point."""


def rating_history(run: Run, bots: Collection[str], stops: Sequence[int]) -> RatingHistory:
    """Has a point before the first game, and after some of these numbers of games."""
    history, results, banned = RatingHistory([], [[] for _ in bots]), Results(), run.banned
    parameters, seats = run.definition.trueskill, run.definition.table_size

    def add_point(games: int, tolerance: float = _ROUGHLY) -> None:
        skills, played = converged_skills(results, bots, parameters, tolerance), results.games()
        history.games.append(games)
        for line, bot in zip(history.ratings, bots, strict=True):
            line.append(cautious_rating(skills[bot].mu, played[bot], seats, parameters))

    wanted, cost, games = {0, *thinned(stops)}, 0, 0
    for game in filter(format_of(run).progress(run).counts, run.results()):
        # Where few results are equal, each point is costly, so the points thin out.
        if games in wanted and cost <= _FREE_COST + games:
            add_point(games)
            cost += len(results.counts)
        games += 1
        if len(rated := game.places_without(banned)) >= 2:
            results.add(rated)
    add_point(games, TOLERANCE)
    return history


def thinned(stops: Sequence[int]) -> set[int]:
    """Evenly spread, with the last among them, and few enough for `MAX_POINTS`."""
    return set(stops[:: -max(1, ceil(len(stops) / (MAX_POINTS - 1)))])

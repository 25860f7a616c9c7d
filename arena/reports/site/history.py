"""The figures that decide the ranking, as the games accumulate."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import ceil

from arena.formats import format_of
from arena.objectives.objective import Objective
from arena.reports.site.scores import counted_deals
from arena.results.totals import Totals
from arena.stats.ratings import TOLERANCE, Results, cautious_rating, converged_skills
from arena.store.deals import Repeats, rated_deals, rotations_in
from arena.store.reader import Run

MAX_POINTS = 60
_ROUGHLY = 0.005
_FREE_COST = 50_000
"""So many results may be rated for the chart, and one more for each game."""


@dataclass(frozen=True)
class RankingHistory:
    games: list[int]
    """How many games each point follows."""
    lines: list[list[float | None]]
    """For each bot, its figure at each point. A bot that has yet to play has no score."""


def ranking_history(
    run: Run, objective: Objective, bots: Collection[str], stops: Sequence[int]
) -> RankingHistory:
    """Has points after some of these numbers of games. The objective has learned every deal."""
    if objective.ranks_by_score:
        return _score_history(run, objective, bots, stops)
    return _rating_history(run, bots, stops)


def _rating_history(run: Run, bots: Collection[str], stops: Sequence[int]) -> RankingHistory:
    """It also has a point before the first game."""
    history, results, banned = RankingHistory([], [[] for _ in bots]), Results(), run.banned
    parameters, seats = run.definition.trueskill, run.definition.table_size

    def add_point(games: int, tolerance: float = _ROUGHLY) -> None:
        skills, played = converged_skills(results, bots, parameters, tolerance), results.games()
        history.games.append(games)
        for line, bot in zip(history.lines, bots, strict=True):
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


def _score_history(
    run: Run, objective: Objective, bots: Collection[str], stops: Sequence[int]
) -> RankingHistory:
    """A score counts whole deals, so a point waits for the end of one."""
    history, banned, definition = RankingHistory([], [[] for _ in bots]), run.banned, run.definition
    totals, repeats = Totals(definition.table_size), Repeats(definition.draws_chance)
    for deal in () if definition.draws_chance else counted_deals(run):
        repeats.add(deal)

    def add_point(games: int) -> None:
        means, _ = totals.mean_scores(run, objective)
        history.games.append(games)
        for line, bot in zip(history.lines, bots, strict=True):
            line.append(means[bot].mean_score if bot in means else None)

    wanted, cost, games = sorted(thinned(stops)), 0, 0
    for rotations in rotations_in(filter(format_of(run).progress(run).counts, run.results())):
        if wanted and wanted[0] <= games:
            wanted = [it for it in wanted if it > games]
            # Correcting for the rivals met takes a fit for each bot, so a large field has few.
            if cost <= _FREE_COST + games:
                add_point(games)
                cost += len(totals.scores) ** 2
        games += len(rotations)
        for deal in rated_deals(rotations, banned, definition.rotations):
            totals.add_deal(deal, repeats.copies_of(deal), banned, objective)
    add_point(games)
    return history


def thinned(stops: Sequence[int]) -> set[int]:
    """Evenly spread, with the last among them, and few enough for `MAX_POINTS`."""
    return set(stops[:: -max(1, ceil(len(stops) / (MAX_POINTS - 1)))])

"""What single games count for in the ranking, where a forfeit makes that differ from the score."""

from collections.abc import Iterator
from math import isfinite

from arena.formats import format_of
from arena.objectives import objective_of
from arena.objectives.objective import Objective
from arena.store.deals import Deal, rated_deals
from arena.store.reader import Run


def counted_deals(run: Run) -> Iterator[Deal]:
    games = filter(format_of(run).progress(run).counts, run.results())
    return rated_deals(games, run.banned, run.definition.rotations)


def learned_objective(run: Run) -> Objective:
    """Where places decide, a score counts as it stands, so no game need be read."""
    objective, banned = objective_of(run.definition), run.banned
    for deal in counted_deals(run) if objective.ranks_by_score else ():
        objective.learn(deal, banned)
    return objective


def counted_scores(run: Run, objective: Objective, order: int) -> dict[str, float]:
    """Returns what one game counts for each bot that it rates."""
    (game,) = run.timed_results([order])
    scores = objective.scores.means([game.summary], run.banned)
    return {bot: score for bot, score in scores.items() if isfinite(score)}

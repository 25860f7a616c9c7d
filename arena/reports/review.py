"""A review of a bot's decisions, as text or as JSON."""

import json
from dataclasses import asdict

from arena.model.text import counted
from arena.reports.grid import Grid
from arena.reports.numbers import rounded
from arena.tools.review.review import Habit, Move, Review


def review_json(review: Review) -> str:
    data = {
        "bot": review.bot,
        "unit": review.simulation.unit,
        "assumes": review.simulation.assumes,
        "decisions": review.decisions,
        "reviewed": review.reviewed,
        "moves": list(map(asdict, review.moves)),
        "kinds": list(map(asdict, review.habits)),
    }
    return json.dumps(data, indent=2)


def cost_cells(it: Move | Habit) -> tuple[str, str]:
    cost, low, high = (rounded(value, it.high - it.low) for value in (it.cost, it.low, it.high))
    return cost, f"{low} to {high}"


def habit_in_words(habit: Habit) -> str:
    if habit.action == habit.best:
        return f"the wrong {habit.action}"
    return f"{habit.action} in place of {habit.best}"


def sure_habits(review: Review) -> list[Habit]:
    """The others may be no more than the noise of the simulation."""
    return [habit for habit in review.habits if habit.low > 0]


def review_grids(review: Review) -> list[Grid]:
    moves = [[it.game, str(it.step), it.action, it.best, *cost_cells(it)] for it in review.moves]
    habits = [
        [habit_in_words(it), f"{it.decisions:,}", f"{it.cost / it.decisions:.2g}", *cost_cells(it)]
        for it in sure_habits(review)
    ]
    grids = [
        Grid(
            ["Game", "Step", "Played", "Better", "Cost", "95% interval"],
            moves,
            f"The costliest decisions of {review.bot}",
        ),
        Grid(
            ["Too often", "Decisions", "Cost each", "In all", "95% interval"], habits, "Its habits"
        ),
    ]
    return [grid for grid in grids if grid.rows]


def review_notes(review: Review) -> list[str]:
    extent = f"Reviewed all {counted(review.decisions, 'decision')}."
    if review.reviewed < review.decisions:
        extent = f"Time ran out after {review.reviewed:,} of {review.decisions:,} decisions."
    if review.reviewed and not review.moves:
        extent += " No better move was found."
    return [
        extent,
        f"Costs are in {review.simulation.unit}, from what the seat could know.",
        f"They assume that {review.simulation.assumes}.",
    ]

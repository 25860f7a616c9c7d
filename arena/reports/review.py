"""A review of a bot's decisions, as text or as JSON."""

import json
from dataclasses import asdict
from typing import Any

from arena.model.text import counted, listed
from arena.reports.grid import Grid
from arena.reports.numbers import rounded
from arena.tools.review.decisions import PlayedGame
from arena.tools.review.review import Review, fault_in_words
from arena.tools.review.stages import Habit, Move


def review_json(review: Review) -> str:
    data = {
        "bot": review.bot,
        "unit": review.simulation.unit,
        "assumes": _assumption(review),
        "policy": review.continuation.bot,
        "trust": " ".join(_trust(review)),
        "faults": review.tally.faults,
        "decisions": review.decisions,
        "reviewed": review.reviewed,
        "games": [{"game": it.id, **_game_data(it)} for it in review.games.values()],
        "moves": [asdict(it) | _game_data(review.games[it.game]) for it in review.moves],
        "kinds": list(map(asdict, review.habits)),
    }
    return json.dumps(data, indent=2)


def _game_data(game: PlayedGame) -> dict[str, Any]:
    return {"rivals": game.rivals, "result": game.result, "place": game.place}


def _cost_cells(it: Move | Habit) -> tuple[str, str]:
    width = it.high - it.low
    # The lower end is above zero, and must not be rounded to it.
    low = rounded(it.low, min(width, 10 * it.low))
    return rounded(it.cost, width), f"{low} to {rounded(it.high, width)}"


def finding_in_words(move: Move) -> str:
    return "{} was better by {} ({})".format(move.best, *_cost_cells(move))


def result_in_words(game: PlayedGame) -> str:
    has_place = game.result == "lost" and game.players > 2
    return f"lost, place {game.place}" if has_place else game.result


def _move_row(move: Move, game: PlayedGame) -> list[str]:
    where = [move.game, listed(game.rivals, 2), result_in_words(game), str(move.step)]
    return [*where, move.action, move.best, *_cost_cells(move)]


def _habit_row(habit: Habit) -> list[str]:
    name = f"{habit.action} in place of {habit.best}"
    if habit.action == habit.best:
        name = f"the wrong {habit.action}"
    counts = [f"{habit.decisions:,} of {habit.chances:,}", f"{habit.cost / habit.decisions:.2g}"]
    return [name, *counts, *_cost_cells(habit)]


def review_grids(review: Review) -> list[Grid]:
    grids = [
        Grid(
            ["Game", "Against", "Result", "Step", "Played", "Better", "Cost", "95% interval"],
            [_move_row(it, review.games[it.game]) for it in review.moves],
            f"The costliest decisions of {review.bot}",
        ),
        Grid(
            ["Too often", "Decisions", "Cost each", "In all", "95% interval"],
            list(map(_habit_row, review.habits)),
            "Its habits",
        ),
    ]
    return [grid for grid in grids if grid.rows]


def review_notes(review: Review) -> list[str]:
    return [
        _extent(review),
        f"Costs are in {review.simulation.unit}, from what the seat could know.",
        f"They assume that {_assumption(review)}.",
        *_trust(review),
    ]


def _extent(review: Review) -> str:
    games = list(review.games.values())
    extent = f"Reviewed all {counted(review.decisions, 'decision')}"
    if review.reviewed < review.decisions:
        extent = f"Time ran out after {review.reviewed:,} of {review.decisions:,} decisions"
    if len(games) == 1:
        game = games[0]
        extent += f", in game {game.id} against {listed(game.rivals)} ({result_in_words(game)})"
    elif games:
        losses = sum(it.result in ("lost", "forfeited") for it in games)
        extent += f", in {len(games):,} games ({losses:,} lost), the worst losses first"
    if not review.moves:
        extent += ". Of moves that were surely better, none was found"
    return f"{extent}."


def _assumption(review: Review) -> str:
    simulation, playing = review.simulation, review.continuation
    if playing.bot is None:
        return simulation.assumes
    seats = "every seat" if playing.plays_all_seats else "the seats of its role"
    return f"{playing.bot} plays on in {seats}, until {simulation.horizon_in_words}"


def _trust(review: Review) -> list[str]:
    playing, tally = review.continuation, review.tally
    lines = [f"{playing.setback}, so it did not play on."] if playing.setback else []
    if playing.bot is None:
        lines.append(
            "Take the findings as hints: a bot that plays better than this simple policy "
            "may be right where it is called wrong."
        )
    elif playing.bot == review.bot:
        lines.append("So the findings hold for this bot, against rivals that play as it does.")
    else:
        lines.append(
            f"So the findings hold as far as the bot and its rivals play like {playing.bot}."
        )
    if playing.bot and not review.screened_by_bot:
        lines.append("To save time, a simple policy chose the moves to measure. It may miss many.")
    if playing.bot and not playing.is_told_the_past:
        lines.append(
            "This game cannot tell a bot the events before a decision, so it had no memory."
        )
    if tally.first_fault:
        lines.append(
            f"{playing.bot} had {counted(tally.faults, 'fault')} in the simulations "
            f"({fault_in_words(tally.first_fault)}). The intervals assume the worst of the "
            f"{counted(tally.spoiled, 'sample')} that this spoiled."
        )
    if review.moves or review.habits:
        lines.append(
            "A finding is no rule for other positions: test a change with `arena compare`."
        )
    return lines

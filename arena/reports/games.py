"""The installed games and their options, in words."""

from collections.abc import Iterator
from dataclasses import fields
from json import dumps

from arena.config.tables import describe_bounds
from arena.games.registry import builtin_bots, game_ids, load_game
from arena.model.errors import HarnessError


def game_lines() -> Iterator[str]:
    for at, game_id in enumerate(game_ids()):
        if at:
            yield ""
        try:
            game = load_game(game_id)
        except HarnessError as error:
            yield str(error)
            continue
        yield f"{game_id}: {game.title}, {game.seats[0]} to {game.seats[-1]} players"
        yield f"  built-in bots: {', '.join(builtin_bots(game))}"
        for option in fields(game.options_type):
            default = "" if option.default is None else f" = {dumps(option.default)}"
            yield f"  {option.name}{default}"
            yield "      " + "; ".join(
                filter(None, [option.metadata["about"], describe_bounds(option)])
            )

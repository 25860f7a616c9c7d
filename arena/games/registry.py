"""Finding the installed games."""

import re
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from arena.games.interface import AnyGame
from arena.model import bundled
from arena.model.errors import HarnessError, InputError, suggestion


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="arena.games")}


def game_ids() -> list[str]:
    return sorted(_entry_points())


def spelled_as_id(typed: str) -> str:
    """The id that someone means by `Bad Bunnies` or `bad_bunnies`."""
    return re.sub(r"[\W_]+", "-", typed.casefold()).strip("-")


def find_game_id(typed: str) -> str:
    game_id = spelled_as_id(typed)
    if game_id not in _entry_points():
        raise InputError(f"unknown game '{typed}'; {suggestion(game_id, game_ids())}")
    return game_id


@cache
def load_game(game_id: str) -> AnyGame:
    entry = _entry_points()[find_game_id(game_id)]
    try:
        game: AnyGame = entry.load()()
    except Exception as error:
        raise HarnessError(f"the game '{game_id}' ({entry.value}) cannot load: {error}") from error
    return game


def builtin_bots(game: AnyGame) -> dict[str, Path]:
    return {"random": bundled.BOTS / "random_bot.py", **game.builtins}

"""Loading a plug-in, and checking what it declares."""

import pickle
import sys
from dataclasses import is_dataclass
from importlib.metadata import EntryPoint
from inspect import isabstract
from pathlib import Path
from typing import Any, get_type_hints

import msgspec
from google.protobuf.message import Message

from arena.config.toml_file import TomlFile
from arena.games.guards.errors import BreachError, call
from arena.games.guards.game import GuardedGame, checked_objective
from arena.games.interface.game import AnyGame, Game
from arena.model.errors import InputError

MAX_SEATS = 100


def load_plugin(game_id: str, entry: EntryPoint) -> AnyGame:
    """Raises GameError."""
    return call(game_id, f"({entry.value}) cannot load", _load, game_id, entry)


def _load(game_id: str, entry: EntryPoint) -> AnyGame:
    kind = entry.load()
    if not (isinstance(kind, type) and issubclass(kind, Game)):
        raise BreachError("the entry point must name a subclass of arena.games.Game")
    if isabstract(kind):
        raise BreachError(f"it must define {' and '.join(sorted(kind.__abstractmethods__))}")
    game = GuardedGame(game_id, kind())
    seats = game.seats
    if not (isinstance(seats, range) and seats and 2 <= seats[0] <= seats[-1] <= MAX_SEATS):
        raise BreachError(f"seats must be a range within 2 to {MAX_SEATS}, not {seats!r}")
    if type(game.rules_version) is not int or not 0 <= game.rules_version < 2**31:
        raise BreachError(f"rules_version must be a whole number, not {game.rules_version!r}")
    checked_objective(game.objective, "objective must be")
    if not (isinstance(game.view_type, type) and issubclass(game.view_type, Message)):
        raise BreachError("view_type must be a protobuf message class")
    for path in [*game.builtins.values(), *([game.drawing.stylesheet] if game.drawing else [])]:
        if not path.is_file():
            raise BreachError(f"its file {path} is missing")
    if game.action_type is not None:
        msgspec.json.Decoder(game.action_type)  # It raises for a type that JSON cannot hold.
    _check_options(game)
    return game


def _check_options(game: AnyGame) -> None:
    """They travel to workers in a pickle, and into the store as JSON."""
    kind: Any = game.options_type
    if not (kind is dict or (isinstance(kind, type) and is_dataclass(kind))):
        raise BreachError("options_type must be a dataclass")
    get_type_hints(kind)
    options = game.settle(game.seats[0], kind())
    pickle.dumps(options)
    if msgspec.json.decode(msgspec.json.encode(options), type=kind) != options:
        raise BreachError(f"{options} does not come back from JSON as it was; check its types")


def entries_in(folder: Path, group: str) -> list[EntryPoint]:
    """Those of a project that need not be installed. Its code becomes importable."""
    file = TomlFile.read(folder / "pyproject.toml")
    place = ("project", "entry-points", group)
    table: Any = file.data
    for key in place:
        table = table.get(key) if isinstance(table, dict) else None
    if not (table and isinstance(table, dict) and all(type(it) is str for it in table.values())):
        expected = f'[project.entry-points."{group}"], with a line like id = "module:Class"'
        raise InputError(f"{file.shown}: expected the table {expected}")
    sys.path[:0] = [str(it.resolve()) for it in (folder / "src", folder) if it.is_dir()]
    return [EntryPoint(name, value, group) for name, value in table.items()]

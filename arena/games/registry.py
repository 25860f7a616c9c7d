"""Finding the installed games."""

import re
from collections.abc import Callable
from functools import cache
from importlib.metadata import Distribution, EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path

from arena.games.guards.errors import GameError
from arena.games.interface.family import Family
from arena.games.interface.game import AnyGame
from arena.games.openspiel.family import OpenSpiel
from arena.model.errors import InputError, suggestion
from arena.system import bundled

GROUP = "arena.games"
FAMILIES: tuple[Family, ...] = (OpenSpiel(),)


def _is_ours(entry: EntryPoint) -> bool:
    return entry.value.startswith("arena.games.")


@cache
def _entry_points() -> dict[str, list[EntryPoint]]:
    """By id, with arena's own games first, so that no plug-in changes a default."""
    found: dict[str, list[EntryPoint]] = {}
    for entry in sorted(entry_points(group=GROUP), key=lambda it: (not _is_ours(it), it.name)):
        found.setdefault(_hyphenated(entry.name), []).append(entry)
    return found


def game_ids() -> list[str]:
    """Without those of the families."""
    return list(_entry_points())


def working_game_ids(warn: Callable[[str], None] = lambda text: None) -> list[str]:
    working = []
    for game_id in game_ids():
        try:
            load_game(game_id)
            working.append(game_id)
        except GameError as error:
            warn(str(error))
    return working


def _hyphenated(typed: str) -> str:
    return re.sub(r"[\W_]+", "-", typed.casefold()).strip("-")


def family_called(typed: str) -> Family | None:
    name = _hyphenated(typed).replace("-", "")
    return next((family for family in FAMILIES if family.name == name), None)


def family_of(game_id: str) -> Family | None:
    prefix, colon, _ = game_id.partition(":")
    return family_called(prefix) if colon else None


def name_in_family(game_id: str) -> str:
    return game_id.partition(":")[2]


def spelled_as_id(typed: str) -> str:
    """The id that someone means by `Bad Bunnies`, `bad_bunnies` or `Family: Kuhn poker`."""
    if family := family_of(typed):
        return f"{family.name}:{_hyphenated(name_in_family(typed)).replace('-', '_')}"
    return _hyphenated(typed)


def find_game_id(typed: str) -> str:
    game_id = spelled_as_id(typed)
    if family_of(game_id):
        if "(" in typed:
            raise InputError(f"'{typed}': name the game alone, with its parameters under [options]")
        load_game(game_id)
    elif game_id not in _entry_points():
        raise InputError(f"unknown game '{typed}'; {suggestion(game_id, game_ids())}")
    return game_id


@cache
def load_game(game_id: str) -> AnyGame:
    """arena's tests hold its own games to the interface. Any other comes behind a guard."""
    if family := family_of(game_id):
        from arena.games.guards.game import GuardedGame

        return GuardedGame(game_id, family.game(name_in_family(game_id)))
    if (spelled := find_game_id(game_id)) != game_id:
        return load_game(spelled)
    entry, *rivals = _entry_points()[game_id]
    if _is_ours(entry):
        game: AnyGame = entry.load()()
        return game
    if rivals:
        owners = " and by ".join(sorted(map(_owner, [entry, *rivals])))
        raise GameError(game_id, f"cannot load: its id is claimed by {owners}; uninstall one")
    from arena.games.plugins import load_plugin

    return load_plugin(game_id, entry)


def _owner(entry: EntryPoint) -> str:
    return f"{entry.dist.name} ({entry.value})" if entry.dist else entry.value


def ignored_plugins(game_id: str) -> list[str]:
    """Those that claim the id of one of arena's own games."""
    entries = _entry_points().get(game_id, [])
    return list(map(_owner, entries[1:])) if entries and _is_ours(entries[0]) else []


def check_id_is_free(game_id: str) -> None:
    if any(map(_is_ours, _entry_points().get(game_id, []))):
        raise InputError(f"'{game_id}' is the id of one of arena's own games; choose another")


def register_folder(folder: Path) -> list[str]:
    """Makes the games of a project known to this process, in place of installed ones."""
    from arena.games.plugins import entries_in

    registered = {_hyphenated(entry.name): [entry] for entry in entries_in(folder, GROUP)}
    for game_id in registered:
        check_id_is_free(game_id)
    _entry_points().update(registered)
    load_game.cache_clear()
    return list(registered)


def plugin_distribution(game_id: str) -> Distribution | None:
    entries = _entry_points().get(game_id, [])
    return entries[0].dist if entries and not _is_ours(entries[0]) else None


def plugin_class(game_id: str) -> str | None:
    """Returns a plug-in's entry point, as MODULE:CLASS."""
    return next((it.value for it in _entry_points().get(game_id, []) if not _is_ours(it)), None)


def plugin_code(game_id: str) -> list[Path]:
    """The package or module that holds a plug-in, wherever it is installed."""
    entries = [it for it in _entry_points().get(game_id, []) if not _is_ours(it)]
    spec = find_spec(entries[0].module.partition(".")[0]) if entries else None
    if spec is None or not (spec.submodule_search_locations or spec.origin):
        return []
    return list(map(Path, spec.submodule_search_locations or [str(spec.origin)]))


def builtin_bots(game: AnyGame) -> dict[str, Path]:
    return {"random": bundled.BOTS / "random_bot.py", **game.builtins}

"""From what a user types for a comparison to a tournament of one table."""

import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path

import tomlkit

from arena.config.toml_file import KeyPath, TomlFile
from arena.games.registry import builtin_bots, load_game, working_game_ids
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.names import folded
from arena.model.text import printable
from arena.sources.manifest import MANIFEST_NAME, Manifest
from arena.sources.opening import open_source, source_name
from arena.sources.revisions import copy_revision
from arena.tools.submit import entry_for, entry_named
from arena.tournament.settings import BotEntry, TournamentFile, parse_tournament, read_tournament

NEW, OLD = "new", "old"
"""The names of the two sides in the run."""


@dataclass(frozen=True)
class CompareSetup:
    new: str
    old: str
    others: Sequence[str] = ()
    game: str | None = None
    players: int | None = None
    tournament: Path | None = None
    """A file that gives all the settings. Its bots can be named; its schedule is not used."""
    seed: str | None = None


@dataclass(frozen=True)
class _Source:
    typed: str
    path: Path | None = None
    manifest: Manifest | None = None
    """With `path`, None for a built-in bot."""
    original: Path | None = None
    """Where the bot lies in the working tree."""

    def plays(self, game_id: str) -> bool:
        if self.manifest:
            return self.manifest.plays(game_id)
        return folded(self.typed) in builtin_bots(load_game(game_id))

    def entry(self, name: str, game_id: str) -> BotEntry:
        if not self.plays(game_id):
            if self.manifest:
                raise InputError(f"{self.typed}: its {MANIFEST_NAME} does not list {game_id}")
            names = ", ".join(sorted(builtin_bots(load_game(game_id))))
            raise InputError(f"{self.typed}: no such file or folder, nor a built-in bot ({names})")
        return (
            BotEntry(name, path=str(self.path)) if self.path else BotEntry(name, builtin=self.typed)
        )


class _Flags(TomlFile):
    """Settings that stand on no line of a file."""

    def error(self, path: KeyPath, cause: str) -> InputError:
        return InputError(f"--{path[0]}: {cause}" if path[0] in ("game", "players") else cause)


def tournament_for(setup: CompareSetup, scratch: Path, listener: Listener) -> TournamentFile:
    """Revisions are copied to `scratch`, which must last until the bots are built."""
    sources = [_find(it, scratch) for it in (setup.new, setup.old, *setup.others)]
    file = _settings(setup, sources, scratch)
    players = file.rules.players
    if len(sources) > players:
        raise InputError(f"--other: {len(sources)} bots do not fit at {players} seats")
    usual = "greedy" if "greedy" in builtin_bots(file.rules.game) else "random"
    others = cycle(sources[2:] or [_Source(usual)])
    seated = {NEW: sources[0], OLD: sources[1]}
    seated |= {f"other {at}": next(others) for at in range(1, players - 1)}
    bots = [_entered(file, source, name, listener) for name, source in seated.items()]
    seed = file.keys.seed if setup.seed is None else printable(setup.seed)
    keys = replace(file.keys, bots=tuple(bots), submissions=None, max_games=None, seed=seed)
    return replace(file, toml=_Flags("", ""), keys=keys)


def _entered(file: TournamentFile, source: _Source, name: str, listener: Listener) -> BotEntry:
    """A bot that the file lists plays with the `env` and `params` that it has there."""
    game_id = file.rules.game_id
    if source.manifest and source.original:
        own_name = source.manifest.name or source_name(source.original)
        entry = source.entry(name, game_id)
        listed = entry_for(file, own_name, source.original, listener)
        return replace(entry, env=listed.env, params=listed.params) if listed else entry
    if not source.plays(game_id) and (listed := entry_named(file, source.typed)):
        return replace(listed, name=name, baseline=False)
    return source.entry(name, game_id)


def _settings(setup: CompareSetup, sources: Sequence[_Source], scratch: Path) -> TournamentFile:
    if setup.tournament:
        if setup.game is not None or setup.players is not None:
            raise InputError("--tournament gives the game and the players; leave out those flags")
        return read_tournament(setup.tournament)
    game = setup.game or max(working_game_ids(), key=lambda id: sum(s.plays(id) for s in sources))
    keys: dict[str, object] = {"game": game}
    if setup.players is not None:
        keys["players"] = setup.players
    elif len(sources) > _parse(keys, scratch).rules.players:
        keys["players"] = len(sources)
    return _parse(keys, scratch)


def _parse(keys: dict[str, object], scratch: Path) -> TournamentFile:
    return parse_tournament(scratch / "compare.toml", _Flags(tomlkit.dumps(keys), "arena compare"))


def _find(typed: str, scratch: Path) -> _Source:
    """A path comes before PATH@REVISION, and that before the name of a built-in bot."""
    path = original = Path(typed)
    if not os.path.lexists(typed):
        # Both a path and a revision may hold an @.
        splits = [(typed[:at], typed[at + 1 :]) for at, it in enumerate(typed) if it == "@"]
        if not splits:
            return _Source(typed)
        place, revision = next((it for it in splits if os.path.lexists(it[0])), splits[0])
        original = Path(place)
        path = copy_revision(original, revision, Path(tempfile.mkdtemp(dir=scratch)), typed)
    return _Source(typed, path.absolute(), open_source(path, typed, scratch).manifest, original)

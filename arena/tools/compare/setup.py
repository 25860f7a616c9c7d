"""Turning what a user types for a comparison into the settings of a tournament of one table."""

import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path

from arena.config.origin import KeyPath, Origin
from arena.config.tournament_keys import BotEntry
from arena.games.openings import read_openings, varied_openings
from arena.games.registry import builtin_bots, load_game, working_game_ids
from arena.games.rules import read_rules
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.names import MANIFEST_NAME, folded
from arena.model.settings import Objective, Openings
from arena.model.text import counted, printable
from arena.sources.manifest import Manifest
from arena.sources.opening import open_source, source_name
from arena.sources.revisions import check_out
from arena.tools.compare.outside_git import complete_revision
from arena.tools.submit import entry_for, entry_named
from arena.tournament.settings import Settings, read_tournament

_ARGUMENTS = ("game", "players", "opening_moves", "openings")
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
    objective: Objective | None = None
    opening_moves: int | None = None
    openings: Path | None = None


@dataclass(frozen=True)
class _Source:
    typed: str
    path: Path | None = None
    manifest: Manifest | None = None
    """The manifest and the path are None for a built-in bot."""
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


class _Arguments(Origin):
    """The origin of settings that the caller gave one by one."""

    def error(self, path: KeyPath, cause: str, **hints: str) -> InputError:
        about = str(path[0]) if path[0] in _ARGUMENTS else None
        return InputError(cause, about=about, **hints)

    def lies_in(self, folder: Path) -> bool:
        return self.file is not None and super().lies_in(folder)


def tournament_for(setup: CompareSetup, scratch: Path, listener: Listener) -> Settings:
    """Builds the settings. Revisions go to `scratch`, which must last until the bots are built."""
    sources = [_find(it, scratch, listener) for it in (setup.new, setup.old, *setup.others)]
    settings = _base_settings(setup, sources)
    players = settings.rules.players
    if len(sources) > players:
        raise InputError(f"{len(sources)} bots do not fit at {players} seats", about="other")
    usual = "greedy" if "greedy" in builtin_bots(settings.rules.game) else "random"
    others = cycle(sources[2:] or [_Source(usual)])
    seated = {NEW: sources[0], OLD: sources[1]}
    seated |= {f"other {at}": next(others) for at in range(1, players - 1)}
    bots = [_entered(settings, source, name, listener) for name, source in seated.items()]
    seed = settings.seed if setup.seed is None else printable(setup.seed)
    origin = _Arguments(settings.origin.shown, settings.origin.file)
    return replace(
        settings,
        origin=origin,
        rules=replace(settings.rules, openings=_openings(setup, settings, listener)),
        objective=setup.objective or settings.objective,
        bots=tuple(bots),
        seed=seed,
        submissions=None,
        max_games=None,
        top=None,
        shared_deals=False,
    )


def _openings(setup: CompareSetup, settings: Settings, listener: Listener) -> Openings:
    rules = settings.rules
    if setup.opening_moves is not None or setup.openings:
        book = str(setup.openings) if setup.openings else None
        return read_openings(_Arguments(""), rules, setup.opening_moves, book)
    if settings.opening_moves is not None or settings.openings:
        return rules.openings
    if (openings := varied_openings(rules)).moves:
        moves = counted(openings.moves, "random move")
        listener.note(f"The game draws no chance, so each deal opens with {moves}")
    return openings


def _entered(settings: Settings, source: _Source, name: str, listener: Listener) -> BotEntry:
    """A bot that the file lists plays with the `env` and `params` that it has there."""
    game_id = settings.rules.game_id
    if source.manifest and source.original:
        own_name = source.manifest.name or source_name(source.original)
        entry = source.entry(name, game_id)
        listed = entry_for(settings, own_name, source.original, listener)
        return replace(entry, env=listed.env, params=listed.params) if listed else entry
    if not source.plays(game_id) and (listed := entry_named(settings, source.typed)):
        return replace(listed, name=name, baseline=False)
    return source.entry(name, game_id)


def _base_settings(setup: CompareSetup, sources: Sequence[_Source]) -> Settings:
    if setup.tournament:
        if setup.game is not None or setup.players is not None:
            raise InputError("gives the game and the players; leave out those", about="tournament")
        return read_tournament(setup.tournament)
    game = setup.game or max(working_game_ids(), key=lambda id: sum(s.plays(id) for s in sources))
    origin = _Arguments("the comparison")
    rules = read_rules(origin, game, setup.players, {})
    if setup.players is None and len(sources) > rules.players:
        rules = read_rules(origin, game, len(sources), {})
    return Settings(rules=rules, origin=origin)


def _find(typed: str, scratch: Path, listener: Listener) -> _Source:
    """Finds a bot as a path, or else as PATH@REVISION, or else as a built-in bot."""
    path = original = Path(typed)
    if not os.path.lexists(typed):
        # Both a path and a revision may hold an @.
        splits = [(typed[:at], typed[at + 1 :]) for at, it in enumerate(typed) if it == "@"]
        if not splits:
            return _Source(typed)
        place, revision = next((it for it in splits if os.path.lexists(it[0])), splits[0])
        original = Path(place)
        checkout = check_out(original, revision, Path(tempfile.mkdtemp(dir=scratch)), typed)
        for warning in complete_revision(checkout, typed, scratch):
            listener.warn(warning)
        path = checkout.copy
    return _Source(typed, path.absolute(), open_source(path, typed, scratch).manifest, original)

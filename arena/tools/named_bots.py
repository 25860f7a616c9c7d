"""Turning the bots and the game that a user names on a command line into settings."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from pathlib import Path

from arena.config.origin import KeyPath, Origin
from arena.config.tournament_keys import BotEntry, Playoff
from arena.games.registry import builtin_bots, load_game, working_game_ids
from arena.games.rules import read_rules
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.names import MANIFEST_NAME, folded
from arena.model.text import printable
from arena.sources.bot_files import open_source, source_name
from arena.sources.manifest import Manifest
from arena.sources.naming import Located, locate_source
from arena.tools.submit import entry_for, entry_named
from arena.tournament.roles import check_all_play_every_role
from arena.tournament.settings import Settings, read_tournament

_ARGUMENTS = ("game", "players", "opening_moves", "openings")


@dataclass(frozen=True, kw_only=True)
class TableSetup:
    game: str | None = None
    players: int | None = None
    tournament: Path | None = None
    """A file that gives all the settings. Its bots can be named; its schedule is not used."""
    seed: str | None = None
    network: bool = False


@dataclass(frozen=True)
class NamedBot:
    typed: str
    found: Located | None = None
    manifest: Manifest | None = None
    """Both are None for a built-in bot, and for one of the tournament file."""

    @property
    def name(self) -> str:
        return self.found.bot_name(self.manifest) if self.found and self.manifest else self.typed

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
        if self.found:
            return BotEntry(name, path=str(self.found.path.absolute()))
        return BotEntry(name, builtin=self.typed)


class Arguments(Origin):
    """The origin of settings that the caller gave one by one."""

    def error(self, path: KeyPath, cause: str, **hints: str) -> InputError:
        about = str(path[0]) if path[0] in _ARGUMENTS else None
        return InputError(cause, about=about, **hints)

    def lies_in(self, folder: Path) -> bool:
        return self.file is not None and super().lies_in(folder)


def find_named(typed: str, scratch: Path, listener: Listener) -> NamedBot:
    """Finds a bot as a path, or else as PATH@REVISION, or else as a built-in bot."""
    found = locate_source(typed, scratch, listener)
    if not os.path.lexists(found.path):
        return NamedBot(typed)
    return NamedBot(typed, found, open_source(found.path, typed, scratch).manifest)


def table_settings(setup: TableSetup, bots: Sequence[NamedBot], seats: int) -> Settings:
    """Returns the settings of one table with at least so many seats, still without its bots."""
    if setup.tournament:
        if setup.game is not None or setup.players is not None:
            raise InputError("gives the game and the players; leave out those", about="tournament")
        settings = read_tournament(setup.tournament)
    else:
        game = setup.game or max(working_game_ids(), key=lambda id: sum(b.plays(id) for b in bots))
        rules = read_rules(origin := Arguments("the command"), game, setup.players, {})
        if setup.players is None and seats > rules.players:
            rules = read_rules(origin, game, seats, {})
        settings = Settings(rules=rules, origin=origin)
    return replace(
        settings,
        seed=settings.seed if setup.seed is None else printable(setup.seed),
        build=replace(settings.build, network=setup.network or settings.build.network),
        submissions=None,
        roster=None,
        groups=None,
        max_games=None,
        top=None,
        schedule="round-robin",
        title=None,
        playoff=Playoff(),
        shared_deals=False,
    )


def filling(settings: Settings, given: Sequence[NamedBot], seats: int) -> list[NamedBot]:
    """Returns a bot for each of these seats: the given ones in turn, or else a built-in one."""
    usual = "greedy" if "greedy" in builtin_bots(settings.rules.game) else "random"
    return list(islice(cycle(given or [NamedBot(usual)]), seats))


def with_bots(settings: Settings, bots: dict[str, NamedBot], listener: Listener) -> Settings:
    entries = tuple(_entered(settings, bot, name, listener) for name, bot in bots.items())
    origin = Arguments(settings.origin.shown, settings.origin.file)
    check_all_play_every_role(entries)
    return replace(settings, origin=origin, bots=entries)


def _entered(settings: Settings, bot: NamedBot, name: str, listener: Listener) -> BotEntry:
    """A bot that the file lists plays with the `env`, `params` and `clock` that it has there."""
    game_id = settings.rules.game_id
    if bot.manifest and bot.found:
        own_name = bot.manifest.name or source_name(bot.found.original)
        entry = bot.entry(name, game_id)
        listed = entry_for(settings, own_name, bot.found.original, listener) or entry
        own = replace(entry, env=listed.env, params=listed.params, clock=listed.clock)
        own = replace(own, secrets=listed.secrets, in_flight=listed.in_flight)
        return replace(own, network=listed.network, roles=listed.roles)
    if not bot.plays(game_id) and (named := entry_named(settings, bot.typed)):
        return replace(named, name=name, baseline=False)
    return bot.entry(name, game_id)

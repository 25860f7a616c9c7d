"""One bot on its own, on its way to being checked or submitted."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from arena.builds.builder import Builder
from arena.config.toml_file import TomlFile
from arena.config.tournament_keys import BotEntry
from arena.games.registry import find_game_id, working_game_ids
from arena.games.rules import default_rules
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.names import MANIFEST_NAME, checked_name
from arena.model.params import bot_variables
from arena.model.settings import Build, Limits, SandboxMode
from arena.model.verdict import Verdict
from arena.sandbox.availability import use_sandbox
from arena.sources.bot_files import open_source
from arena.sources.bundle import Bundle
from arena.sources.naming import locate_source
from arena.system.workspace import temporary_workspace
from arena.tools.check.trial import check_bot
from arena.tools.submit import draft_file, entry_for
from arena.tournament.defaults import with_defaults
from arena.tournament.roles import barred_seats
from arena.tournament.settings import Settings, read_settings

_PLAIN_ENTRY = BotEntry(path=".")
"""It stands in for a bot that has no settings of its own in the file."""


@dataclass(frozen=True)
class Candidate:
    name: str
    bundle: Bundle
    listener: Listener
    hidden: tuple[Path, ...] = ()
    """The paths that neither its build nor its trial may see."""

    def builder(self, sandbox: SandboxMode, settings: Build) -> Builder:
        return Builder(settings, use_sandbox(sandbox, self.listener), self.listener, self.hidden)

    def check(self, game: str | None, *, network: bool) -> Iterator[Verdict]:
        """Checks the bot with the default settings, in one game or in all that it plays."""
        games = list(map(default_rules, self._games(game)))
        builder = self.builder("auto", Build(network=network))
        return check_bot(self.name, self.bundle, games, Limits(), builder, any_table=True)

    def check_for(
        self, settings: Settings, *, network: bool = False, source: Path | None = None
    ) -> Iterator[Verdict]:
        self._games(settings.rules.game_id)
        builder = self.builder(
            settings.sandbox, replace(settings.build, network=network or settings.build.network)
        )
        settings = with_defaults(settings, None, self.listener)
        entry = entry_for(settings, self.name, source, self.listener) or _PLAIN_ENTRY
        clock = replace(settings.rules.clock, **entry.clock.given)
        return check_bot(
            self.name,
            self.bundle,
            [replace(settings.rules, clock=clock)],
            settings.limits,
            builder,
            any_table=False,
            env=bot_variables(entry.env, entry.params),
            access=entry.access,
            barred=barred_seats(settings, entry),
        )

    def tournament_at(self, path: Path, game: str | None) -> Settings:
        """Reads the tournament file, or drafts one for this bot if there is none yet."""
        toml = TomlFile.read(path) if path.exists() else draft_file(path, self._games(game)[0])
        settings = read_settings(toml, toml.data)
        if game and find_game_id(game) != settings.rules.game_id:
            raise settings.origin.error(("game",), f"is {settings.rules.game_id}, not {game}")
        return settings

    def _games(self, typed: str | None) -> list[str]:
        manifest = self.bundle.manifest
        try:
            listed = [find_game_id(game) for game in manifest.games if not typed]
        except InputError as error:
            raise InputError(f"{self.name}: {MANIFEST_NAME}: games: {error}") from error
        if typed is None:
            return listed or working_game_ids(self.listener.warn)
        if not manifest.plays(game_id := find_game_id(typed)):
            games = ", ".join(manifest.games)
            raise InputError(f"{self.name}: {MANIFEST_NAME}: games: lists {games}, not {game_id}")
        return [game_id]


@contextmanager
def open_candidate(
    source: Path, listener: Listener, name: str | None = None
) -> Iterator[Candidate]:
    try:
        name = None if name is None else checked_name(name)
    except ValueError as error:
        raise InputError(str(error), about="name") from error
    with temporary_workspace("source") as scratch:
        found = locate_source(str(source), scratch, listener)
        bundle = open_source(found.path, str(source), scratch)
        yield Candidate(name or found.bot_name(bundle.manifest), bundle, listener)

"""Finding and building the bot that plays on in a review.

A run stores no paths. So its bot is looked for in the user's own files, and known by its hashes.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from glob import escape
from itertools import chain
from pathlib import Path

from arena.builds.builder import Builder
from arena.builds.outages import OutageError
from arena.builds.step import BuildError
from arena.games.registry import builtin_bots
from arena.games.rules import Rules
from arena.model.errors import ArenaError, HarnessError, InputError
from arena.model.listener import Listener
from arena.model.names import MANIFEST_NAME, folded, same_name
from arena.model.settings import Build
from arena.runtime.builtin import builtin_hash, builtin_program
from arena.runtime.spec import Program, hosting_for
from arena.sandbox.availability import use_sandbox
from arena.sources.bot_files import open_source
from arena.sources.bundle import Bundle
from arena.sources.entrant import Entrant, variables_of
from arena.sources.lone_files import LONE_SUFFIXES
from arena.store.reader import Run
from arena.store.records import Fingerprint, StoredBot
from arena.store.run_file import store_files
from arena.system.cache import cache_root
from arena.system.cores import default_concurrency
from arena.tools.named_bots import find_named
from arena.tools.review.bot_table import PolicyBot
from arena.tournament.entrants import find_field
from arena.tournament.play import secrets_of
from arena.tournament.resume import change_to
from arena.tournament.settings import Settings, read_tournament


class UnusableError(ArenaError):
    """A bot cannot play on. The message follows the bot's name."""


class BotFinder:
    def __init__(
        self, run: Run, tournament: Path | None, workspace: Path, listener: Listener
    ) -> None:
        self._run = run
        self._rules: Rules = run.definition.rules()
        self._given = read_tournament(tournament) if tournament else None
        self._workspace = workspace
        self._listener = listener
        self._folders = [Path.cwd(), *run.folder.resolve().parents[:2]]
        secrets = (tournament, run.folder, *store_files(run.folder), cache_root())
        self._hidden = tuple(it.resolve() for it in secrets if it)

    def own(self, bot: StoredBot) -> PolicyBot:
        """Returns the bot as it played in the run. Raises UnusableError."""
        entrant, settings = self._as_in_the_run(bot)
        if entrant.has_network or entrant.access.may_cost_money:
            raise UnusableError("uses the network, so it is only started if you name it")
        return self._built(entrant, settings, bot)

    def named(self, typed: str, reviewed: StoredBot) -> PolicyBot:
        """Takes a bot of the run, or else a path, PATH@REVISION or a built-in bot."""
        stored = next((it for it in self._run.bots.values() if same_name(it.name, typed)), None)
        found = None
        if stored:
            try:
                found = self._as_in_the_run(stored)
            except UnusableError as error:
                if not (os.path.exists(typed) or folded(typed) in builtin_bots(self._rules.game)):
                    raise InputError(f"{typed} {error}; give its path", about="policy") from error
        if found:
            return self._built(*found, stored)
        bot = find_named(typed, self._workspace, self._listener)
        entry = bot.entry(bot.name, self._rules.game_id)
        if entry.path is None:
            return self._built(self._builtin(folded(typed), {}), None, None)
        # Another version of the reviewed bot gets its params and its clock.
        stored = stored or (reviewed if same_name(bot.name, reviewed.name) else None)
        bundle = open_source(Path(entry.path), typed, self._workspace, self._hidden)
        fingerprint = stored.fingerprint if stored else Fingerprint({})
        return self._built(Entrant(bot.name, bundle, fingerprint), self._given, stored)

    def _builtin(self, name: str, env: dict[str, str]) -> Entrant:
        script = builtin_bots(self._rules.game)[name]
        program = builtin_program(self._rules.game_id, script, self._hidden, env)
        return Entrant(name, program, Fingerprint({}, {script.name: builtin_hash(script)}))

    def _as_in_the_run(self, bot: StoredBot) -> tuple[Entrant, Settings | None]:
        if bot.remote:
            raise UnusableError("played at an address")
        old, change = bot.fingerprint, ""
        for entrant, settings in chain(self._listed(bot), self._unlisted(bot)):
            how = change_to(old, entrant)
            # A public copy keeps only the hash of all the files together.
            if not how and (old.files or old.digest == entrant.fingerprint.digest):
                return entrant, settings
            change = change or how
        raise UnusableError(f"has changed since the run ({change})" if change else "was not found")

    def _listed(self, bot: StoredBot) -> Iterator[tuple[Entrant, Settings]]:
        """Yields the bots of that name in tournament files."""
        for settings in [self._given] if self._given else self._tournaments():
            with suppress(ArenaError, OSError):
                hidden = secrets_of(settings, self._run.folder)
                entrants = find_field(settings, hidden, self._workspace, Listener()).entrants
                yield from ((it, settings) for it in entrants if it.name == bot.name)

    def _tournaments(self) -> Iterator[Settings]:
        name = self._run.folder.name
        patterns = ("*.toml", f"*/{escape(name)}.toml")
        files = {
            it for folder in self._folders for pattern in patterns for it in folder.glob(pattern)
        }
        for file in sorted(files, key=lambda it: (it.stem != name, it)):
            with suppress(ArenaError, OSError):
                settings = read_tournament(file) if file.is_file() else None
                if settings and settings.rules.game_id == self._rules.game_id:
                    yield settings

    def _unlisted(self, bot: StoredBot) -> Iterator[tuple[Entrant, None]]:
        """Yields bots that need no tournament file, such as those of `arena compare`.

        A run may be a stranger's, so no command and no `env` is ever taken from it.
        """
        old = bot.fingerprint
        if "command" in old.entry or "env" in old.entry:
            return
        if (name := old.entry.get("builtin")) in builtin_bots(self._rules.game):
            entrant = self._builtin(str(name), variables_of(old))
            now = replace(old, files=entrant.fingerprint.files)
            yield replace(entrant, name=bot.name, fingerprint=now), None
            return
        named = [
            it / f"{bot.name}{suffix}" for it in self._folders for suffix in ("", *LONE_SUFFIXES)
        ]
        others = sorted(it.parent for it in Path.cwd().glob(f"*/{MANIFEST_NAME}"))
        for path in dict.fromkeys([*filter(os.path.exists, named), *others]):
            with suppress(ArenaError, OSError):
                bundle = open_source(path, bot.name, self._workspace, self._hidden)
                if path in named or bundle.digest == old.digest:
                    now = replace(old, files=dict(bundle.hashes), digest=bundle.digest)
                    yield Entrant(bot.name, bundle, now), None

    def _built(
        self, entrant: Entrant, settings: Settings | None, stored: StoredBot | None
    ) -> PolicyBot:
        run, rules, source = self._run, self._rules, entrant.source
        mode = run.definition.sandbox
        if mode == "auto" and (run.course.submissions or (settings and settings.submissions)):
            mode = "required"
        try:
            sandbox = use_sandbox(mode, self._listener)
        except HarnessError as error:
            raise UnusableError("needs the sandbox, which this machine lacks") from error
        if isinstance(source, Bundle):
            hidden = secrets_of(settings, run.folder) if settings else self._hidden
            build = settings.build if settings else Build()
            builder = Builder(build, sandbox, self._listener, hidden)
            try:
                source = builder.build(entrant.name, source)
            except BuildError as error:
                raise UnusableError(f"failed to build: {error.reason}") from error
            except OutageError as error:
                raise UnusableError(f"cannot be built now: {error}") from error
            source = replace(source, env=variables_of(entrant.fingerprint), access=entrant.access)
        if not isinstance(source, Program):
            raise UnusableError("cannot be read")
        clock = (
            run.own_clocks([stored.name]).get(stored.name, rules.clock) if stored else rules.clock
        )
        limits, workers = run.definition.limits, default_concurrency()
        hosting = hosting_for(replace(rules, clock=clock), limits, sandbox, workers)
        role = stored and stored.fingerprint.role
        roles = rules.game.seat_roles(rules.players, rules.options) or ()
        seats = (seat for seat in range(rules.players) if not role or roles[seat] == role)
        return PolicyBot(source, hosting, clock, tuple(seats), self._workspace)

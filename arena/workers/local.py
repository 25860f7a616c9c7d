"""The backend that builds and plays on this machine."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from arena.builds.builder import Builder
from arena.builds.step import BuildError
from arena.config.tournament_keys import RunKeys
from arena.games.rules import Rules
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.text import counted
from arena.runtime.environment import read_secrets
from arena.sandbox.availability import use_sandbox
from arena.sources.bundle import Bundle
from arena.sources.entrant import Broken, Entrant
from arena.system.cores import core_shares, default_concurrency, usable_cores
from arena.system.tasks import tightest_task_limit
from arena.workers.backend import Workers, setup_for, within_task_limit
from arena.workers.jobs import ReadyBot
from arena.workers.processes import LocalWorkers
from arena.workers.waiting.workers import WaitingWorkers


class LocalBackend:
    def __init__(
        self, rules: Rules, keys: RunKeys, hidden: tuple[Path, ...], owner: str, listener: Listener
    ) -> None:
        for entry in keys.bots:
            try:
                read_secrets(entry.access)
            except InputError as error:
                raise InputError(f"{entry.name or entry.path or entry.builtin}: {error}") from None
        self.sandbox = use_sandbox(keys.sandbox, listener)
        self.bots: dict[str, ReadyBot] = {}
        self._owner = owner
        self._builder = Builder(keys.build, self.sandbox, listener, hidden)
        self._cores = core_shares(keys.concurrency or default_concurrency())
        setup = setup_for(rules, keys, self.sandbox, len(self._cores))
        self._setup = within_task_limit(setup, tightest_task_limit())
        if len(self._cores) > (cores := len(usable_cores()) or os.cpu_count() or 1):
            self._setup = replace(self._setup, crowded=True)
            listener.warn(
                f"concurrency is {len(self._cores):,}, with only {counted(cores, 'core')} to play "
                "on; that is no faster, and a bot that thinks by the clock gets less done"
            )

    def build(self, entrants: Sequence[Entrant]) -> Iterator[tuple[str, BuildError | None]]:
        for entrant in entrants:
            name, source = entrant.name, entrant.source
            assert not isinstance(source, Broken)
            try:
                if isinstance(source, Bundle):
                    built = self._builder.build(name, source)
                    source = replace(built, env=entrant.env, access=entrant.access)
            except BuildError as error:
                yield name, error
            else:
                self.bots[name] = ReadyBot(entrant.version, source)
                yield name, None

    def prepare(self, entrant: Entrant) -> BuildError | None:
        try:
            if isinstance(entrant.source, Bundle):
                self._builder.build(entrant.name, entrant.source)
        except BuildError as error:
            return error
        return None

    def start(self) -> Workers:
        waits = any(it.spec.access.in_flight for it in self.bots.values())
        kind = WaitingWorkers if waits else LocalWorkers
        return kind(self._setup, self.bots, self._cores, self._owner)

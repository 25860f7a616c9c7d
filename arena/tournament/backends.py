"""Where a run's bots are built and played."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from arena.builds.builder import Builder
from arena.builds.step import BuildError
from arena.model.listener import Listener
from arena.runtime.spec import BotSpec, Hosting
from arena.sandbox.availability import use_sandbox
from arena.schedules.seating import Dealer
from arena.sources.bundle import Bundle
from arena.sources.entrant import Broken, Entrant
from arena.system.cores import core_shares
from arena.tournament.plan import worker_count
from arena.tournament.settings import Settings
from arena.workers.backend import Workers, warm_processes
from arena.workers.jobs import Setup
from arena.workers.local import LocalWorkers


class Backend(Protocol):
    sandboxed: bool

    def build(self, entrants: Sequence[Entrant]) -> Iterator[tuple[str, BuildError | None]]:
        """Makes bots ready to play, and yields each one's name with what went wrong."""

    def workers(self, dealer: Dealer) -> Workers:
        """For the bots that are ready."""


class LocalBackend:
    def __init__(
        self, settings: Settings, hidden: tuple[Path, ...], owner: str, listener: Listener
    ) -> None:
        self.sandboxed = use_sandbox(settings.sandbox, listener)
        self._settings = settings
        self._owner = owner
        self._builder = Builder(settings.build, self.sandboxed, listener, hidden)
        self.specs: dict[str, BotSpec] = {}

    def build(self, entrants: Sequence[Entrant]) -> Iterator[tuple[str, BuildError | None]]:
        for entrant in entrants:
            name, source = entrant.name, entrant.source
            assert not isinstance(source, Broken)
            try:
                if isinstance(source, Bundle):
                    source = replace(self._builder.build(name, source), env=entrant.env)
            except BuildError as error:
                yield name, error
            else:
                self.specs[name] = source
                yield name, None

    def workers(self, dealer: Dealer) -> Workers:
        rules, count = self._settings.rules, worker_count(self._settings)
        hosting = hosting_for(self._settings, self.sandboxed)
        warm = warm_processes(rules.players, count)
        setup = Setup(rules, dealer, dict(self.specs), hosting, warm)
        return LocalWorkers(setup, core_shares(count), self._owner)


def hosting_for(settings: Settings, sandboxed: bool) -> Hosting:
    return Hosting(
        settings.rules.game_id, settings.rules.clock.start_ms / 1000, settings.limits, sandboxed
    )

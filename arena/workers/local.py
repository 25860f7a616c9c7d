"""The backend that builds and plays on this machine."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread

from arena.builds.builder import Builder
from arena.builds.step import BuildError
from arena.config.tournament_keys import RunKeys
from arena.games.rules import Rules
from arena.model.errors import ArenaError
from arena.model.listener import Listener
from arena.model.text import counted
from arena.sandbox.availability import use_sandbox
from arena.sources.bundle import Bundle
from arena.sources.entrant import Broken, Entrant
from arena.system.cores import core_shares, default_concurrency, usable_cores
from arena.system.python_child import EXIT_SECONDS
from arena.system.tasks import tightest_task_limit
from arena.system.workspace import name_workspace, sweep
from arena.workers.backend import Workers, setup_for, within_task_limit
from arena.workers.jobs import Job, JobReport, ReadyBot, Setup, WorkerDeath, WorkerEvent
from arena.workers.spawning import worker_process


class LocalBackend:
    def __init__(
        self, rules: Rules, keys: RunKeys, hidden: tuple[Path, ...], owner: str, listener: Listener
    ) -> None:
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
                    source = replace(built, env=entrant.env, network=entrant.network)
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
        return LocalWorkers(self._setup, self.bots, self._cores, self._owner)


class _Worker:
    def __init__(self, owner: str) -> None:
        self.workspace = name_workspace(owner)
        self.child = worker_process()
        self.known: dict[str, ReadyBot] = {}

    def close(self) -> None:
        self.child.close()
        sweep(self.workspace)


class LocalWorkers:
    """Worker processes, each started with its first job and pinned to cores of its own."""

    def __init__(
        self, setup: Setup, bots: dict[str, ReadyBot], cores: Sequence[list[int]], owner: str
    ) -> None:
        self.numbers: Sequence[int] = range(len(cores))
        self.setup = setup
        self.bots = bots
        """Whatever is added here reaches a worker with its next jobs."""
        self._owner = owner
        self._cores = cores
        self._events: SimpleQueue[tuple[int, WorkerEvent]] = SimpleQueue()
        self._workers: dict[int, _Worker] = {}

    def send(self, number: int, jobs: Sequence[Job]) -> None:
        if not (worker := self._workers.get(number)):
            worker = self._workers[number] = _Worker(self._owner)
            Thread(target=self._listen, args=(number, worker), daemon=True).start()
            worker.child.send((worker.workspace, self._cores[number]))
            worker.child.send(self.setup)
        new = {name: bot for name, bot in self.bots.items() if worker.known.get(name) is not bot}
        worker.known |= new
        worker.child.send((new, jobs))

    def _listen(self, number: int, worker: _Worker) -> None:
        death = WorkerDeath()
        try:
            for report in worker.child.messages():
                self._events.put((number, report))
        except ArenaError as error:
            death = WorkerDeath(error)
        self._events.put((number, death))

    def receive(self, seconds: float) -> tuple[int, WorkerEvent] | None:
        try:
            number, event = self._events.get(timeout=seconds)
        except Empty:
            return None
        if isinstance(event, WorkerDeath) and number in self._workers:
            self._workers.pop(number).close()
        return number, event

    def stop(self) -> None:
        for worker in self._workers.values():
            worker.child.send(None)

    def last_reports(self) -> Iterator[JobReport]:
        while self._workers and (received := self.receive(EXIT_SECONDS)):
            if isinstance(report := received[1], JobReport):
                yield report

    def close(self) -> None:
        for worker in self._workers.values():
            worker.child.hang_up()
        while self._workers:
            self._workers.popitem()[1].close()

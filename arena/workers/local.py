"""Worker processes on this machine."""

import pickle
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread

from arena.system.workspace import name_workspace, sweep
from arena.workers.jobs import Job, JobReport, Setup
from arena.workers.spawning import worker_process

_EXIT_SECONDS = 10


class _Worker:
    def __init__(
        self,
        number: int,
        owner: str,
        cores: list[int],
        inbox: "SimpleQueue[tuple[int, JobReport | None]]",
    ) -> None:
        self._workspace = name_workspace(owner)
        self._process = worker_process()
        self.send((self._workspace, cores))
        Thread(target=self._listen, args=(number, inbox), daemon=True).start()

    def _listen(self, number: int, inbox: "SimpleQueue[tuple[int, JobReport | None]]") -> None:
        assert self._process.stdout
        with self._process.stdout as reports, suppress(EOFError, pickle.UnpicklingError):
            while True:
                inbox.put((number, pickle.load(reports)))
        inbox.put((number, None))

    def send(self, order: tuple[Path, list[int]] | Setup | Sequence[Job] | None) -> None:
        assert self._process.stdin
        with suppress(OSError):  # its death arrives through the inbox
            pickle.dump(order, self._process.stdin)
            self._process.stdin.flush()

    def hang_up(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def reap(self) -> None:
        self.hang_up()
        try:
            self._process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        sweep(self._workspace)


class LocalWorkers:
    """Numbered workers, each started with its first job and pinned to cores of its own."""

    def __init__(self, setup: Setup, cores: Sequence[list[int]], owner: str) -> None:
        self.numbers: Sequence[int] = range(len(cores))
        self.warm = setup.warm
        self._setup = setup
        self._owner = owner
        self._cores = cores
        self._inbox: SimpleQueue[tuple[int, JobReport | None]] = SimpleQueue()
        self._workers: dict[int, _Worker] = {}

    def send(self, number: int, jobs: Sequence[Job]) -> None:
        if number not in self._workers:
            self._workers[number] = _Worker(number, self._owner, self._cores[number], self._inbox)
            self._workers[number].send(self._setup)
        self._workers[number].send(jobs)

    def receive(self, seconds: float) -> tuple[int, JobReport | None] | None:
        try:
            number, report = self._inbox.get(timeout=seconds)
        except Empty:
            return None
        if report is None:
            self._workers.pop(number).reap()
        return number, report

    def dismiss(self) -> None:
        for worker in self._workers.values():
            worker.send(None)

    def last_reports(self) -> Iterator[JobReport]:
        while self._workers and (received := self.receive(_EXIT_SECONDS)):
            if received[1]:
                yield received[1]

    def close(self) -> None:
        for worker in self._workers.values():
            worker.hang_up()
        while self._workers:
            self._workers.popitem()[1].reap()

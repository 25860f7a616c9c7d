"""The worker processes of this machine."""

from collections.abc import Callable, Iterator, Sequence
from queue import Empty, SimpleQueue
from threading import Thread

from arena.model.errors import ArenaError
from arena.system.python_child import EXIT_SECONDS, PythonChild
from arena.system.workspace import name_workspace, sweep
from arena.workers.jobs import Job, JobReport, ReadyBot, Setup, WorkerDeath, WorkerEvent
from arena.workers.spawning import worker_process


class _Worker:
    def __init__(self, owner: str, child: PythonChild) -> None:
        self.workspace = name_workspace(owner)
        self.child = child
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
        self.send_to(number, jobs, worker_process)

    def send_to(self, number: int, work: object, start: Callable[[], PythonChild]) -> None:
        if not (worker := self._workers.get(number)):
            worker = self._workers[number] = _Worker(self._owner, start())
            Thread(target=self._listen, args=(number, worker), daemon=True).start()
            worker.child.send((worker.workspace, self._cores[number]))
            worker.child.send(self.setup)
        new = {name: bot for name, bot in self.bots.items() if worker.known.get(name) is not bot}
        worker.known |= new
        worker.child.send((new, work))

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

    def recall(self) -> None:
        """No job waits here for long."""

    def last_reports(self) -> Iterator[JobReport]:
        while self._workers and (received := self.receive(EXIT_SECONDS)):
            if isinstance(report := received[1], JobReport):
                yield report

    def close(self) -> None:
        for worker in self._workers.values():
            worker.child.hang_up()
        while self._workers:
            self._workers.popitem()[1].close()

"""The workers of all the machines of a cluster, which come and go."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic

from arena.model.listener import Listener
from arena.sandbox.availability import sandbox_to_report
from arena.sandbox.interface import Sandbox, kind_of
from arena.workers.cluster import remote_worker
from arena.workers.cluster.cores import HostCores
from arena.workers.cluster.machine import (
    POLL_SECONDS,
    Machine,
    MachineError,
    MachineGoneError,
    MachineOutageError,
    Transfer,
)
from arena.workers.cluster.scheduler import Scheduler
from arena.workers.jobs import Job, JobReport, ReadyBot, Setup, WorkerDeath, WorkerEvent

_STOP_SECONDS = 15
_MAX_FAILURES = 3
_PASSING = (MachineGoneError, MachineOutageError)
"""After these, a machine that is still there is tried again, however often."""

_Orders = SimpleQueue[tuple[Transfer, Sequence[Job]] | None]


class ClusterWorkers:
    """Each remote worker has a thread here, which passes on its orders and its events."""

    def __init__(
        self, scheduler: Scheduler, setup: Setup, transfer: Transfer, listener: Listener
    ) -> None:
        self._setup = setup
        self._sandbox_kinds: set[str | None] = set()
        self.transfer = transfer
        """The bots as they are now. Each worker gets the new ones with its next jobs."""
        self._scheduler = scheduler
        self._listener = listener
        self._events: SimpleQueue[tuple[int, WorkerEvent | None]] = SimpleQueue()
        """None says that a worker has left for good."""
        self._machines: set[Machine] = set()
        self._failures: Counter[str] = Counter()
        self._workers: dict[int, _Orders] = {}
        self._numbers = count()
        self._cores = HostCores()
        self._stopping = False

    @property
    def setup(self) -> Setup:
        """Its sandbox stands for those of all the machines that have played."""
        if not self.transfer.sandboxed:
            return self._setup
        return self._setup_with(sandbox_to_report(self._sandbox_kinds))

    def _setup_with(self, sandbox: Sandbox | None) -> Setup:
        return replace(self._setup, hosting=replace(self._setup.hosting, sandbox=sandbox))

    @property
    def numbers(self) -> Sequence[int]:
        return list(self._workers)

    def send(self, number: int, jobs: Sequence[Job]) -> None:
        self._workers[number].put((self.transfer, jobs))

    def receive(self, seconds: float) -> tuple[int, WorkerEvent] | None:
        for machine in () if self._stopping else self._scheduler.machines():
            is_new = machine not in self._machines and not machine.gone.is_set()
            if is_new and self._failures[machine.address] < _MAX_FAILURES:
                self._machines.add(machine)
                Thread(target=self._open_workers, args=(machine,), daemon=True).start()
        try:
            number, event = self._events.get(timeout=seconds)
        except Empty:
            return None
        if event is None:
            self._workers.pop(number, None)
        return number, event or WorkerDeath()

    def stop(self) -> None:
        self._stopping = True
        for orders in list(self._workers.values()):
            orders.put(None)

    def recall(self) -> None:
        """No job waits here for long."""

    def last_reports(self) -> Iterator[JobReport]:
        deadline = monotonic() + _STOP_SECONDS
        while self._workers and (left := deadline - monotonic()) > 0:
            if (received := self.receive(left)) and isinstance(received[1], JobReport):
                yield received[1]

    def close(self) -> None:
        self._stopping = True
        self._scheduler.close()
        self._workers.clear()

    def _open_workers(self, machine: Machine) -> None:
        if not machine.is_greeted:
            self._listener.note(f"Sending the bots to {machine}")
        try:
            machine.ready_bots(self.transfer)
        except MachineError as error:
            self._lose(machine, error, for_good=not isinstance(error, _PASSING))
        else:
            for _ in range(machine.worker_count):
                Thread(target=self._drive, args=(machine,), daemon=True).start()

    def _drive(self, machine: Machine) -> None:
        number, owner = next(self._numbers), self.transfer.owner
        try:
            setup = self._setup_with(machine.sandbox_for(self.transfer))
            self._sandbox_kinds.add(kind_of(setup.hosting.sandbox))
            with (
                self._cores.share_of(machine) as cores,
                machine.holding(remote_worker.open_worker, setup, cores, owner) as lease,
            ):
                orders = self._workers[number] = SimpleQueue()
                if not self._stopping:
                    for event in _events_of(machine, lease.worker_id, orders):
                        self._events.put((number, event))
        except MachineError as error:
            self._lose(machine, error, for_good=False)
        finally:
            self._events.put((number, None))

    def _lose(self, machine: Machine, error: MachineError, *, for_good: bool) -> None:
        machine.gone.set()
        with suppress(KeyError):  # Only the first of its threads reports the loss.
            self._machines.remove(machine)
            if not isinstance(error, _PASSING):
                self._failures[machine.address] += _MAX_FAILURES if for_good else 1
            if not self._stopping:
                ending = "" if self._machines else "; waiting for another"
                self._listener.warn(f"{machine} {error}{'; it is left out' * for_good}{ending}")


def _events_of(machine: Machine, worker_id: str, orders: _Orders) -> Iterator[WorkerEvent]:
    """Each task's events are taken once, and none after a failure, so no game counts twice."""
    known: dict[str, ReadyBot] = {}
    while order := _next_order(machine, orders):
        transfer, jobs = order
        bots = machine.ready_bots(transfer)
        new = {name: bot for name, bot in bots.items() if known.get(name) is not bot}
        known, unfinished = bots, len(jobs)
        while unfinished:
            events, unfinished = machine.call(remote_worker.play, worker_id, new, jobs, unfinished)
            yield from events
            new, jobs = {}, ()
    yield from machine.call(remote_worker.finish, worker_id)


def _next_order(machine: Machine, orders: _Orders) -> tuple[Transfer, Sequence[Job]] | None:
    while not machine.gone.is_set():
        with suppress(Empty):
            return orders.get(timeout=POLL_SECONDS)
    raise MachineGoneError

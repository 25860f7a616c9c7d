"""The lanes of all the machines, which come and go, as one set of workers."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from queue import Empty, SimpleQueue
from threading import Event, Thread
from time import monotonic

from arena.model.errors import HarnessError
from arena.model.listener import Listener
from arena.workers.cluster import remote_worker
from arena.workers.cluster.machine import Machine, MachineError, MachineGoneError
from arena.workers.cluster.scheduler import Scheduler
from arena.workers.jobs import Job, JobReport, Setup

_POLL_SECONDS = 0.5
_STOP_SECONDS = 15
_MAX_FAILURES = 3

_Received = tuple[int, JobReport | None] | None
_Orders = SimpleQueue[Sequence[Job] | None]


class ClusterWorkers:
    """Each lane has a thread here. Only the thread that calls `receive` changes who is in."""

    def __init__(
        self,
        scheduler: Scheduler,
        machines: Sequence[Machine],
        prepare: Callable[[Machine], Setup],
        warm: int,
        owner: str,
        listener: Listener,
    ) -> None:
        """`prepare` readies a machine for its lanes, or raises MachineError."""
        self.warm = warm
        self._scheduler = scheduler
        self._prepare = prepare
        self._owner = owner
        self._listener = listener
        self._events: SimpleQueue[Callable[[], _Received]] = SimpleQueue()
        self._machines: dict[str, Machine] = {}
        self._failures: Counter[str] = Counter()
        self._workers: dict[int, _Orders] = {}
        self._numbers = count()
        self._closed = Event()
        for machine in machines:
            self._add_machine(machine)
        Thread(target=self._poll_machines, daemon=True).start()

    @property
    def numbers(self) -> Sequence[int]:
        return list(self._workers)

    def send(self, number: int, jobs: Sequence[Job]) -> None:
        self._workers[number].put(jobs)

    def receive(self, seconds: float) -> _Received:
        try:
            event = self._events.get(timeout=seconds)
        except Empty:
            return None
        return event()

    def dismiss(self) -> None:
        self._closed.set()
        for orders in self._workers.values():
            orders.put(None)

    def last_reports(self) -> Iterator[JobReport]:
        deadline = monotonic() + _STOP_SECONDS
        while self._workers and (left := deadline - monotonic()) > 0:
            if (received := self.receive(left)) and received[1]:
                yield received[1]

    def close(self) -> None:
        self._closed.set()
        for machine in self._machines.values():
            machine.gone.set()
        self._workers.clear()

    def _post(self, event: Callable[..., _Received], *arguments: object) -> None:
        self._events.put(partial(event, *arguments))

    # Events, which run in the thread that receives.

    def _add_machine(self, machine: Machine) -> None:
        self._machines[machine.address] = machine
        Thread(target=self._open_workers, args=(machine,), daemon=True).start()

    def _compare(self, present: Sequence[Machine]) -> None:
        if self._closed.is_set():
            return
        for address in self._machines.keys() - {it.address for it in present}:
            self._lose(self._machines[address], MachineGoneError())
        for machine in present:
            address = machine.address
            if address not in self._machines and self._failures[address] < _MAX_FAILURES:
                self._listener.note(f"Sending the bots to {machine}")
                self._add_machine(machine)

    def _lose(self, machine: Machine, error: MachineError, for_good: bool = False) -> None:
        if self._closed.is_set() or self._machines.get(machine.address) is not machine:
            return
        machine.gone.set()
        del self._machines[machine.address]
        if not isinstance(error, MachineGoneError):
            self._failures[machine.address] += _MAX_FAILURES if for_good else 1
        ending = "" if self._machines else "; waiting for another"
        self._listener.warn(f"{machine} {error}{'; it is left out' * for_good}{ending}")

    def _admit(self, number: int, orders: _Orders) -> None:
        if self._closed.is_set():
            orders.put(None)
        else:
            self._workers[number] = orders

    def _retire(self, number: int) -> _Received:
        return (number, None) if self._workers.pop(number, None) else None

    # The other threads.

    def _poll_machines(self) -> None:
        try:
            while not self._closed.wait(_POLL_SECONDS):
                self._post(self._compare, self._scheduler.machines())
        except HarnessError as error:
            self._post(lambda report: (-1, report), JobReport(error=str(error)))

    def _open_workers(self, machine: Machine) -> None:
        try:
            setup = self._prepare(machine)
        except MachineError as error:
            self._post(self._lose, machine, error, not isinstance(error, MachineGoneError))
            return
        for position in range(machine.worker_count):
            arguments = (next(self._numbers), machine, setup, position)
            Thread(target=self._drive, args=arguments, daemon=True).start()

    def _drive(self, number: int, machine: Machine, setup: Setup, position: int) -> None:
        orders: _Orders = SimpleQueue()
        try:
            with machine.holding(
                remote_worker.open_worker, setup, position, machine.worker_count, self._owner
            ) as held:
                self._post(self._admit, number, orders)
                for report in _reports(machine, held.worker_id, orders):
                    self._post(lambda it: (number, it), report)
        except MachineError as error:
            self._post(self._lose, machine, error)
        finally:
            self._post(self._retire, number)


def _reports(machine: Machine, name: str, orders: _Orders) -> Iterator[JobReport | None]:
    """Each task's reports are taken once, and none after a failure, so no game counts twice."""
    while jobs := _next_orders(machine, orders):
        unfinished = len(jobs)
        while unfinished:
            for report in machine.call(remote_worker.play, name, jobs, unfinished):
                unfinished = unfinished - report.job_over if report else 0
                yield report
            jobs = ()
    yield from machine.call(remote_worker.finish, name)


def _next_orders(machine: Machine, orders: _Orders) -> Sequence[Job] | None:
    while not machine.gone.is_set():
        with suppress(Empty):
            return orders.get(timeout=_POLL_SECONDS)
    raise MachineGoneError

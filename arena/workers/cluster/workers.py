"""The workers of all the machines of a cluster, which come and go."""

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
from arena.workers.cluster.machine import Machine, MachineError, MachineGoneError, Transfer
from arena.workers.cluster.scheduler import Scheduler
from arena.workers.jobs import Job, JobReport, ReadyBot, Setup, WorkerDeath, WorkerEvent

_POLL_SECONDS = 0.5
_STOP_SECONDS = 15
_MAX_FAILURES = 3

_Received = tuple[int, WorkerEvent] | None
_Orders = SimpleQueue[tuple[Transfer, Sequence[Job]] | None]


class ClusterWorkers:
    """Each remote worker has a thread here. Only the caller of `receive` changes who is in."""

    def __init__(
        self,
        scheduler: Scheduler,
        machines: Sequence[Machine],
        admit: Callable[[Machine], None],
        setup: Setup,
        transfer: Transfer,
        owner: str,
        listener: Listener,
    ) -> None:
        """`admit` raises MachineError for a machine that may not play."""
        self.setup = setup
        self.transfer = transfer
        """The bots as they are now. Each worker gets the new ones with its next jobs."""
        self._scheduler = scheduler
        self._admit = admit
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
        self._workers[number].put((self.transfer, jobs))

    def receive(self, seconds: float) -> _Received:
        try:
            event = self._events.get(timeout=seconds)
        except Empty:
            return None
        return event()

    def stop(self) -> None:
        self._closed.set()
        for orders in self._workers.values():
            orders.put(None)

    def last_reports(self) -> Iterator[JobReport]:
        deadline = monotonic() + _STOP_SECONDS
        while self._workers and (left := deadline - monotonic()) > 0:
            if (received := self.receive(left)) and isinstance(received[1], JobReport):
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

    def _add_worker(self, number: int, orders: _Orders) -> None:
        if self._closed.is_set():
            orders.put(None)
        else:
            self._workers[number] = orders

    def _retire(self, number: int) -> _Received:
        return (number, WorkerDeath()) if self._workers.pop(number, None) else None

    def _give_up(self, error: HarnessError) -> None:
        raise HarnessError(f"{error}. The same command resumes the run.") from error

    # The other threads.

    def _poll_machines(self) -> None:
        try:
            while not self._closed.wait(_POLL_SECONDS):
                self._post(self._compare, self._scheduler.machines())
        except HarnessError as error:
            self._post(self._give_up, error)

    def _open_workers(self, machine: Machine) -> None:
        try:
            self._admit(machine)
            machine.ready_bots(self.transfer)
        except MachineError as error:
            self._post(self._lose, machine, error, not isinstance(error, MachineGoneError))
            return
        for position in range(machine.worker_count):
            arguments = (next(self._numbers), machine, position)
            Thread(target=self._drive, args=arguments, daemon=True).start()

    def _drive(self, number: int, machine: Machine, position: int) -> None:
        orders: _Orders = SimpleQueue()
        try:
            with machine.holding(
                remote_worker.open_worker, self.setup, position, machine.worker_count, self._owner
            ) as held:
                self._post(self._add_worker, number, orders)
                for event in _events_of(machine, held.worker_id, orders):
                    self._post(lambda it: (number, it), event)
        except MachineError as error:
            self._post(self._lose, machine, error)
        finally:
            self._post(self._retire, number)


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
            return orders.get(timeout=_POLL_SECONDS)
    raise MachineGoneError

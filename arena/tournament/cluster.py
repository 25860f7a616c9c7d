"""A Dask cluster as a run's venue: which of its machines may play, and with what."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from tempfile import TemporaryFile
from time import sleep
from typing import TypeVar

from arena.builds.step import BuildError
from arena.model.errors import HarnessError
from arena.model.listener import Listener
from arena.model.text import counted
from arena.schedules.seating import Dealer
from arena.sources.entrant import Entrant
from arena.tournament.backends import hosting_for
from arena.tournament.packing import pack_bots
from arena.tournament.settings import Settings
from arena.workers.backend import Workers, warm_processes
from arena.workers.cluster.machine import Machine, MachineError, MachineGoneError, Transfer
from arena.workers.cluster.scheduler import SAME_VERSIONS, Scheduler, connect
from arena.workers.cluster.transfer import Archives
from arena.workers.cluster.workers import ClusterWorkers
from arena.workers.jobs import Setup

T = TypeVar("T")

_LOOK_SECONDS = 0.5


@contextmanager
def open_cluster(
    address: str, settings: Settings, entrants: Sequence[Entrant], owner: str, listener: Listener
) -> Iterator["ClusterBackend"]:
    with TemporaryFile() as archive_file:
        archives = Archives(archive_file)
        packed_bots = pack_bots(settings, entrants, archives)
        transfer = Transfer(settings.rules.game_id, settings.build, packed_bots, archives)
        with connect(address) as scheduler:
            yield ClusterBackend(scheduler, settings, transfer, owner, listener)


class ClusterBackend:
    """The machines that are there at the start decide on the sandbox and on which bots build."""

    def __init__(
        self,
        scheduler: Scheduler,
        settings: Settings,
        transfer: Transfer,
        owner: str,
        listener: Listener,
    ) -> None:
        self._scheduler = scheduler
        self._settings = settings
        self._transfer = transfer
        self._owner = owner
        self._listener = listener
        self._machines = self._wait_for_machines()
        self.sandboxed = self._decide_on_sandbox()

    def _wait_for_machines(self) -> list[Machine]:
        if not self._scheduler.machines():
            self._listener.note(f"Waiting for a worker to join {self._scheduler}")
        while True:
            try:
                if greeted := self._on_each(self._scheduler.machines(), self._greet):
                    return list(greeted)
            except HarnessError as error:
                raise HarnessError(f"{error}; {SAME_VERSIONS}") from error
            sleep(_LOOK_SECONDS)

    def _greet(self, machine: Machine) -> None:
        machine.greet(self._settings.rules.game_id, self._settings.concurrency)

    def _decide_on_sandbox(self) -> bool:
        mode = self._settings.sandbox
        lacking = [it for it in self._machines if it.sandbox_obstacle]
        if mode == "off" or len(lacking) < len(self._machines):
            return mode != "off"
        cause = f"no worker has a sandbox; {lacking[0]} says: {lacking[0].sandbox_obstacle}"
        if mode == "required":
            raise HarnessError(f'sandbox = "required", but {cause}')
        self._listener.warn(f"bots run with all the rights of the workers, as {cause}")
        return False

    def _is_safe(self, machine: Machine) -> bool:
        return not (self.sandboxed and machine.sandbox_obstacle)

    def build(self, entrants: Sequence[Entrant]) -> Iterator[tuple[str, BuildError | None]]:
        """A bot has failed if it builds on no machine. Otherwise the machine is to blame."""
        self._transfer_only([entrant.name for entrant in entrants])
        safe = list(filter(self._is_safe, self._machines))
        cores = counted(sum(machine.worker_count for machine in safe), "core")
        self._listener.note(f"Sending the bots to {counted(len(safe), 'worker')}, with {cores}")
        failures = self._on_each(safe, lambda it: it.receive_bots(self._transfer, self.sandboxed))
        if not failures:
            raise HarnessError(
                "every worker has left the cluster. The same command resumes the run."
            )
        first = next(iter(failures.values()))
        hopeless = {it: first[it] for it in first if all(it in own for own in failures.values())}
        self._transfer_only([name for name in self._transfer.packed_bots if name not in hopeless])
        if all(own.keys() - hopeless for own in failures.values()):
            causes = [f"\n{it} {_cannot_build(own, hopeless)}" for it, own in failures.items()]
            raise HarnessError(f"no worker can build all the bots:{''.join(causes)}")
        return ((entrant.name, hopeless.get(entrant.name)) for entrant in entrants)

    def _transfer_only(self, names: Sequence[str]) -> None:
        packed_bots = {name: self._transfer.packed_bots[name] for name in names}
        self._transfer = replace(self._transfer, packed_bots=packed_bots)

    def workers(self, dealer: Dealer) -> Workers:
        most_workers = max(machine.worker_count for machine in self._machines)
        warm = warm_processes(self._settings.rules.players, most_workers)
        prepare = partial(self._prepare, dealer, warm)
        return ClusterWorkers(
            self._scheduler, self._machines, prepare, warm, self._owner, self._listener
        )

    def _prepare(self, dealer: Dealer, warm: int, machine: Machine) -> Setup:
        if machine not in self._machines:
            self._greet(machine)
        if not self._is_safe(machine):
            raise MachineError(f"has no sandbox: {machine.sandbox_obstacle}")
        if failures := machine.receive_bots(self._transfer, self.sandboxed):
            raise MachineError(_cannot_build(failures, {}))
        hosting = hosting_for(self._settings, self.sandboxed)
        return Setup(self._settings.rules, dealer, machine.programs, hosting, warm)

    def _on_each(
        self, machines: Sequence[Machine], work: Callable[[Machine], T]
    ) -> dict[Machine, T]:
        """On all at once. Those that leave meanwhile have no result."""
        with ThreadPoolExecutor(len(machines) or 1) as threads:
            futures = {machine: threads.submit(work, machine) for machine in machines}
            try:
                while True:
                    pending = wait(futures.values(), _LOOK_SECONDS).not_done
                    present = {machine.address for machine in self._scheduler.machines()}
                    for machine in machines:
                        if machine.address not in present:
                            machine.gone.set()
                    if not pending:
                        break
            except BaseException:
                for machine in machines:
                    machine.gone.set()
                raise
        results = {}
        for machine, future in futures.items():
            try:
                results[machine] = future.result()
            except MachineError as error:
                if not (machine.gone.is_set() or isinstance(error, MachineGoneError)):
                    raise HarnessError(f"{machine} {error}") from error
        return results


def _cannot_build(failures: dict[str, BuildError], excused: dict[str, BuildError]) -> str:
    name = next(name for name in failures if name not in excused)
    return f"cannot build {name}: {failures[name].reason}"

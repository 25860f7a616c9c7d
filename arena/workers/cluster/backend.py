"""The backend that builds and plays on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from time import sleep
from typing import TypeVar

from arena.builds.step import BuildError
from arena.config.tournament_keys import RunKeys
from arena.games.rules import Rules
from arena.model.errors import HarnessError
from arena.model.listener import Listener
from arena.model.text import counted
from arena.sources.entrant import Entrant
from arena.workers.backend import Workers, setup_for
from arena.workers.cluster.machine import Machine, MachineError, MachineGoneError, Transfer
from arena.workers.cluster.packing import Archives
from arena.workers.cluster.scheduler import SAME_VERSIONS, Scheduler
from arena.workers.cluster.workers import ClusterWorkers

T = TypeVar("T")

_LOOK_SECONDS = 0.5


class ClusterBackend:
    """The machines that are there at the start decide whether bots run in the sandbox."""

    def __init__(
        self,
        scheduler: Scheduler,
        rules: Rules,
        keys: RunKeys,
        archives: Archives,
        owner: str,
        listener: Listener,
    ) -> None:
        self._scheduler = scheduler
        self._rules = rules
        self._keys = keys
        self._owner = owner
        self._listener = listener
        self._machines = self._wait_for_machines()
        self.sandboxed = self._decide_on_sandbox()
        self._transfer = Transfer(rules.game_id, keys.build, self.sandboxed, {}, archives)
        self._workers: ClusterWorkers | None = None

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
        machine.greet(self._rules.game_id, self._keys.concurrency)

    def _decide_on_sandbox(self) -> bool:
        mode = self._keys.sandbox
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
        packed = {it.name: self._transfer.archives.pack(it) for it in entrants}
        new = replace(self._transfer, packed_bots=packed)
        safe = [it for it in self._machines if self._is_safe(it) and not it.gone.is_set()]
        cores = counted(sum(machine.worker_count for machine in safe), "core")
        self._listener.note(f"Sending the bots to {counted(len(safe), 'worker')}, with {cores}")
        failures = self._on_each(safe, lambda it: it.build(new))
        if not failures:
            raise HarnessError(
                "every worker has left the cluster. The same command resumes the run."
            )
        first = next(iter(failures.values()))
        hopeless = {it: first[it] for it in first if all(it in own for own in failures.values())}
        if all(own.keys() - hopeless for own in failures.values()):
            causes = [f"\n{it} {_cannot_build(own, hopeless)}" for it, own in failures.items()]
            raise HarnessError(f"no worker can build all the bots:{''.join(causes)}")
        bots = {**self._transfer.packed_bots, **packed}
        bots = {name: bot for name, bot in bots.items() if name not in hopeless}
        self._transfer = replace(self._transfer, packed_bots=bots)
        if self._workers:
            self._workers.transfer = self._transfer
        return ((name, hopeless.get(name)) for name in packed)

    def start(self) -> Workers:
        most = max(machine.worker_count for machine in self._machines)
        setup = setup_for(self._rules, self._keys, self.sandboxed, most)
        self._workers = ClusterWorkers(
            self._scheduler,
            list(self._machines),
            self._admit,
            setup,
            self._transfer,
            self._owner,
            self._listener,
        )
        return self._workers

    def _admit(self, machine: Machine) -> None:
        if machine not in self._machines:
            self._greet(machine)
            self._machines.append(machine)
        if not self._is_safe(machine):
            raise MachineError(f"has no sandbox: {machine.sandbox_obstacle}")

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

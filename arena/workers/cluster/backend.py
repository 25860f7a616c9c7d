"""The backend that builds and plays on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from time import sleep
from typing import TypeVar

from arena.builds.outages import OutageError
from arena.builds.step import BuildError
from arena.config.tournament_keys import RunKeys
from arena.games.rules import Rules
from arena.model.errors import HarnessError
from arena.model.listener import Listener
from arena.model.settings import SandboxMode
from arena.model.text import counted
from arena.sandbox.availability import refusal
from arena.sandbox.interface import Sandbox
from arena.sources.entrant import Entrant
from arena.workers.backend import Workers, setup_for
from arena.workers.cluster.cores import referees_by_host
from arena.workers.cluster.machine import (
    POLL_SECONDS,
    Machine,
    MachineError,
    MachineGoneError,
    MachineOutageError,
    Transfer,
)
from arena.workers.cluster.packing import Archives
from arena.workers.cluster.scheduler import SAME_VERSIONS, Scheduler
from arena.workers.cluster.workers import ClusterWorkers

T = TypeVar("T")

_RESUME = "the same command resumes the run"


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
        self._listener = listener
        machines = self._wait_for_machines(keys.concurrency)
        self.sandbox = self._decide_on_sandbox(keys.sandbox, machines)
        self._setup = setup_for(rules, keys, self.sandbox, max(referees_by_host(machines)))
        self._transfer = Transfer(rules.game_id, keys, bool(self.sandbox), {}, archives, owner)
        self._workers: ClusterWorkers | None = None

    def _wait_for_machines(self, concurrency: int | None) -> list[Machine]:
        if not self._scheduler.machines():
            self._listener.note(f"Waiting for a worker to join {self._scheduler}")
        greet = partial(Machine.greet, game_id=self._rules.game_id, concurrency=concurrency)
        while not (greeted := self._on_each(self._scheduler.machines(), greet, SAME_VERSIONS)):
            sleep(POLL_SECONDS)
        return list(greeted)

    def _decide_on_sandbox(self, mode: SandboxMode, machines: list[Machine]) -> Sandbox | None:
        if mode == "off":
            return None
        if found := [machine.sandbox for machine in machines if machine.sandbox]:
            return found[0]
        cause = f"no worker has a sandbox; {machines[0]} says: {machines[0].sandbox_obstacle}"
        if mode == "required":
            raise refusal(cause)
        self._listener.warn(f"bots run with all the rights of the workers, as {cause}")
        return None

    def build(self, entrants: Sequence[Entrant]) -> Iterator[tuple[str, BuildError | None]]:
        """A bot has failed if it builds on no machine. Otherwise the machine is to blame."""
        packed = {it.name: self._transfer.archives.pack(it) for it in entrants}
        new = replace(self._transfer, packed_bots=packed)
        safe = self._safe_machines()
        cores = counted(sum(referees_by_host(safe)), "core")
        self._listener.note(f"Sending the bots to {counted(len(safe), 'worker')}, with {cores}")
        failures = self._on_each(safe, lambda it: it.build(new), _RESUME)
        if not failures:
            raise HarnessError(f"every worker has left the cluster; {_RESUME}")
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

    def prepare(self, entrant: Entrant) -> BuildError | None:
        """A failure on any machine counts, as that machine would otherwise be lost to play."""
        packed = {entrant.name: self._transfer.archives.pack(entrant)}
        new = replace(self._transfer, packed_bots=packed)
        failures = self._on_each(self._safe_machines(), lambda it: it.build(new), _RESUME)
        return next((error for own in failures.values() for error in own.values()), None)

    def _safe_machines(self) -> list[Machine]:
        greeted = [it for it in self._scheduler.machines() if it.is_greeted]
        return [it for it in greeted if not (self.sandbox and it.sandbox_obstacle)]

    def start(self) -> Workers:
        self._workers = ClusterWorkers(self._scheduler, self._setup, self._transfer, self._listener)
        return self._workers

    def _on_each(
        self, machines: Sequence[Machine], work: Callable[[Machine], T], advice: str
    ) -> dict[Machine, T]:
        """Works on all the machines at once. Those that leave meanwhile have no result."""
        results, outages = {}, []
        threads = ThreadPoolExecutor(len(machines) or 1)
        futures = {machine: threads.submit(work, machine) for machine in machines}
        threads.shutdown(wait=False)  # After an interrupt, they end as the scheduler is closed.
        for machine, future in futures.items():
            try:
                results[machine] = future.result()
            except MachineOutageError as error:
                outages.append(OutageError(f"{machine} {error}"))
            except MachineError as error:
                if not (isinstance(error, MachineGoneError) or machine.gone.wait(2 * POLL_SECONDS)):
                    raise HarnessError(f"{machine} {error}; {advice}") from error
        if outages and not results:  # Otherwise those machines are tried again during play.
            raise outages[0]
        return results


def _cannot_build(failures: dict[str, BuildError], excused: dict[str, BuildError]) -> str:
    name = next(name for name in failures if name not in excused)
    return f"cannot build {name}: {failures[name].reason}"

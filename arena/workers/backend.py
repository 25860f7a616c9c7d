"""What the coordinator needs from the place where games are played: this machine, or a cluster."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from arena.builds.step import BuildError
from arena.config.tournament_keys import RunKeys
from arena.games.rules import Rules
from arena.model.errors import HarnessError
from arena.model.text import counted
from arena.runtime.spec import MAX_THREADS, MIN_THREADS, TASKS_OF_A_HOST, hosting_for
from arena.sandbox.interface import Sandbox
from arena.sources.entrant import Entrant
from arena.system.tasks import TaskLimit
from arena.workers.jobs import Job, JobReport, Setup, WorkerEvent

WARM_PROCESSES = 64
"""The bot processes that one machine keeps, unless its workers need more for two tables each."""
_TASKS_BESIDE_A_BOT = 6
_AMPLE_THREADS = 256
"""Under a limit on tasks, fewer bots are kept running before any gets fewer threads than this."""


class Workers(Protocol):
    @property
    def setup(self) -> Setup: ...

    @property
    def numbers(self) -> Sequence[int]:
        """The numbers of the workers that there are now."""

    def send(self, number: int, jobs: Sequence[Job]) -> None:
        """The worker must be idle. It reports on the jobs in order, also on those that it drops."""

    def receive(self, seconds: float) -> tuple[int, WorkerEvent] | None:
        """Waits for the next event, and returns it with its worker's number."""

    def recall(self) -> None:
        """Asks for the jobs that wait for their turn. Those that are being played may go on."""

    def stop(self) -> None:
        """Lets the workers, all idle, begin to stop their bots in good order."""

    def last_reports(self) -> Iterator[JobReport]:
        """Yields, after `stop`, what the bots printed as they stopped."""

    def close(self) -> None:
        """Ends every worker and bot at once."""


class Backend(Protocol):
    sandbox: Sandbox | None
    """On a cluster it is that of one machine, and each of the others uses its own."""

    def build(self, entrants: Sequence[Entrant]) -> Iterator[tuple[str, BuildError | None]]:
        """Makes bots ready, also for workers that are running. Yields each name with its error."""

    def prepare(self, entrant: Entrant) -> BuildError | None:
        """Does the slow part of `build` ahead of time. Any thread may call it, during play."""

    def start(self) -> Workers: ...


def setup_for(
    rules: Rules, keys: RunKeys, sandbox: Sandbox | None, workers_per_machine: int
) -> Setup:
    warm = max(2 * rules.players, WARM_PROCESSES // max(2, workers_per_machine))
    return Setup(rules, hosting_for(rules, keys.limits, sandbox, workers_per_machine), warm)


def within_task_limit(setup: Setup, limit: TaskLimit | None) -> Setup:
    """Shares out the tasks that the machine allows, so that no bot can take another's."""
    if limit is None:
        return setup
    workers, seats = setup.hosting.workers, setup.rules.players
    for_bots = limit.free // workers - TASKS_OF_A_HOST
    warm = min(setup.warm, max(seats, for_bots // (_AMPLE_THREADS + _TASKS_BESIDE_A_BOT)))
    threads = min(MAX_THREADS, for_bots // warm - _TASKS_BESIDE_A_BOT)
    if threads < MIN_THREADS:
        needed = workers * (TASKS_OF_A_HOST + seats * (MIN_THREADS + _TASKS_BESIDE_A_BOT))
        raise HarnessError(
            f"{counted(workers, 'worker')} would need {needed:,} threads, and the {limit.name} "
            f"leaves {limit.free:,}; raise that limit, or lower concurrency"
        )
    return replace(setup, hosting=replace(setup.hosting, threads=threads), warm=warm)

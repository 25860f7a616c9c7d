"""What the coordinator needs from the place where games are played: this machine, or a cluster."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from arena.builds.step import BuildError
from arena.config.tournament_keys import RunKeys
from arena.games.rules import Rules
from arena.runtime.spec import Hosting
from arena.sources.entrant import Entrant
from arena.workers.jobs import Job, JobReport, Setup, WorkerEvent

WARM_PROCESSES = 64
"""The bot processes that one machine keeps, unless its workers need more for two tables each."""


class Workers(Protocol):
    setup: Setup

    @property
    def numbers(self) -> Sequence[int]:
        """The numbers of the workers that there are now."""

    def send(self, number: int, jobs: Sequence[Job]) -> None:
        """The worker must be idle. It reports on the jobs in order, also on those that it drops."""

    def receive(self, seconds: float) -> tuple[int, WorkerEvent] | None:
        """Waits for the next event, and returns it with its worker's number."""

    def stop(self) -> None:
        """Lets the workers, all idle, begin to stop their bots in good order."""

    def last_reports(self) -> Iterator[JobReport]:
        """Yields, after `stop`, what the bots printed as they stopped."""

    def close(self) -> None:
        """Ends every worker and bot at once."""


class Backend(Protocol):
    sandboxed: bool

    def build(self, entrants: Sequence[Entrant]) -> Iterator[tuple[str, BuildError | None]]:
        """Makes bots ready, also for workers that are running. Yields each name with its error."""

    def start(self) -> Workers: ...


def setup_for(rules: Rules, keys: RunKeys, sandboxed: bool, workers_per_machine: int) -> Setup:
    warm = max(2 * rules.players, WARM_PROCESSES // max(2, workers_per_machine))
    return Setup(rules, Hosting.under(rules, keys.limits, sandboxed), warm)

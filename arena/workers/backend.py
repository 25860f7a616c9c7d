"""What a sitting needs from its workers, wherever they run."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from arena.workers.jobs import Job, JobReport

WARM_PROCESSES = 64
"""On one machine, unless its workers need more to seat two tables each."""


class Workers(Protocol):
    warm: int
    """The bot processes that every worker can keep."""

    @property
    def numbers(self) -> Sequence[int]:
        """Those of the workers that there are now."""

    def send(self, number: int, jobs: Sequence[Job]) -> None:
        """Only to an idle worker. It reports on the jobs in order, also on those that it drops."""

    def receive(self, seconds: float) -> tuple[int, JobReport | None] | None:
        """A worker's number with its report, or with None if it has died; None if time ran out."""

    def dismiss(self) -> None:
        """Lets the workers, all idle, begin to stop their bots in good order."""

    def last_reports(self) -> Iterator[JobReport]:
        """After `dismiss`: what the bots wrote as they stopped."""

    def close(self) -> None:
        """Ends every worker and bot at once."""


def warm_processes(players: int, workers: int) -> int:
    """For each of a machine's workers."""
    return max(2 * players, WARM_PROCESSES // max(2, workers))

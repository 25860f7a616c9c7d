"""The coordinator's side. It sees many workers, called lanes, that share a few processes."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from arena.model.errors import HarnessError
from arena.system.python_child import PythonChild
from arena.workers.jobs import Job, JobReport, ReadyBot, Setup, WorkerDeath, WorkerEvent
from arena.workers.processes import LocalWorkers

RECALL = "recall"
_FEWEST_LANES, _LANES_A_TURN = 256, 8
"""The worker chooses among the jobs of all the lanes, so it needs many to find a bot with room."""
_MOST_DEATHS = 3
_waiting_worker = partial(PythonChild, "arena.workers.waiting.worker")


@dataclass
class LaneReport(JobReport):
    lane: int = 0


class WaitingWorkers:
    """One process plays every table with a bot that waits, and ordinary workers play the rest."""

    def __init__(
        self, setup: Setup, bots: dict[str, ReadyBot], cores: Sequence[list[int]], owner: str
    ) -> None:
        self.setup = setup
        self._bots = bots
        turns = sum(it.spec.access.in_flight or 0 for it in bots.values())
        self.numbers = range(max(_FEWEST_LANES, _LANES_A_TURN * turns))
        # With two cores or more, a bot that computes beside one that waits has a core to itself.
        shares = [*(cores[:-1] or cores), cores[-1]]
        self._processes = LocalWorkers(setup, bots, shares, owner)
        *self._ordinary, self._waiting = self._processes.numbers
        self._jobs: dict[int, Sequence[Job]] = {}
        """For each busy lane, its jobs, of which only the first is played."""
        self._queued: deque[int] = deque()
        self._lanes: dict[int, int] = {}
        """The lane of each ordinary worker that is busy."""
        self._events: deque[tuple[int, WorkerEvent]] = deque()
        self._deaths = 0

    def send(self, number: int, jobs: Sequence[Job]) -> None:
        self._jobs[number] = jobs
        if self._waits(jobs[0]):
            self._processes.send_to(self._waiting, (number, jobs[0]), _waiting_worker)
        else:
            self._queued.append(number)
            self._feed()

    def _waits(self, job: Job) -> bool:
        present = (self._bots[it] for it in job.table if it in self._bots and it not in job.absent)
        return any(it.spec.access.in_flight for it in present)

    def _feed(self) -> None:
        for worker in (it for it in self._ordinary if it not in self._lanes and self._queued):
            lane = self._lanes[worker] = self._queued.popleft()
            self._processes.send(worker, [self._jobs[lane][0]])

    def receive(self, seconds: float) -> tuple[int, WorkerEvent] | None:
        if not self._events and (received := self._processes.receive(seconds)):
            worker, event = received
            if isinstance(event, LaneReport):
                self._deaths = 0
                self._hear(event.lane, event)
            elif worker == self._waiting and isinstance(event, WorkerDeath):
                self._lose_waiting_games(event)
            elif (lane := self._lanes.get(worker)) is not None:
                if isinstance(event, WorkerDeath) or event.job_over:
                    del self._lanes[worker]
                self._hear(lane, event)
                self._feed()
        return self._events.popleft() if self._events else None

    def _hear(self, lane: int, event: WorkerEvent) -> None:
        self._events.append((lane, event))
        if isinstance(event, WorkerDeath):
            del self._jobs[lane]
        elif event.job_over:  # The other jobs go back, as the bots or the budget may have changed.
            self._events += (
                (lane, JobReport(job_over=True)) for _ in range(len(self._jobs.pop(lane)) - 1)
            )

    def _lose_waiting_games(self, death: WorkerDeath) -> None:
        """They go on from their last moves, so only those with a bot at an address are void."""
        self._deaths += 1
        if self._deaths >= _MOST_DEATHS and not death.error:
            death = WorkerDeath(HarnessError(f"a worker died {_MOST_DEATHS} times in a row"))
        for lane, jobs in list(self._jobs.items()):
            if self._waits(jobs[0]):
                is_lost = death.error or jobs[0].dealer.remote
                self._hear(lane, death if is_lost else JobReport(job_over=True))

    def recall(self) -> None:
        while self._queued:
            self._hear(self._queued.popleft(), JobReport(job_over=True))
        if self._jobs:
            self._processes.send_to(self._waiting, RECALL, _waiting_worker)

    def stop(self) -> None:
        self._processes.stop()

    def last_reports(self) -> Iterator[JobReport]:
        return self._processes.last_reports()

    def close(self) -> None:
        self._processes.close()

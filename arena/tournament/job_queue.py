"""The games still to play, dealt out so that each worker's bots stay warm."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from math import ceil
from typing import Protocol

from arena.schedules.schedule import Block, Schedule
from arena.store.reader import Run
from arena.workers.backend import Workers
from arena.workers.jobs import Job

LONGEST_JOB = 256


class JobSource(Protocol):
    """What a sitting asks of a backlog."""

    def next_for(self, worker: int) -> Job | None: ...

    def more_for(self, worker: int) -> Job | None: ...

    def give_back(self, worker: int, jobs: Sequence[Job]) -> None: ...

    def release(self, worker: int) -> None: ...


class JobQueue:
    """A shift is one block in one rotation. A worker joins another's only when none is left."""

    def __init__(
        self, run: Run, passes: Iterable[range], workers: Workers, part: Schedule | None = None
    ) -> None:
        self._run = run
        self._workers = workers
        self._schedule = schedule = part or run.schedule()
        self._shifts = (
            self._shift(numbers, block, rotation)
            for numbers in passes
            for block in schedule.blocks(workers.warm)
            for rotation in range(schedule.players)
        )
        self._current: dict[int, Iterator[Job]] = {}
        self._returned: defaultdict[int, deque[Job]] = defaultdict(deque)
        self._abandoned: deque[Iterator[Job]] = deque()

    def _shift(self, numbers: range, block: Block, rotation: int) -> Iterator[Job]:
        pieces = ceil(len(self._workers.numbers) / self._schedule.games_per_deal) or 1
        for table in block.tables():
            played = self._run.played(table, rotation, numbers)
            missing = tuple(number for number in numbers if number not in played)
            size = max(1, min(LONGEST_JOB, ceil(len(missing) / pieces)))
            for at in range(0, len(missing), size):
                yield Job(table, rotation, missing[at : at + size], block.bots)

    def give_back(self, worker: int, jobs: Sequence[Job]) -> None:
        self._returned[worker].extendleft(reversed(jobs))

    def release(self, worker: int) -> None:
        """What a dead worker was to play comes before any new shift."""
        own = self._returned.pop(worker, ()), self._current.pop(worker, ())
        self._abandoned.append(chain(*own))

    def more_for(self, worker: int) -> Job | None:
        """Only from its own shift: another needs other processes, and may find a free worker."""
        if returned := self._returned[worker]:
            return returned.popleft()
        return next(self._current.get(worker, iter(())), None)

    def next_for(self, worker: int) -> Job | None:
        while not (job := self.more_for(worker)):
            shift = self._abandoned.popleft() if self._abandoned else next(self._shifts, None)
            if shift is None:
                return self._take_over()
            self._current[worker] = shift
        return job

    def _take_over(self) -> Job | None:
        waiting = (jobs.pop() for jobs in self._returned.values() if jobs)
        return next(chain(*self._current.values(), waiting), None)

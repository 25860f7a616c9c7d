"""The games still to play, dealt out so that each worker's bots stay warm."""

from collections.abc import Iterable, Iterator
from math import ceil

from arena.execution.jobs import Job
from arena.schedules.schedule import Block
from arena.store.reader import Run

LONGEST_JOB = 256


class Backlog:
    """A shift is one block in one rotation. A worker joins another's only when none is left."""

    def __init__(self, run: Run, passes: Iterable[range], workers: int, warm: int) -> None:
        self._run = run
        schedule = run.schedule()
        self._pieces = ceil(workers / schedule.games_per_deal)
        self._shifts = (
            self._shift(numbers, block, rotation)
            for numbers in passes
            for block in schedule.blocks(warm)
            for rotation in range(schedule.players)
        )
        self._current: dict[int, Iterator[Job]] = {}
        self._returned: dict[int, Job] = {}

    def _shift(self, numbers: range, block: Block, rotation: int) -> Iterator[Job]:
        company = block.bots
        for table in block.tables():
            played = self._run.played(table, rotation, numbers)
            missing = tuple(number for number in numbers if number not in played)
            size = max(1, min(LONGEST_JOB, ceil(len(missing) / self._pieces)))
            for at in range(0, len(missing), size):
                yield Job(table, rotation, missing[at : at + size], company)

    def give_back(self, worker: int, job: Job) -> None:
        self._returned[worker] = job

    def next_for(self, worker: int) -> Job | None:
        if worker in self._returned:
            return self._returned.pop(worker)
        if job := next(self._current.get(worker, iter(())), None):
            return job
        for shift in self._shifts:
            self._current[worker] = shift
            if job := next(shift, None):
                return job
        return next((job for shift in self._current.values() for job in shift), None)

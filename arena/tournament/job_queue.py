"""Cutting a policy's passes into jobs, and choosing the worker for each."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from math import ceil

from arena.model.results import Table
from arena.schedules.schedule import Block, Pass, is_playable
from arena.store.writer import RunWriter
from arena.tournament.policies.policy import Policy
from arena.workers.backend import Workers
from arena.workers.jobs import Job

LONGEST_JOB = 256
_JOINED_DISPATCHES = 8

_Part = tuple[Table, tuple[int, ...]]


@dataclass(eq=False)
class _Series:
    """The jobs of one block of a pass in one rotation, which the same bot processes can play."""

    source: Pass
    block: Block
    rotation: int
    later: Iterator[_Part]
    waiting: deque[_Part] = field(default_factory=deque)

    def has_jobs(self) -> bool:
        if not self.waiting:
            self.waiting.extend(islice(self.later, 1))
        return bool(self.waiting)

    def next_part(self, most: float) -> _Part:
        """Joins parts of one table up to this size, since batches run dry at the end of a job."""
        table, numbers = self.waiting.popleft()
        while self.has_jobs() and self.waiting[0][0] == table:
            if len(numbers) + len(self.waiting[0][1]) > most:
                break
            numbers += self.waiting.popleft()[1]
        return table, numbers


class JobQueue:
    """A worker stays with its series, so its bots stay warm. Any worker may take any job."""

    def __init__(self, run: RunWriter, policy: Policy, workers: Workers) -> None:
        self.skipped = 0
        """The games that need not be played, for lack of bots that are still in."""
        self._run = run
        self._policy = policy
        self._workers = workers
        self._seconds: dict[Pass, float] = {}
        """For each open pass, the time that workers have spent on it."""
        self._cut_short: set[Pass] = set()
        self._newest: Pass | None = None
        self._unbegun: Iterator[_Series] = iter(())
        """The rest of the newest pass."""
        self._begun: list[_Series] = []
        self._preferred: dict[int, _Series] = {}
        self._busy: dict[int, _Series] = {}

    def take(self, worker: int, games: float) -> list[Job]:
        """Returns jobs with about this many games. If there are none, no worker would get any."""
        jobs: list[Job] = []
        while not jobs and (series := self._series_for(worker)):
            self._preferred[worker] = series
            while games > 0 and series.has_jobs():
                # One game may be a long one, and joining those would leave other workers idle.
                part = series.next_part(_JOINED_DISPATCHES * (games - 1))
                if job := self._job(series, *part):
                    jobs.append(job)
                    games -= len(job.numbers)
                    self._busy[worker] = series
        return jobs

    def give_back(self, worker: int, unplayed: Sequence[Job], played: int) -> None:
        """Ends what the worker took. It keeps its claim to the series only while it lives.

        Idle workers share the rest. Less than was `played` would not be worth starting bots for.
        """
        series = self._busy.pop(worker)
        idle = max(1, len(self._workers.numbers) - len(self._busy))
        if series.source not in self._cut_short:
            for job in (it for it in unplayed[::-1] if it.numbers):
                pieces = max(1, min(idle, len(job.numbers) // max(1, played)))
                series.waiting.extendleft(_cut(job.table, job.numbers, pieces)[::-1])
            if series not in self._begun:
                self._begun.append(series)
        self._end_passes()

    def forget(self, worker: int) -> None:
        self._preferred.pop(worker, None)

    def charge(self, seconds: float) -> None:
        """Counts time that every busy worker has spent."""
        for worker, series in self._busy.items():
            self._policy.hear_time(series.source, seconds)
            self._seconds[series.source] += seconds
            if self._seconds[series.source] > series.source.seconds:
                self.cut_short(worker)

    def cut_short(self, worker: int) -> Pass:
        """Hands out no more of the pass that this worker is playing, and returns that pass."""
        source = self._busy[worker].source
        self._cut_short.add(source)
        self._begun = [series for series in self._begun if series.source is not source]
        if source is self._newest:
            self._newest, self._unbegun = None, iter(())
        return source

    def _series_for(self, worker: int) -> _Series | None:
        """Prefers its own, then one that nobody has, then a new one, and last another worker's."""
        if (own := self._preferred.get(worker)) in self._begun and own and own.has_jobs():
            return own
        self._begun = [series for series in self._begun if series.has_jobs()]
        claimed = set(self._preferred.values())
        unclaimed = (series for series in self._begun if series not in claimed)
        return next(unclaimed, None) or self._begin_series() or next(iter(self._begun), None)

    def _begin_series(self) -> _Series | None:
        while not (series := next(filter(_Series.has_jobs, self._unbegun), None)):
            self._newest = None
            self._end_passes()
            if not (new := self._policy.next_pass()):
                return None
            self._newest, self._unbegun, self._seconds[new] = new, self._series_of(new), 0.0
        self._begun.append(series)
        return series

    def _end_passes(self) -> None:
        active = [*self._busy.values(), *filter(_Series.has_jobs, self._begun)]
        still_open = {self._newest, *(series.source for series in active)}
        for ended in [it for it in self._seconds if it not in still_open]:
            del self._seconds[ended]
            self._policy.hear_end(ended, complete=ended not in self._cut_short)
            self._cut_short.discard(ended)

    def _series_of(self, source: Pass) -> Iterator[_Series]:
        for block in source.schedule.blocks(self._workers.setup.warm):
            for rotation in range(source.schedule.rotations):
                if source.only_rotation in (None, rotation):
                    yield _Series(source, block, rotation, self._parts(source, block, rotation))

    def _parts(self, source: Pass, block: Block, rotation: int) -> Iterator[_Part]:
        pieces = ceil(len(self._workers.numbers) / source.schedule.games_per_deal) or 1
        for table in block.tables():
            missing = self._run.missing(table, rotation, source.numbers)
            yield from _cut(table, missing, pieces)

    def _job(self, series: _Series, table: Table, numbers: tuple[int, ...]) -> Job | None:
        """Fills in how the bots stand now. Returns None if that leaves nothing to play."""
        run = self._run
        left_out = run.left_out_among(table, numbers)
        if not (numbers := tuple(it for it in numbers if it not in left_out)):
            return None
        absent = frozenset(name for name in table if run.bots[name].ban)
        seatless = frozenset(name for name in table if run.bots[name].is_seatless)
        if not is_playable(table, absent, seatless):
            self.skipped += len(numbers)
            return None
        job = Job(
            table,
            series.rotation,
            numbers,
            run.dealer(table),
            keep_warm=series.block.bots,
            absent=absent,
            unbatched=frozenset(name for name in table if run.bots[name].unbatched),
            own_clocks=run.own_clocks(table),
            voids=run.voids(table, series.rotation),
            seconds=series.source.seconds,
        )
        if moves := run.begun.moves:
            keys = {number: job.game_key(number) for number in numbers}
            job = replace(job, begun={at: moves[it][:] for at, it in keys.items() if it in moves})
        return job


def _cut(table: Table, numbers: Sequence[int], pieces: int) -> list[_Part]:
    size = max(1, min(LONGEST_JOB, ceil(len(numbers) / pieces)))
    return [(table, tuple(numbers[at : at + size])) for at in range(0, len(numbers), size)]

"""One stretch of play: jobs go out to the workers, and results come into the store."""

import math
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from time import monotonic

from arena.model.errors import HarnessError
from arena.model.listener import Listener
from arena.model.results import Slot
from arena.model.text import counted
from arena.store.records import Protection
from arena.store.writer import RunWriter
from arena.tournament.disqualification import Disqualifier
from arena.tournament.job_queue import JobQueue, JobSource
from arena.tournament.resume import closed_error
from arena.workers.backend import Workers
from arena.workers.jobs import ROUND_SECONDS, Job, JobReport, Void

MAX_VOIDS = 3


@dataclass
class _Round:
    """The jobs that one worker was sent together."""

    jobs: deque[Job]
    """What it has still to report."""
    began: float = field(default_factory=monotonic)
    played: int = 0
    dropped: list[Job] = field(default_factory=list)


class Coordinator:
    def __init__(
        self, run: RunWriter, workers: Workers, protection: Protection, listener: Listener
    ) -> None:
        self.played = 0
        self._run = run
        self._workers = workers
        self._protection = protection
        self._listener = listener
        self._disqualifier = Disqualifier(run)
        self._voids: Counter[Slot] = Counter()
        self._done = run.game_count
        self._total = run.schedule().game_count
        self._began: float | None = None
        self._rounds: dict[int, _Round] = {}
        self._job_sizes: dict[int, float] = {}
        """The games that would keep each worker busy for a round."""

    def play(self, passes: Iterable[range], deadline: float = math.inf) -> bool:
        """Returns whether all their games were played before the deadline."""
        queue = JobQueue(self._run, passes, self._workers)
        return all(monotonic() < deadline for _ in self.work_off(queue, deadline))

    def work_off(self, queue: JobSource, deadline: float = math.inf) -> Iterator[None]:
        """Plays for as long as it is iterated. It yields twice a second or more, and in time."""
        while True:
            numbers = self._workers.numbers
            for worker in numbers:
                if worker not in self._rounds:
                    self._dispatch(worker, queue)
            if numbers and not self._rounds:
                return
            self._listener.progress(self._done, self._total)
            yield
            if received := self._workers.receive(max(0.0, min(0.5, deadline - monotonic()))):
                self._receive(*received, queue)

    def wind_down(self, queue: JobSource) -> None:
        """Lets each busy worker end a game, so that even the slowest table gets on."""
        awaited = set(self._rounds)
        while awaited:
            if received := self._workers.receive(0.5):
                awaited.discard(received[0])
                self._receive(*received, queue)

    @contextmanager
    def ending(self) -> Iterator[None]:
        """The bots stop in good order while the caller goes on."""
        if self._began is not None:
            self._listener.progress(self._done, self._total)
        if self._rounds:
            self._workers.close()
        self._workers.dismiss()
        yield
        for report in self._workers.last_reports():
            self._run.add_output(report.output)

    def _dispatch(self, worker: int, queue: JobSource) -> bool:
        """Returns whether there was a game for it."""
        run, games = self._run, 0
        jobs: list[Job] = []
        while games < self._job_sizes.get(worker, 1):
            if not (job := queue.more_for(worker) if jobs else queue.next_for(worker)):
                break
            absent = frozenset(name for name in job.table if run.bots[name].ban)
            if len(job.table) - len(absent) < 2:
                self._done += len(job.numbers)
                continue
            unbatched = frozenset(name for name in job.table if run.bots[name].unbatched)
            voids = run.voids(job.table, job.rotation)
            jobs.append(replace(job, absent=absent, unbatched=unbatched, voids=voids))
            games += len(job.numbers)
        if jobs:
            if self._began is None:
                self._begin()
            self._rounds[worker] = _Round(deque(jobs))
            self._workers.send(worker, jobs)
        return bool(jobs)

    def _begin(self) -> None:
        if self._run.closed:
            raise closed_error(self._run)
        self._began = monotonic()
        self._run.begin_sitting(self._protection)
        self._run.commit()

    def _receive(self, worker: int, report: JobReport | None, queue: JobSource) -> None:
        if report and report.error:
            raise HarnessError(f"{report.error}. The same command resumes the run.")
        ongoing = self._rounds.get(worker)
        if report is None:
            self._on_worker_death(worker, queue)
        elif ongoing:
            self._store(report)
            ongoing.played += len(report.records)
            reported = {record.slot.number for record in report.records}
            job = ongoing.jobs.popleft()
            job = replace(job, numbers=tuple(it for it in job.numbers if it not in reported))
            if not report.job_over:
                ongoing.jobs.appendleft(job)
            elif job.numbers:
                ongoing.dropped.append(job)
            if not ongoing.jobs:
                del self._rounds[worker]
                queue.give_back(worker, ongoing.dropped)
                share = ROUND_SECONDS / max(monotonic() - ongoing.began, ROUND_SECONDS / 4)
                self._job_sizes[worker] = max(1, ongoing.played * share)

    def _on_worker_death(self, worker: int, queue: JobSource) -> None:
        self._job_sizes.pop(worker, None)
        if ongoing := self._rounds.pop(worker, None):
            first = ongoing.jobs[0]
            self._store(
                JobReport(void=Void(tuple(map(first.slot, first.numbers[:1])), "its worker died"))
            )
            queue.give_back(worker, [it for it in (*ongoing.dropped, *ongoing.jobs) if it.numbers])
        queue.release(worker)

    def _store(self, report: JobReport) -> None:
        if report == JobReport(job_over=True):
            return
        run = self._run
        run.add_games(report.records)
        run.add_output(report.output)
        for record in report.records:
            for name, ban in self._disqualifier.judge(record):
                if not run.bots[name].ban:
                    run.ban(name, ban)
                    self._listener.warn(f"{name} is disqualified: it {ban.reason}")
        assert self._began is not None
        run.update_sitting(monotonic() - self._began, report.starts)
        self.played += len(report.records)
        self._done += len(report.records)
        try:
            if report.void and report.void.slots:
                self._void(report.void)
        finally:
            run.commit()

    def _void(self, void: Void) -> None:
        run, first = self._run, void.slots[0]
        run.add_voids(void.slots, void.reason)
        games = counted(len(void.slots), "game")
        if name := void.batching_bot:
            run.put_bot(replace(run.bots[name], unbatched=True))
            self._listener.warn(f"{name} plays unbatched from now on; {games} void: {void.reason}")
            return
        self._voids.update(void.slots)
        table = " and ".join(first.table)
        if max(self._voids[slot] for slot in void.slots) >= MAX_VOIDS:
            raise HarnessError(
                f"a game of {table} was void {MAX_VOIDS} times, last because {void.reason}. "
                "The same command resumes the run."
            )
        self._listener.warn(f"{games} of {table} void, to be played again: {void.reason}")

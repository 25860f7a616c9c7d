"""One stretch of play: jobs go out to the workers, and results come into the store."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from time import monotonic

from arena.execution.jobs import Job, Report, Void
from arena.execution.local import LocalWorkers
from arena.model.errors import HarnessError
from arena.model.listener import Listener
from arena.model.results import Slot
from arena.model.text import counted
from arena.store.records import Protection
from arena.store.writer import RunWriter
from arena.tournament.admission import closed_error
from arena.tournament.backlog import Backlog
from arena.tournament.conduct import Conduct

MAX_VOIDS = 3


class Sitting:
    def __init__(
        self, run: RunWriter, workers: LocalWorkers, protection: Protection, listener: Listener
    ) -> None:
        self.played = 0
        self._run = run
        self._workers = workers
        self._protection = protection
        self._listener = listener
        self._conduct = Conduct(run)
        self._voids: Counter[Slot] = Counter()
        self._done = run.game_count
        self._total = run.schedule().game_count
        self._began: float | None = None
        self._jobs: dict[int, Job] = {}
        """What each busy worker has still to report."""

    def play(self, passes: Iterable[range], deadline: float = math.inf) -> bool:
        """Returns whether all their games were played before the deadline."""
        backlog = Backlog(self._run, passes, self._workers.count, self._workers.warm)
        while True:
            for worker in range(self._workers.count):
                if worker not in self._jobs:
                    self._employ(worker, backlog)
            if not self._jobs:
                return True
            self._listener.progress(self._done, self._total)
            if monotonic() >= deadline:
                return False
            if received := self._workers.receive(max(0.0, min(0.5, deadline - monotonic()))):
                self._receive(*received, backlog)

    def finish(self) -> None:
        if self._began is not None:
            self._listener.progress(self._done, self._total)
        if not self._jobs:
            for report in self._workers.finish():
                self._run.add_output(report.output)

    def _employ(self, worker: int, backlog: Backlog) -> None:
        run = self._run
        while job := backlog.next_for(worker):
            absent = frozenset(name for name in job.table if run.bots[name].ban)
            if len(job.table) - len(absent) < 2:
                self._done += len(job.numbers)
                continue
            if self._began is None:
                self._begin()
            self._jobs[worker] = replace(
                job,
                absent=absent,
                unbatched=frozenset(name for name in job.table if run.bots[name].unbatched),
                voids=run.voids(job.table, job.rotation),
            )
            self._workers.send(worker, self._jobs[worker])
            return

    def _begin(self) -> None:
        if self._run.closed:
            raise closed_error(self._run)
        self._began = monotonic()
        self._run.begin_sitting(self._protection)
        self._run.commit()

    def _receive(self, worker: int, report: Report | None, backlog: Backlog) -> None:
        if report and report.error:
            raise HarnessError(f"{report.error}. The same command resumes the run.")
        if (job := self._jobs.pop(worker, None)) is None:
            return
        if report is None:
            lost = tuple(map(job.slot, job.numbers[:1]))
            report = Report(void=Void(lost, "its worker died"), job_over=True)
        self._store(report)
        reported = {record.slot.number for record in report.records}
        job = replace(job, numbers=tuple(it for it in job.numbers if it not in reported))
        if not report.job_over:
            self._jobs[worker] = job
        elif job.numbers:
            backlog.give_back(worker, job)

    def _store(self, report: Report) -> None:
        run = self._run
        run.add_games(report.records)
        run.add_output(report.output)
        for record in report.records:
            for name, ban in self._conduct.judge(record):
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

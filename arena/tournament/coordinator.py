"""The one loop of every run: it asks a policy what to play, feeds workers, and stores results."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from time import monotonic

from arena.formats import format_of
from arena.model.errors import HarnessError
from arena.model.listener import Listener
from arena.model.results import Failure, GameRecord, Slot
from arena.results.warnings import NOTABLE_LAG_SECONDS
from arena.sandbox.interface import kind_of
from arena.store.records import UNREPORTED, Ban, Protection
from arena.store.writer import RunWriter
from arena.tournament.broken_deals import BreakageJudge, leave_out, take_back_all
from arena.tournament.disqualification import Disqualifier
from arena.tournament.job_queue import JobQueue
from arena.tournament.policies.policy import Policy
from arena.tournament.resume import closed_error
from arena.workers.backend import Workers
from arena.workers.jobs import DISPATCH_SECONDS, BrokenGame, Job, JobReport, WorkerDeath

MAX_VOIDS = 3
_POLL_SECONDS = 0.25


@dataclass
class _Dispatch:
    """The jobs that one worker was sent together."""

    jobs: deque[Job]
    """The jobs, or the rest of them, that the worker has still to report."""
    began: float
    played: int = 0
    unplayed: list[Job] = field(default_factory=list)


class Coordinator:
    def __init__(
        self,
        run: RunWriter,
        policy: Policy,
        workers: Workers,
        protection: Protection,
        listener: Listener,
        now: Callable[[], float] = monotonic,
    ) -> None:
        run.put_state(policy.state())
        self._run = run
        self._policy = policy
        self._workers = workers
        self._protection = protection
        self._listener = listener
        self._now = now
        self._queue = JobQueue(run, policy, workers)
        self._disqualifier = Disqualifier(run)
        self._voids: Counter[Slot] = Counter()
        self._failed_endings: set[str] = set()
        self._unavailable: set[str] = set()
        self._breakage_judge = BreakageJudge(run)
        self._total = format_of(run).schedule().game_count
        self._settled = run.game_count + len(run.left_out()) * run.definition.rotations
        """The games that are stored or left out."""
        self._unstored_seconds = self._lag_seconds = 0.0
        self._dispatches: dict[int, _Dispatch] = {}
        self._job_sizes: dict[int, float] = {}
        """For each worker, the games that would keep it busy for DISPATCH_SECONDS."""

    @property
    def is_busy(self) -> bool:
        return bool(self._dispatches)

    @property
    def plays_replaced_bots(self) -> bool:
        return any(self._is_outdated(job) for it in self._dispatches.values() for job in it.jobs)

    def play(self, until: Callable[[], bool] = lambda: False) -> None:
        """Calls `until` several times a second. That may add bots to the run and the backend."""
        policy, charged = self._policy, self._now()
        while True:
            numbers = self._workers.numbers
            for worker in numbers:
                if worker not in self._dispatches and not self._dispatch(worker):
                    break
            self._run.put_state(policy.state())
            self._run.commit()
            self._listener.progress(self._settled + self._queue.skipped, self._total)
            is_done = numbers and not self._dispatches and not policy.open_ended
            if is_done or (left := policy.deadline - self._now()) <= 0 or until():
                break
            received = self._workers.receive(min(left, _POLL_SECONDS))
            seconds, charged = self._now() - charged, self._now()
            self._queue.charge(seconds)
            self._unstored_seconds += seconds if self._dispatches else 0
            if received:
                self._receive(*received)
        self._run.put_state(policy.state())

    @contextmanager
    def ending(self) -> Iterator[None]:
        """Lets the bots stop in good order while the caller goes on."""
        if self._dispatches:
            self._workers.close()
        self._workers.stop()
        yield
        for report in self._workers.last_reports():
            self._run.add_output(report.output)

    def _dispatch(self, worker: int) -> bool:
        """Returns whether there was a game for the worker."""
        run = self._run
        if run.spent >= self._policy.budget:
            return False
        if not (jobs := self._queue.take(worker, self._job_sizes.get(worker, 1))):
            return False
        if run.state.closed:
            raise closed_error(run)
        run.begin_playing(self._protection, crowded=self._workers.setup.crowded)
        run.add_sandbox_kind(kind_of(self._workers.setup.hosting.sandbox))
        for job in jobs:
            # A bot at an address outlives any kill, so its deals are spent until they are reported.
            run.add_voids(_remote_slots(job, job.numbers), UNREPORTED)
        run.commit()
        self._dispatches[worker] = _Dispatch(deque(jobs), self._now())
        self._workers.send(worker, jobs)
        return True

    def _receive(self, worker: int, event: JobReport | WorkerDeath) -> None:
        try:
            if isinstance(event, WorkerDeath):
                self._on_worker_death(worker, event)
            else:
                self._on_report(worker, self._dispatches[worker], event)
        finally:
            self._run.commit()

    def _on_report(self, worker: int, dispatch: _Dispatch, report: JobReport) -> None:
        job = dispatch.jobs.popleft()
        self._run.add_output(report.output)
        self._run.add_playing_time(self._unstored_seconds, report.lag_seconds, report.starts)
        self._unstored_seconds = 0.0
        self._take_answers(job, report)
        reported = {record.slot.number for record in report.records}
        known = job.numbers if report.job_over else reported
        self._run.withdraw_voids(_remote_slots(job, known), UNREPORTED)
        if report.records:
            self._store(job, report.records)
            dispatch.played += len(report.records)
        for name, failure in () if self._is_outdated(job) else report.failed_batches.items():
            self._unbatch(name, failure)
        for name, failure in () if self._is_outdated(job) else report.failed_endings.items():
            self._tell_of_ending(name, failure)
        self._note_lag(report.lag_seconds)
        for game in () if self._is_outdated(job) else report.broken:
            self._leave_out(worker, game)
        job = replace(job, numbers=tuple(it for it in job.numbers if it not in reported))
        if report.job_over:
            dispatch.unplayed.append(job)
        else:
            dispatch.jobs.appendleft(job)
        if not dispatch.jobs:
            del self._dispatches[worker]
            self._queue.give_back(worker, dispatch.unplayed, dispatch.played)
            share = DISPATCH_SECONDS / max(self._now() - dispatch.began, DISPATCH_SECONDS / 4)
            self._job_sizes[worker] = max(1, dispatch.played * share)

    def _take_answers(self, job: Job, report: JobReport) -> None:
        run, was_within = self._run, self._run.spent < self._policy.budget
        run.begun.add(report.moves)
        if run.begun.moves:
            for slot in [it.slot for it in report.records] + [it.slot for it in report.broken]:
                run.begun.forget(job.game_key(slot.number))
        for name, usage in report.usage:
            run.add_usage(name, job.dealer.versions[name], usage)
        if was_within and run.spent >= self._policy.budget:
            self._workers.recall()
        for name in report.unavailable.keys() - self._unavailable:
            self._unavailable.add(name)
            self._listener.warn(
                f"{name} is unavailable ({report.unavailable[name]}). That costs it nothing, and "
                f"it is asked again for up to {run.definition.limits.outage_seconds:,} s"
            )

    def _on_worker_death(self, worker: int, death: WorkerDeath) -> None:
        self._job_sizes.pop(worker, None)
        self._queue.forget(worker)
        if dispatch := self._dispatches.pop(worker, None):
            job = dispatch.jobs[0]
            if death.error:
                self._fail(worker, str(death.error))
            elif job.numbers and not self._is_outdated(job):
                self._void(worker, job)
            self._queue.give_back(worker, [*dispatch.unplayed, *dispatch.jobs], dispatch.played)

    def _is_outdated(self, job: Job) -> bool:
        return job.dealer != self._run.dealer(job.table)

    def _store(self, job: Job, records: Sequence[GameRecord]) -> None:
        """Games that a bot ended after it was replaced are kept, but never count."""
        run, is_outdated = self._run, self._is_outdated(job)
        if not is_outdated and (left_out := run.left_out_among(job.table, job.numbers)):
            # Another worker has met the break in another rotation, while these were in play.
            run.add_games([it for it in records if it.slot.number in left_out], retired=True)
            records = [it for it in records if it.slot.number not in left_out]
        for name, ban in () if is_outdated else self._disqualifier.judge(records):
            self._ban(name, ban)
        run.add_games(records, retired=is_outdated)
        self._settled += len(records)
        self._policy.hear(job, records)

    def _ban(self, name: str, ban: Ban) -> None:
        self._run.ban(name, ban)
        self._workers.recall()
        self._listener.warn(f"{name} is disqualified: it {ban.reason}")

    def _leave_out(self, worker: int, game: BrokenGame) -> None:
        run = self._run
        stored = len(run.orders_of_deal(game.slot.table, game.slot.number))
        if not (deal := leave_out(run, game)):
            return
        self._settled += run.definition.rotations - stored
        ban, must_stop = self._breakage_judge.judge(deal)
        if must_stop:
            try:
                self._fail(worker, f"the rules break in most deals; the last was {deal.text()}")
            except HarnessError:
                take_back_all(run)
                raise
        self._listener.warn(f"a deal is left out, as the rules broke: {deal.text()}")
        if ban and deal.mover:
            self._ban(deal.mover, ban)

    def _keep_fault(self, name: str, failure: Failure) -> None:
        bot = self._run.bots[name]
        self._run.put_bot(
            replace(bot, other_faults=tuple(sorted({*bot.other_faults, failure.kind})))
        )

    def _tell_of_ending(self, name: str, failure: Failure) -> None:
        self._keep_fault(name, failure)
        if name not in self._failed_endings:
            self._failed_endings.add(name)
            self._listener.warn(
                f"{name} failed at the end of a game, in its game_over hook or the like, with a "
                f"{failure.kind}: {failure.reason}. That costs it no game, but it is started again "
                "each time. The hook has move_ms and reserve_ms; `arena logs` has the bot's output"
            )

    def _unbatch(self, name: str, failure: Failure) -> None:
        self._keep_fault(name, failure)
        if not (bot := self._run.bots[name]).unbatched:
            self._run.put_bot(replace(bot, unbatched=True))
            cause = f"{failure.kind} in a batch: {failure.reason}"
            self._listener.warn(f"{name} plays unbatched from now on, after a {cause}")

    def _note_lag(self, seconds: float) -> None:
        if self._lag_seconds <= NOTABLE_LAG_SECONDS < self._lag_seconds + seconds:
            self._listener.warn(
                "the machine is overloaded, or stood still: bots waited for a core. No bot is "
                "charged for that, but play is slower, and a bot that thinks by the clock is weaker"
            )
        self._lag_seconds += seconds

    def _void(self, worker: int, job: Job) -> None:
        slot = job.slot(job.numbers[0])
        if job.game_key(slot.number) not in self._run.begun.moves:  # Such a game goes on.
            self._run.add_voids([slot], "its worker died")
        self._voids[slot] += 1
        game = f"a game of {' and '.join(slot.table)}"
        if self._voids[slot] < MAX_VOIDS:
            self._listener.warn(f"{game} is void, and will be played again: its worker died")
        else:
            del self._voids[slot]
            self._fail(worker, f"{game} was void {MAX_VOIDS} times, as its worker died")

    def _fail(self, worker: int, cause: str) -> None:
        error = HarnessError(f"{cause}. The same command resumes the run.")
        self._policy.hear_failure(self._queue.cut_short(worker), error)


def _remote_slots(job: Job, numbers: Iterable[int]) -> list[Slot]:
    return list(map(job.slot, numbers)) if job.dealer.remote else []

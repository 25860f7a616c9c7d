"""Playing jobs."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from time import monotonic

from arena.games.rules import Rules
from arena.model.results import Failure, GameRecord
from arena.referee.game import RefereedGame
from arena.referee.match import LostBatchError, Match, SeatedGame
from arena.referee.player import BotError, StallError
from arena.runtime.bot import MAX_BATCH, HostedBot
from arena.workers.jobs import DISPATCH_SECONDS, Job, JobReport, Void
from arena.workers.pool import Pool

REPORT_SECONDS = 0.1


def play_jobs(rules: Rules, pool: Pool, jobs: Sequence[Job]) -> Iterator[JobReport]:
    """Drops the rest after trouble, which may put a bot out, and when they prove slow."""
    deadline, trouble = monotonic() + 3 * DISPATCH_SECONDS, False
    for at, job in enumerate(jobs):
        if at and (trouble or monotonic() > deadline):
            yield JobReport(job_over=True)
            continue
        for report in _play_job(rules, pool, job):
            trouble |= bool(report.void) or any(it.outcome.faults for it in report.records)
            yield report


def _play_job(rules: Rules, pool: Pool, job: Job) -> Iterator[JobReport]:
    """Yields results as games end. The last report has `job_over` set."""
    report, reported = JobReport(), monotonic()
    for result in _results(rules, pool, job):
        if isinstance(result, Void):
            report.void = result
        else:
            report.records.append(result)
        if monotonic() - reported > REPORT_SECONDS:
            yield pool.account(report)
            report, reported = JobReport(), monotonic()
    report.job_over = True
    yield pool.account(report)


def _results(rules: Rules, pool: Pool, job: Job) -> Iterator[GameRecord | Void]:
    waiting = deque(job.numbers)
    games = _games(rules, job, waiting)
    players: list[HostedBot | None] = [None] * len(job.table)
    failed: Collection[int] = ()
    try:
        unstarted = _borrow(pool, job, players)
    except StallError as stall:
        yield Void((job.slot(waiting[0]),), str(stall))
    else:
        if unstarted:
            games = iter([first := next(games)])
            for number, failure in unstarted.items():
                first.game.forfeit(first.seats[number], failure)
        match = Match(players, rules.clock, 1 if job.unbatched - job.absent else MAX_BATCH)
        failed = match.failed
        try:
            yield from match.play(games)
        except (LostBatchError, StallError) as error:
            culprit = job.table[error.player] if isinstance(error, LostBatchError) else None
            yield Void(tuple(it.game.slot for it in match.in_play), str(error), culprit)
            failed = range(len(players))
    for number, bot in enumerate(players):
        if bot and number in failed:
            pool.discard(bot)
        elif bot:
            pool.forget(bot, job.table, list(waiting))
            bot.rest()


def _borrow(pool: Pool, job: Job, players: list[HostedBot | None]) -> dict[int, Failure]:
    """Fills `players`, and returns the failures of those that could not start."""
    unstarted = {}
    for number, name in enumerate(job.table):
        if name not in job.absent:
            try:
                players[number] = pool.lend(name, job)
            except BotError as error:
                unstarted[number] = error.failure
    return unstarted


def _games(rules: Rules, job: Job, waiting: deque[int]) -> Iterator[SeatedGame]:
    deadline = monotonic() + job.seconds
    while waiting and monotonic() <= deadline:
        slot = job.slot(waiting.popleft())
        deal = job.dealer.deal(slot, job.voids.get(slot.number, 0))
        bots = job.dealer.seats(slot)
        absent = [seat for seat, name in enumerate(bots) if name in job.absent]
        game = RefereedGame(rules, slot, deal, bots, absent)
        yield SeatedGame(game, [bots.index(name) for name in job.table])

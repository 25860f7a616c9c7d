"""Playing jobs."""

from collections import deque
from collections.abc import Iterator, Sequence
from time import monotonic

from arena.games.rules import Rules
from arena.referee.batching import MAX_BATCH
from arena.referee.game import RefereedGame
from arena.referee.match import Match, SeatedGame
from arena.referee.player import BotError
from arena.runtime.bot import HostedBot
from arena.workers.jobs import DISPATCH_SECONDS, Job, JobReport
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
            trouble |= bool(report.failed_batches) or any(
                it.outcome.faults for it in report.records
            )
            yield report


def _play_job(rules: Rules, pool: Pool, job: Job) -> Iterator[JobReport]:
    """Yields results as games end. The last report has `job_over` set."""
    waiting = deque(job.numbers)
    games = _games(rules, job, waiting)
    # A bot has a player for each of its seats, so partners share no process.
    names = sorted(job.dealer.seats(job.slot(0)))
    players: list[HostedBot | None] = [None] * len(names)

    def start(number: int) -> HostedBot:
        if old := players[number]:
            players[number] = None
            pool.discard(old)
        bot = players[number] = pool.lend(names[number], job)
        return bot

    first, out = None, set(job.absent)
    for number in (at for at, name in enumerate(names) if name not in out):
        try:
            start(number)
        except BotError as error:
            games = iter([first := first or next(games)])
            first.game.forfeit(first.seats[number], error.failure)
            out.add(names[number])
    match = Match(players, rules.clock, 1 if job.unbatched - job.absent else MAX_BATCH, start)
    report, reported = JobReport(), monotonic()
    for record in match.play(games):
        report.records.append(record)
        if monotonic() - reported > REPORT_SECONDS:
            yield pool.account(report)
            report, reported = JobReport(), monotonic()
    for number, bot in enumerate(players):
        if bot and number in match.failed:
            pool.discard(bot)
        elif bot:
            pool.forget(bot, job, list(waiting))
            bot.rest()
    report.failed_batches = {names[it]: why for it, why in match.failed_batches.items()}
    report.job_over = True
    yield pool.account(report)


def _games(rules: Rules, job: Job, waiting: deque[int]) -> Iterator[SeatedGame]:
    deadline = monotonic() + job.seconds
    while waiting and monotonic() <= deadline:
        slot = job.slot(waiting.popleft())
        deal = job.dealer.deal(slot, job.voids.get(slot.number, 0))
        bots = job.dealer.seats(slot)
        absent = [seat for seat, name in enumerate(bots) if name in job.absent]
        game = RefereedGame(rules, slot, deal, bots, absent, job.own_clocks)
        game.play_opening(job.dealer.opening(slot, deal, rules.openings))
        yield SeatedGame(game, sorted(range(len(bots)), key=bots.__getitem__))

"""Playing jobs."""

from collections import deque
from collections.abc import Iterator, Sequence
from time import monotonic

from arena.games.guards.errors import GameError
from arena.games.rules import Rules
from arena.referee.batching import MAX_BATCH
from arena.referee.game import RefereedGame, opened_game
from arena.referee.match import Match, SeatedGame
from arena.referee.player import BotError
from arena.runtime.bot import HostedBot
from arena.workers.jobs import DISPATCH_SECONDS, BrokenGame, Job, JobReport
from arena.workers.pool import Pool

REPORT_SECONDS = 0.1


def play_jobs(rules: Rules, pool: Pool, jobs: Sequence[Job]) -> Iterator[JobReport]:
    """Drops the rest after trouble, which may put a bot out, and when they prove slow."""
    deadline, trouble = monotonic() + 3 * DISPATCH_SECONDS, False
    for at, job in enumerate(jobs):
        if at and (trouble or monotonic() > deadline):
            yield JobReport(job_over=True)
            continue
        for report in _play_job(rules, pool, job) if job.numbers else [_try_to_start(pool, job)]:
            trouble |= bool(report.failed_batches or report.broken)
            trouble |= any(it.outcome.faults for it in report.records)
            yield report


def _try_to_start(pool: Pool, job: Job) -> JobReport:
    try:
        pool.lend(job.table[0], job).rest()
    except BotError:
        return pool.account(JobReport(job_over=True))
    return pool.account(JobReport(job_over=True, has_started=True))


def _play_job(rules: Rules, pool: Pool, job: Job) -> Iterator[JobReport]:
    """Yields results as games end. The last report has `job_over` set."""
    waiting = deque(job.numbers)
    broken: list[BrokenGame] = []
    games = _games(rules, job, waiting, broken)
    # A bot has a player for each of its seats, so partners share no process.
    names = sorted(job.dealer.seats(job.slot(0)))
    players: list[HostedBot | None] = [None] * len(names)

    def start(number: int) -> HostedBot:
        if old := players[number]:
            players[number] = None
            pool.discard(old)
        bot = players[number] = pool.lend(names[number], job)
        return bot

    def on_break(game: RefereedGame, error: GameError) -> None:
        game.abandon()
        broken.append(BrokenGame(game.slot, str(error), game.last_chooser))

    first, out = None, set(job.absent)
    for number in (at for at, name in enumerate(names) if name not in out):
        try:
            start(number)
        except BotError as error:
            if not (first := first or next(games, None)):
                break
            games = iter([first])
            first.game.forfeit(first.seats[number], error.failure)
            out.add(names[number])
    max_batch = 1 if job.unbatched - job.absent else MAX_BATCH
    match = Match(players, rules.clock, max_batch, start, on_break)
    report, reported = JobReport(), monotonic()
    for record in match.play(games):
        report.records.append(record)
        if monotonic() - reported > REPORT_SECONDS:
            yield pool.account(report)
            report, reported = JobReport(), monotonic()
    for number, bot in enumerate(players):
        # No bot is told of the end of a broken game, so each might carry it into its next.
        if bot and (number in match.failed or match.has_abandoned):
            pool.discard(bot)
        elif bot:
            pool.forget(bot, job, list(waiting))
            bot.rest()
    report.failed_batches = {names[it]: why for it, why in match.failed_batches.items()}
    report.failed_endings = {names[it]: why for it, why in match.failed_endings.items()}
    report.broken = broken
    report.job_over = True
    yield pool.account(report)


def _games(
    rules: Rules, job: Job, waiting: deque[int], broken: list[BrokenGame]
) -> Iterator[SeatedGame]:
    """Stops at a game that breaks before any bot has a turn, and adds it to `broken`."""
    deadline = monotonic() + job.seconds
    while waiting and not broken and monotonic() <= deadline:
        slot = job.slot(waiting.popleft())
        deal = job.dealer.deal(slot, job.voids.get(slot.number, 0))
        bots = job.dealer.seats(slot)
        absent = [seat for seat, name in enumerate(bots) if name in job.absent]
        try:
            game = opened_game(rules, job.dealer, slot, deal, absent, job.own_clocks)
        except GameError as error:
            broken.append(BrokenGame(slot, str(error), None))
            return
        yield SeatedGame(game, sorted(range(len(bots)), key=bots.__getitem__))

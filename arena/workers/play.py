"""Playing jobs."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from time import monotonic
from typing import Any

from arena.games.guards.errors import GameError
from arena.games.rules import Rules
from arena.model.errors import HarnessError
from arena.referee.batching import MAX_BATCH
from arena.referee.game import RefereedGame, opened_game
from arena.referee.journal import JournalledGame
from arena.referee.match import Match, SeatedGame
from arena.referee.outage import UnavailableError
from arena.referee.player import BotError
from arena.workers.answers import Answers, Tell
from arena.workers.jobs import DISPATCH_SECONDS, BrokenGame, Job, JobReport
from arena.workers.pool import Lender, Seat

REPORT_SECONDS = 0.1
_SLOW_SECONDS = 3 * DISPATCH_SECONDS


def play_jobs(
    rules: Rules, pool: Lender[Any], jobs: Sequence[Job], tell: Tell | None = None
) -> Iterator[JobReport]:
    """Drops the rest after trouble, which may put a bot out, or when they prove slow or costly."""
    deadline, trouble = monotonic() + _SLOW_SECONDS, False
    for at, job in enumerate(jobs):
        if at and (trouble or monotonic() > deadline):
            yield JobReport(job_over=True)
            continue
        is_paid = pool.may_cost_money(job.table)
        playing = _play_job(rules, pool, job, tell if is_paid else None)
        for report in playing if job.numbers else [_try_to_start(pool, job)]:
            trouble |= report.has_cost or bool(report.failed_batches or report.broken)
            trouble |= any(it.outcome.faults for it in report.records)
            yield report


def _try_to_start(pool: Lender[Any], job: Job) -> JobReport:
    try:
        pool.lend(job.table[0], job).rest()
    except BotError:
        return pool.account(JobReport(job_over=True))
    return pool.account(JobReport(job_over=True, has_started=True))


def _play_job(rules: Rules, pool: Lender[Seat], job: Job, tell: Tell | None) -> Iterator[JobReport]:
    """Yields results as games end. The last report has `job_over` set."""
    waiting = deque(job.numbers)
    broken: list[BrokenGame] = []
    # A bot has a player for each of its seats, so partners share no process.
    names = sorted(job.dealer.seats(job.slot(0)))
    players: list[Seat | None] = [None] * len(names)
    answers = Answers(names, tell)

    def is_single() -> bool:
        return any(it.batching.games == 1 for it in players if it)

    games = _games(rules, job, waiting, broken, answers, is_single, is_journalled=bool(tell))

    def start(number: int) -> Seat:
        if old := players[number]:
            players[number] = None
            pool.discard(old)
        bot = players[number] = pool.lend(names[number], job)
        return bot

    def on_break(game: RefereedGame, error: GameError) -> None:
        game.abandon()
        broken.append(BrokenGame(game.slot, str(error), game.last_chooser))

    def on_response() -> None:
        if tell or match.usage:
            answers.take(match, report)

    # A bot can forfeit a game that has begun only in its turn, so then it is started for that.
    first, out = None, set(names if job.begun else job.absent)
    for number in (at for at, name in enumerate(names) if name not in out):
        try:
            start(number)
        except BotError as error:
            if not (first := first or next(games, None)):
                break
            games = iter([first])
            first.game.forfeit(first.seats[number], error.failure)
            out.add(names[number])
    max_batch = 1 if job.unbatched - job.absent or job.begun else MAX_BATCH
    match = Match(players, rules.clock, max_batch, start, on_break, on_response)
    report, reported = JobReport(), monotonic()
    try:
        for record in match.play(games):
            report.records.append(record)
            if (tell and answers.are_dear) or monotonic() - reported > REPORT_SECONDS:
                yield pool.account(report)
                report, reported = JobReport(), monotonic()
    except UnavailableError as error:
        raise HarnessError(f"{names[error.player]} {error}, and is not blamed") from None
    for number, bot in enumerate(players):
        # No bot is told of the end of a broken game, so each might carry it into its next.
        if bot and (number in match.failed or match.has_abandoned):
            pool.discard(bot)
        elif bot:
            pool.forget(bot, job, list(waiting))
            bot.rest()
    report.failed_batches = {names[it]: why for it, why in match.failed_batches.items()}
    report.failed_endings = {names[it]: why for it, why in match.failed_endings.items()}
    report.broken, report.has_cost = broken, answers.has_cost
    report.job_over = True
    yield pool.account(report)


def _games(
    rules: Rules,
    job: Job,
    waiting: deque[int],
    broken: list[BrokenGame],
    answers: Answers,
    is_single: Callable[[], bool],
    *,
    is_journalled: bool,
) -> Iterator[SeatedGame]:
    """Stops at a game that breaks before any bot has a turn, and adds it to `broken`.

    It also stops once a bot has reported a cost, so that the coordinator can mind its budget.
    And it leaves the rest of a slow job for idle workers to share, unless a batch would run dry.
    """
    began = monotonic()
    while waiting and not (broken or answers.has_cost):
        if (seconds := monotonic() - began) > job.seconds or (
            seconds > _SLOW_SECONDS and is_single()
        ):
            return
        slot = job.slot(waiting.popleft())
        deal, begun = job.deal(slot.number), job.begun.get(slot.number, ())
        # A bot at an address never gets a deal back that it may have seen.
        kind = JournalledGame if begun or (is_journalled and not job.dealer.remote) else None
        bots = job.dealer.seats(slot)
        absent = [seat for seat, name in enumerate(bots) if name in job.absent]
        try:
            game = opened_game(rules, job.dealer, slot, deal, absent, job.own_clocks, kind)
            if isinstance(game, JournalledGame):
                game.go_on_from(begun)
                answers.follow(job.game_key(slot.number), game)
        except GameError as error:
            broken.append(BrokenGame(slot, str(error), None))
            return
        yield SeatedGame(game, sorted(range(len(bots)), key=bots.__getitem__))

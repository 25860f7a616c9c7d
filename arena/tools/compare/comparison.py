"""Is the new bot better than the old? A tournament of one table that stops when it can tell."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil
from pathlib import Path
from statistics import fmean

from arena.model.errors import ArenaError, InputError
from arena.model.listener import Listener
from arena.model.text import counted
from arena.results.ranking import Ranking
from arena.schedules.seating import orders_round_a_table
from arena.stats.sequential import Finding, Question, SequentialTest
from arena.stats.shares import points
from arena.store.rows import GameSummary
from arena.store.writer import RunWriter
from arena.system.workspace import temporary_workspace
from arena.tools.compare.setup import NEW, OLD, CompareSetup, tournament_for
from arena.tournament.play import play_tournament

SHORTEST_PASS = 10
"""Enough games to disqualify a bot that always faults, before its forfeits could give a verdict."""
_PASS_SHARE = 0.05
"""Of the deals so far. Workers wait for each other after a pass, and its end may be wasted."""


@dataclass(frozen=True)
class Comparison:
    new: str
    old: str
    """Both as typed."""
    question: Question
    finding: Finding
    share: float
    """Of the games in which the new bot finished ahead of the old, with a tie as half."""
    low: float
    high: float
    deals: int
    """Those that the verdict rests on. The last pass may have played a few more."""
    ranking: Ranking


class DisqualifiedError(ArenaError):
    """There is no verdict: beating a broken bot shows nothing."""

    def __init__(self, ranking: Ranking) -> None:
        bans = [f"{it.bot} {it.ban.reason}" for it in ranking.standings if it.ban]
        super().__init__(f"no verdict, since {'; and '.join(bans)}")
        self.ranking = ranking


def compare(
    setup: CompareSetup, question: Question, max_deals: int, out: Path | None, listener: Listener
) -> Comparison:
    """Raises DisqualifiedError."""
    with temporary_workspace("compare") as scratch:
        settings = tournament_for(setup, scratch, listener)
        players = settings.rules.players
        # Who follows whom matters, so only a whole cycle of orders round the table is fair.
        cycle = len(orders_round_a_table(players))
        if max_deals < cycle:
            raise InputError(
                f"{players} seats need at least {counted(cycle, 'deal')}", about="max_deals"
            )
        settings = replace(settings, deals=max_deals - max_deals % cycle)
        listener.note(
            f"{settings.rules.game.title} at {players} seats: {setup.new} ({NEW}) against "
            f"{setup.old} ({OLD}), on at most {counted(settings.deals, 'deal')}"
        )
        test = SequentialTest(question)
        ranking = play_tournament(
            settings,
            out or scratch / "run",
            listener,
            fresh=True,
            steer=lambda run: _steer(run, test, cycle),
        )
    if any(it.ban for it in ranking.standings):
        raise DisqualifiedError(ranking)
    effect = (test.share, *test.interval())
    return Comparison(setup.new, setup.old, question, test.finding, *effect, test.deals, ranking)


def passes_up_to(deals: int, cycle: int) -> Iterator[range]:
    """Whole cycles of deal numbers, the same at any concurrency."""
    done = 0
    while done < deals:
        size = cycle * ceil(max(SHORTEST_PASS, _PASS_SHARE * done) / cycle)
        yield range(done, done := min(deals, done + size))


def _steer(run: RunWriter, test: SequentialTest, cycle: int) -> Iterator[range]:
    """Yields a pass, and once it is played gives its deals to the test in schedule order."""
    for numbers in passes_up_to(run.definition.deals, cycle):
        if not run.banned:
            yield numbers
        if run.banned:
            return
        deals = groupby(run.results(numbers.start), lambda it: it.number)
        shares = [fmean(map(_won_by_new, games)) for _, games in deals]
        for at in range(0, len(shares), cycle):
            test.add(shares[at : at + cycle])
            if test.finding is not Finding.UNDECIDED:
                run.extend_to(numbers.stop)  # so that the run is stored as finished
                return


def _won_by_new(game: GameSummary) -> float:
    return points(game.places[game.bots.index(NEW)], game.places[game.bots.index(OLD)])

"""Is the new bot better than the old? A tournament of one table that stops when it can tell."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from arena.model.errors import ArenaError, InputError
from arena.model.listener import Listener, WarningRecorder
from arena.model.text import counted
from arena.results.ranking import Ranking
from arena.schedules.seating import orders_round_a_table
from arena.stats.sequential import Finding, Question, SequentialTest
from arena.system.workspace import temporary_workspace
from arena.tools.compare.setup import NEW, OLD, CompareSetup, tournament_for
from arena.tournament.play import play_tournament
from arena.tournament.policies.sequential import Sequential


@dataclass(frozen=True)
class Comparison:
    new: str
    old: str
    """The two bots are named as the user typed them."""
    question: Question
    finding: Finding
    share: float
    """The share of games in which the new bot finished ahead of the old, with a tie as half."""
    low: float
    high: float
    deals: int
    """The deals that the verdict rests on. The last pass may have played a few more."""
    ranking: Ranking
    warnings: list[str]
    """The ways in which the two sides may not be what the user meant."""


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
        recorder = WarningRecorder(listener)
        settings = tournament_for(setup, scratch, recorder)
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
        policy = partial(Sequential, test=test, new=NEW, old=OLD)
        folder = out or scratch / "run"
        ranking = play_tournament(settings, folder, listener, policy, fresh=True, announce=False)
    if any(it.ban for it in ranking.standings):
        raise DisqualifiedError(ranking)
    effect = (test.share, *test.interval())
    return Comparison(
        setup.new,
        setup.old,
        question,
        test.finding,
        *effect,
        test.deals,
        ranking,
        recorder.warnings,
    )

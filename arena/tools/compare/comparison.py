"""Is the new bot better than the old? A tournament of one table that stops when it can tell."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean, pstdev
from typing import NamedTuple

from arena.games.random_play import random_games
from arena.games.rules import Rules
from arena.model.errors import ArenaError, HarnessError, InputError, SettingError
from arena.model.listener import Listener, WarningRecorder
from arena.model.text import counted
from arena.results.duel import SHORTEST_PASS, Duel
from arena.results.ranking import Ranking
from arena.schedules.seating import orders_round_a_table
from arena.stats.sequential import Finding, Question
from arena.store.deals import Deal
from arena.store.reader import read_run
from arena.system.workspace import temporary_workspace
from arena.tools.compare.setup import NEW, OLD, CompareSetup, tournament_for
from arena.tournament.play import play_tournament
from arena.tournament.policies.sequential import Sequential

_CLEAR_ERRORS = 2.5


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Comparison:
    new: str
    old: str
    """The two bots are named as the user typed them."""
    question: Question
    finding: Finding
    share: Estimate
    """The share of games in which the new bot finished ahead of the old, with a tie as half."""
    lead: Estimate | None
    """Where scores decide, the new bot's mean score less the old one's."""
    score_margin: float | None
    deals: int
    """The deals that the verdict rests on. The last pass may have played a few more."""
    lost_deals: list[Deal]
    """Those that the new bot lost from every seat, the worst first."""
    run: Path | None
    ranking: Ranking
    warnings: list[str]
    """The reasons to doubt the verdict, or that the two sides are what the user meant."""


class DisqualifiedError(ArenaError):
    """There is no verdict: beating a broken bot shows nothing."""

    def __init__(self, ranking: Ranking) -> None:
        bans = [f"{it.bot} {it.ban.reason}" for it in ranking.standings if it.ban]
        super().__init__(f"no verdict, since {'; and '.join(bans)}")
        self.ranking = ranking


def compare(
    setup: CompareSetup,
    question: Question,
    margin: float | None,
    max_deals: int,
    out: Path | None,
    listener: Listener,
) -> Comparison:
    """`margin` is a share or a score, as the objective is. Raises DisqualifiedError."""
    with temporary_workspace("compare") as scratch:
        recorder = WarningRecorder(listener)
        settings = tournament_for(setup, scratch, recorder)
        players, score_margin = settings.rules.table_size, None
        if settings.ranked_by == "score":
            score_margin = _usual_score_margin(settings.rules) if margin is None else margin
            if not 0 < score_margin < math.inf:
                raise SettingError("margin", f"must be a score above 0; got {score_margin:g}")
        elif margin is not None:
            question = replace(question, margin=margin)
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
        judge = partial(Duel, sides=(NEW, OLD), question=question, score_margin=score_margin)
        policy, folder = partial(Sequential, duel=judge), out or scratch / "run"
        ranking = play_tournament(settings, folder, listener, policy, fresh=True, announce=False)
        if any(it.ban for it in ranking.standings):
            raise DisqualifiedError(ranking)
        with read_run(folder) as run:
            duel = judge(run).advance()
    if not duel.by_place.deals:
        raise HarnessError("no verdict, since the rules broke in every deal")
    share, lead = Estimate(duel.by_place.share, *duel.by_place.interval()), None
    if score_margin is not None:
        scaled = (duel.deciding.share, *duel.deciding.interval())
        lead = Estimate(*((2 * it - 1) * duel.widest_lead for it in scaled))
    warnings = [*recorder.warnings, *_warnings_about_the_sides(ranking)]
    return Comparison(
        new=setup.new,
        old=setup.old,
        question=question,
        finding=duel.finding,
        share=share,
        lead=lead,
        score_margin=score_margin,
        deals=duel.by_place.deals,
        lost_deals=duel.lost_deals(),
        run=out,
        ranking=ranking,
        warnings=warnings if lead else [*warnings, *_doubt_from_scores(duel)],
    )


def _usual_score_margin(rules: Rules) -> float:
    """It is a tenth of a lead's spread in random play, as a share of 0.05 is of a coin's."""
    rival = rules.team_of.index(1)
    leads = [game.scores[0] - game.scores[rival] for game in random_games(rules)]
    return float(f"{math.sqrt(fmean(lead**2 for lead in leads)) / 10 or 0.1:.2g}")


def _warnings_about_the_sides(ranking: Ranking) -> Iterator[str]:
    for warning in ranking.warnings:
        if warning.kind != "scores" and (not warning.bots or {NEW, OLD} & {*warning.bots}):
            yield warning.text()


def _doubt_from_scores(duel: Duel) -> Iterator[str]:
    """The test stops long before the scores could be sure, so a weak lead is reason enough."""
    leads, share = duel.score_leads(), duel.by_place.share
    lead, error = fmean(leads), pstdev(leads) / math.sqrt(len(leads))
    is_contrary = abs(lead) > _CLEAR_ERRORS * error and lead * (share - 0.5) <= 0
    is_weak = duel.finding is Finding.BETTER and lead < error
    if is_weak or (is_contrary and len(leads) >= SHORTEST_PASS):
        yield (
            f"the scores do not bear out the places: {NEW}'s mean lead is {lead:.3g}, with a "
            f"standard error of {error:.2g}. If the size of a win matters, "
            "make score the objective."
        )

"""Is the new bot better than the old? A tournament that stops when it can tell."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean, pstdev

from arena.games.random_play import random_games
from arena.games.rules import Rules
from arena.model.errors import ArenaError, HarnessError, InputError, SettingError
from arena.model.listener import Listener, WarningRecorder
from arena.model.text import counted
from arena.results.duel import SHORTEST_PASS, Duel, Estimate
from arena.results.ranking import Ranking
from arena.schedules.seating import orders_round_a_table
from arena.stats.sequential import Finding, Question
from arena.store.deals import Deal
from arena.store.reader import read_run
from arena.store.run_file import move_store
from arena.system.cache import private_folder
from arena.system.folders import empty_folder
from arena.system.workspace import temporary_workspace
from arena.tools.compare.faults import NewFault, new_fault
from arena.tools.compare.setup import NEW, OLD, CompareSetup, paired, tournament_for
from arena.tournament.play import play_tournament
from arena.tournament.policies.sequential import Sequential
from arena.tournament.settings import Settings

_CLEAR_ERRORS = 2.5


@dataclass(frozen=True)
class Comparison:
    new: str
    old: str
    """The two bots are named as the user typed them."""
    question: Question
    finding: Finding
    new_fault: NewFault | None
    """It makes the new bot worse, whatever its share. It is looked for only with `no_worse`."""
    share: Estimate | None
    """It is None if such a fault put the new bot out before any deal was judged."""
    lead: Estimate | None
    """Where scores decide, the new bot's mean score less the old one's."""
    score_margin: float | None
    deals: int
    """The deals that the verdict rests on. The last pass may have played a few more."""
    lost_deals: list[Deal]
    """Those in which the new bot did worse, the worst first."""
    run: Path | None
    """Where the games are kept."""
    ranking: Ranking
    warnings: list[str]
    """The reasons to doubt the verdict, or that the two sides are what the user meant."""

    @property
    def is_paired(self) -> bool:
        """Whether the two sides played apart, against the same rivals."""
        return len(self.ranking.standings) > 2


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
        names = setup.new, setup.old
        result = compare_in(settings, question, margin, max_deals, out, listener, names)
    return replace(result, warnings=[*recorder.warnings, *result.warnings])


def compare_in(
    settings: Settings,
    question: Question,
    margin: float | None,
    max_deals: int,
    out: Path | None,
    listener: Listener,
    names: tuple[str, str] = (NEW, OLD),
) -> Comparison:
    """Takes settings with the two sides, and above two seats a bot for every seat but one."""
    score_margin = None
    if settings.ranked_by == "score":
        score_margin = _usual_score_margin(settings.rules) if margin is None else margin
        if not 0 < score_margin < math.inf:
            raise SettingError("margin", f"must be a score above 0; got {score_margin:g}")
    elif margin is not None:
        question = replace(question, margin=margin)
    players = settings.rules.table_size
    settings = replace(paired(settings), deals=_whole_cycles(max_deals, players))
    listener.note(
        f"{settings.rules.game.title} at {players} seats: {names[0]} ({NEW}) against "
        f"{names[1]} ({OLD}), on at most {counted(settings.deals, 'deal')}"
        + " for each seat"
        * settings.single_deals
    )
    judge = partial(Duel, sides=(NEW, OLD), question=question, score_margin=score_margin)
    with temporary_workspace("compare") as scratch:
        policy, folder = partial(Sequential, duel=judge), out or scratch / "run"
        ranking = play_tournament(settings, folder, listener, policy, fresh=True, announce=False)
        banned = {it.bot for it in ranking.standings if it.ban}
        with read_run(folder) as run:
            duel = judge(run).advance()
            fault = new_fault(run) if question.no_worse and banned <= {NEW} else None
        if fault and not out:  # The fault must be there to replay.
            move_store(folder, out := _place_for_the_last_run())
    if banned and not fault:
        raise DisqualifiedError(ranking)
    if not (duel.by_place.deals or fault):
        raise HarnessError("no verdict, since the rules broke in every deal")
    is_judged, warnings = duel.by_place.deals > 0, list(_warnings_about_the_sides(ranking))
    if is_judged and score_margin is None:
        warnings += _doubt_from_scores(duel)
    return Comparison(
        *names,
        question=question,
        finding=Finding.WORSE if fault else duel.finding,
        new_fault=fault,
        share=duel.share() if is_judged else None,
        lead=duel.lead() if is_judged and score_margin else None,
        score_margin=score_margin,
        deals=duel.by_place.deals,
        lost_deals=duel.lost_deals(),
        run=out,
        ranking=ranking,
        warnings=warnings,
    )


def _whole_cycles(deals: int, players: int) -> int:
    """Who follows whom matters, so only a whole cycle of orders round the table is fair."""
    cycle = len(orders_round_a_table(players))
    if deals < cycle:
        cause = f"{players} seats need at least {counted(cycle, 'deal')}"
        raise InputError(cause, about="max_deals")
    return deals - deals % cycle


def _place_for_the_last_run() -> Path:
    folder = private_folder("comparisons") / "last"
    empty_folder(folder)
    return folder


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

"""A comparison of two bots, as text or as JSON."""

import json
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from arena.model.text import counted
from arena.reports.notes import adjustments
from arena.reports.numbers import elo_text, rounded
from arena.reports.ranking import quoted, summary, trouble
from arena.results.duel import Estimate
from arena.results.ranking import Ranking
from arena.schedules.seating import deal_id, record_id
from arena.stats.sequential import Finding
from arena.stats.shares import ShareInterval, elo
from arena.store.deals import Deal
from arena.tools.compare.comparison import Comparison
from arena.tools.compare.faults import NewFault
from arena.tools.compare.setup import NEW, OLD

_LOST_SHOWN = 5


def comparison_json(comparison: Comparison) -> str:
    ranking, share, fault = comparison.ranking, comparison.share, comparison.new_fault
    elos = [elo(it) for it in share] if share else None
    data = {
        "verdict": comparison.finding,
        "new": comparison.new,
        "old": comparison.old,
        "objective": ranking.objective,
        **_keyed(("share", "low", "high"), share),
        **_keyed(("lead", "lead_low", "lead_high"), comparison.lead),
        **_keyed(("elo", "elo_low", "elo_high"), elos),
        **asdict(comparison.question),
        "margin": comparison.score_margin or comparison.question.margin,
        "game": ranking.game,
        "players": ranking.players,
        "deals": comparison.deals,
        "games": ranking.games,
        "distinct_games": ranking.distinct_games,
        "faults": dict(sorted((it.bot, it.score.faults) for it in ranking.standings)),
        "new_fault": fault and fault._asdict() | {"run": str(comparison.run)},
        "lost_deals": [
            {"deal": deal_id(deal[0].deal), "games": _ids(deal)} for deal in comparison.lost_deals
        ],
        "warnings": comparison.warnings,
    }
    return json.dumps(data, indent=2)


def _keyed(keys: Sequence[str], values: Sequence[float | None] | None) -> dict[str, float | None]:
    return dict(zip(keys, values, strict=True)) if values else dict.fromkeys(keys)


def comparison_lines(comparison: Comparison) -> list[str]:
    if comparison.new_fault:
        reasons = _fault_reasons(comparison, comparison.new_fault)
    else:
        assert comparison.share
        reasons = [*_figures(comparison, comparison.share), "", *_lost_lines(comparison)]
    warnings = (f"Warning: {warning}" for warning in comparison.warnings)
    return [comparison.finding, "", *reasons, summary(comparison.ranking), *warnings]


def _fault_reasons(comparison: Comparison, fault: NewFault) -> list[str]:
    run = shlex.quote(str(comparison.run))
    return [
        f"{comparison.new} ({NEW}) has a kind of fault that {comparison.old} ({OLD}) "
        f"did not have: {fault.kind}.",
        f"To see it: arena replay {run} {fault.game}"
        if fault.game
        else f"It cost no game. To see it: arena logs {run} {NEW}",
        "",
    ]


def _figures(comparison: Comparison, share: Estimate) -> list[str]:
    question, deals = comparison.question, counted(comparison.deals, "deal")
    new, old = f"{comparison.new} ({NEW})", f"{comparison.old} ({OLD})"
    if comparison.lead and comparison.score_margin:
        noun, even, margin = "lead", 0.0, comparison.score_margin
        width = comparison.lead.high - comparison.lead.low
        value, low, high = (rounded(it, width) for it in comparison.lead)
        score = "an adjusted" if comparison.ranking.has_adjusted_scores else "a mean"
        told = [f"{new} led {old} by {score} score of {value}", f"in the games on {deals}."]
    else:
        noun, even, margin = "share", 0.5, question.margin
        value, low, high = (f"{it:.1%}" for it in share)
        told = [f"{new} finished ahead of {old}"]
        told += [f"in {value} of the games on {deals}, with a tie as half."]
        if comparison.is_paired:
            told = [f"{new} has a share of {value} against {old} on {deals}:"]
            told += ["a half, plus how much more often it finished ahead of the same rivals."]
    lines = (even - margin, even) if question.no_worse else (even, even + margin)
    lower, upper = (f"{it:g}" if comparison.lead else _percent(it) for it in lines)
    if comparison.finding is Finding.UNDECIDED:
        has_repeats = comparison.ranking.distinct_games < comparison.ranking.games
        meaning = f"may be {lower} or {upper}{'' if has_repeats else '; allow more deals'}"
    else:
        meaning = f"is above {lower}" if comparison.finding.passes else f"is below {upper}"
    in_elo = elo_text(ShareInterval(*share))
    confidence = _percent(1 - question.alpha - question.beta)
    return [
        *told,
        f"{confidence} interval: {low} to {high}, so its true {noun} {meaning}.",
        f"{'By places, the' if comparison.lead else 'The'} difference in Elo is {in_elo}.",
    ]


def _ids(deal: Deal) -> list[str]:
    return [record_id(game.deal, game.rotation) for game in deal]


def _lost_lines(comparison: Comparison) -> Iterator[str]:
    if lost := comparison.lost_deals:
        which = f"the worst {_LOST_SHOWN}" if len(lost) > _LOST_SHOWN else "them"
        deals = counted(len(lost), "deal")
        if comparison.is_paired:
            yield f"{NEW} did worse in {deals}. Its games of {which}, each followed by {OLD}'s:"
        else:
            yield f"{NEW} lost {deals} from every seat. The games of {which}:"
        yield from (f"  {'  '.join(_ids(deal))}" for deal in lost[:_LOST_SHOWN])
        if comparison.run:
            yield f"To see one: arena replay {shlex.quote(str(comparison.run))} {_ids(lost[0])[0]}"
        else:
            yield "They are not kept; to replay them, compare with a folder for the run."
        yield ""


def fault_lines(comparison: Comparison) -> list[str]:
    paragraphs = trouble(comparison.ranking)
    notes = ["Forfeits count as losses.", *adjustments(comparison.ranking)]
    return ["", *notes, *paragraphs] if paragraphs else []


def last_output(ranking: Ranking) -> list[str]:
    """The output of the bots that their faults put out. A failed build has shown its own."""
    bans = (it.ban for it in ranking.standings if it.ban and it.ban.by == "faults")
    return [quoted(ban.detail).rstrip() for ban in bans if ban.detail]


def _percent(share: float) -> str:
    return f"{100 * share:g}%"

"""A comparison of two bots, as text or as JSON."""

import json
import shlex
from collections.abc import Iterator
from dataclasses import asdict

from arena.model.text import counted
from arena.reports.notes import adjustments
from arena.reports.numbers import elo_data, elo_text, rounded
from arena.reports.ranking import quoted, summary, trouble
from arena.results.ranking import Ranking
from arena.schedules.seating import deal_id, record_id
from arena.stats.sequential import Finding
from arena.stats.shares import ShareInterval
from arena.store.deals import Deal
from arena.tools.compare.comparison import Comparison
from arena.tools.compare.setup import NEW, OLD

_LOST_SHOWN = 5


def comparison_json(comparison: Comparison) -> str:
    ranking, share = comparison.ranking, ShareInterval(*comparison.share)
    data = {
        "verdict": comparison.finding,
        "new": comparison.new,
        "old": comparison.old,
        "objective": ranking.objective,
        **asdict(share),
        **dict(zip(("lead", "lead_low", "lead_high"), comparison.lead or [None] * 3, strict=True)),
        **elo_data(share),
        **asdict(comparison.question),
        "margin": comparison.score_margin or comparison.question.margin,
        "game": ranking.game,
        "players": ranking.players,
        "deals": comparison.deals,
        "games": ranking.games,
        "distinct_games": ranking.distinct_games,
        "faults": dict(sorted((it.bot, it.score.faults) for it in ranking.standings)),
        "lost_deals": [
            {"deal": deal_id(deal[0].deal), "games": _ids(deal)} for deal in comparison.lost_deals
        ],
        "warnings": comparison.warnings,
    }
    return json.dumps(data, indent=2)


def comparison_lines(comparison: Comparison) -> list[str]:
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
        value, low, high = (f"{it:.1%}" for it in comparison.share)
        told = [f"{new} finished ahead of {old}"]
        told += [f"in {value} of the games on {deals}, with a tie as half."]
    lines = (even - margin, even) if question.no_worse else (even, even + margin)
    lower, upper = (f"{it:g}" if comparison.lead else _percent(it) for it in lines)
    if comparison.finding is Finding.UNDECIDED:
        has_repeats = comparison.ranking.distinct_games < comparison.ranking.games
        meaning = f"may be {lower} or {upper}{'' if has_repeats else '; allow more deals'}"
    else:
        meaning = f"is above {lower}" if comparison.finding.passes else f"is below {upper}"
    elo = elo_text(ShareInterval(*comparison.share))
    confidence = _percent(1 - question.alpha - question.beta)
    return [
        comparison.finding,
        "",
        *told,
        f"{confidence} interval: {low} to {high}, so its true {noun} {meaning}.",
        f"{'By places, the' if comparison.lead else 'The'} difference in Elo is {elo}.",
        "",
        *_lost_lines(comparison),
        summary(comparison.ranking),
        *(f"Warning: {warning}" for warning in comparison.warnings),
    ]


def _ids(deal: Deal) -> list[str]:
    return [record_id(game.deal, game.rotation) for game in deal]


def _lost_lines(comparison: Comparison) -> Iterator[str]:
    if lost := comparison.lost_deals:
        which = f"the worst {_LOST_SHOWN}" if len(lost) > _LOST_SHOWN else "them"
        yield f"{NEW} lost {counted(len(lost), 'deal')} from every seat. The games of {which}:"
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

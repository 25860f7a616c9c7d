"""A comparison of two bots, as text or as JSON."""

import json
from dataclasses import asdict

from arena.model.text import counted
from arena.reports.ranking import quoted, summary, trouble
from arena.results.ranking import Ranking
from arena.stats.sequential import Finding
from arena.tools.compare.comparison import Comparison
from arena.tools.compare.setup import NEW, OLD


def comparison_json(comparison: Comparison) -> str:
    ranking = comparison.ranking
    data = {
        "verdict": comparison.finding,
        "new": comparison.new,
        "old": comparison.old,
        "share": comparison.share,
        "low": comparison.low,
        "high": comparison.high,
        **asdict(comparison.question),
        "game": ranking.game,
        "players": ranking.players,
        "deals": comparison.deals,
        "games": ranking.games,
        "faults": dict(sorted((it.bot, it.score.faults) for it in ranking.standings)),
        "warnings": comparison.warnings,
    }
    return json.dumps(data, indent=2)


def comparison_lines(comparison: Comparison) -> list[str]:
    question, deals = comparison.question, counted(comparison.deals, "deal")
    line = _percent(0.5 + question.margin)
    meaning = {
        Finding.BETTER: "its true share is above 50%",
        Finding.NOT_BETTER: f"its true share is below {line}",
        Finding.UNDECIDED: f"its true share may be 50% or {line}; allow more deals",
    }
    return [
        comparison.finding,
        "",
        f"{comparison.new} ({NEW}) finished ahead of {comparison.old} ({OLD})",
        f"in {comparison.share:.1%} of the games on {deals}, with a tie as half.",
        f"{_percent(1 - question.alpha - question.beta)} interval: "
        f"{comparison.low:.1%} to {comparison.high:.1%}, so {meaning[comparison.finding]}.",
        "",
        summary(comparison.ranking),
        *(f"Warning: {warning}" for warning in comparison.warnings),
    ]


def fault_lines(comparison: Comparison) -> list[str]:
    paragraphs = trouble(comparison.ranking)
    return ["", "Forfeits count as losses.", *paragraphs] if paragraphs else []


def last_stderr(ranking: Ranking) -> list[str]:
    """The stderr of the bots that their faults put out. A failed build has shown its own."""
    bans = (it.ban for it in ranking.standings if it.ban and it.ban.by == "faults")
    return [quoted(ban.detail).rstrip() for ban in bans if ban.detail]


def _percent(share: float) -> str:
    return f"{100 * share:g}%"

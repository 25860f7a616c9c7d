"""What the bots' language models have used."""

from dataclasses import asdict, fields
from typing import Any

from arena.model.results import Usage
from arena.reports.grid import Grid
from arena.results.ranking import Ranking

USAGE_KEYS = [it.name for it in fields(Usage)]


def usage_data(usage: Usage | None) -> dict[str, Any]:
    return asdict(usage) | {"cost": round(usage.cost, 9)} if usage else dict.fromkeys(USAGE_KEYS)


def usage_grids(ranking: Ranking) -> list[Grid]:
    rows = [[it.bot, *_figures(it.usage)] for it in ranking.standings if it.usage]
    headings = ["Bot", "Tokens in", "Tokens out", "Cost", "Unparsed"]
    return [Grid(headings, rows, "Usage, as the bots report it")] if rows else []


def usage_in_words(usage: Usage) -> str:
    return "{} tokens in, {} out, cost {}, {} unparsed".format(*_figures(usage))


def _figures(usage: Usage) -> list[str]:
    cost = f"{usage.cost:,.2f}" if usage.cost >= 1 else f"{usage.cost:.4f}"
    return [f"{usage.input_tokens:,}", f"{usage.output_tokens:,}", cost, f"{usage.unparsed:,}"]

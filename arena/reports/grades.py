"""A gauntlet's result: each entrant's win share against each baseline, and no rank."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from arena.reports.grid import Grid
from arena.results.ranking import Ranking, Standing
from arena.stats.shares import Share

LEGEND = "The share of games that each finished ahead of the baseline, with its 95% interval."


def entrants_of(ranking: Ranking) -> list[Standing]:
    """By name, since their order must not suggest a rank."""
    entrants = (it for it in ranking.standings if it.bot not in ranking.baselines)
    return sorted(entrants, key=lambda it: (it.bot.casefold(), it.bot))


def shares_of(ranking: Ranking, bot: str) -> dict[str, Share | None]:
    return {baseline: ranking.head_to_head[bot].get(baseline) for baseline in ranking.baselines}


def grade_data(ranking: Ranking, standing: Standing) -> dict[str, Any]:
    shares = shares_of(ranking, standing.bot)
    return {"against": {name: share and asdict(share) for name, share in shares.items()}}


def gradebook_cells(ranking: Ranking, standing: Standing) -> Iterator[tuple[str, object]]:
    for baseline, share in shares_of(ranking, standing.bot).items():
        for part in ("share", "low", "high"):
            yield f"{part} vs {baseline}", round(getattr(share, part), 4) if share else ""


def share_text(share: Share | None) -> str:
    return f"{share.share:.1%} ({100 * share.low:.0f}-{100 * share.high:.0f})" if share else "-"


def grades_grid(ranking: Ranking) -> Grid:
    entrants = entrants_of(ranking)
    rows = [
        [
            it.bot,
            *map(share_text, shares_of(ranking, it.bot).values()),
            f"{it.score.games:,}",
            f"{it.score.faults:,}",
        ]
        for it in entrants
    ]
    headings = ["Bot", *(f"vs {name}" for name in ranking.baselines), "Games", "Faults"]
    return Grid(headings, rows, dimmed={at for at, it in enumerate(entrants) if it.ban})

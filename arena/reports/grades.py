"""A gauntlet's result: each entrant's win share against each baseline, and no rank."""

from collections.abc import Iterator, Sequence
from typing import Any

from arena.reports.grid import Grid
from arena.reports.numbers import elo_data, score_text
from arena.reports.students import shown_name
from arena.results.ranking import Ranking, Standing

SCORE_KEYS = ["mean_score", "score_low", "score_high"]


def grades_legend(ranking: Ranking) -> str:
    if ranking.by_score:
        return "The score of each in its games with the baseline, with its 95% interval."
    return "The share of games that each finished ahead of the baseline, with its 95% interval."


def entrants_of(ranking: Ranking) -> list[Standing]:
    """By name, since their order must not suggest a rank."""
    entrants = (it for it in ranking.standings if it.bot not in ranking.baselines)
    return sorted(entrants, key=lambda it: (shown_name(ranking, it).casefold(), it.bot))


def meeting_data(ranking: Ranking, bot: str, rival: str) -> dict[str, Any] | None:
    """Returns how a bot has done against a rival, or None if the two have not met."""
    if (share := ranking.head_to_head[bot].get(rival)) is None:
        return None
    mean = ranking.scores_against.get(bot, {}).get(rival)
    return vars(share) | elo_data(share) | {key: mean and getattr(mean, key) for key in SCORE_KEYS}


def meeting_text(ranking: Ranking, bot: str, rival: str, form: str = "{:.1%}") -> str:
    if (it := ranking.head_to_head[bot].get(rival)) is None:
        return "-"
    if ranking.by_score:
        return score_text(ranking.scores_against[bot][rival])
    return f"{form.format(it.share)} ({100 * it.low:.0f}-{100 * it.high:.0f})"


def grade_data(ranking: Ranking, standing: Standing) -> dict[str, Any]:
    return {"against": {it: meeting_data(ranking, standing.bot, it) for it in ranking.baselines}}


def gradebook_cells(
    ranking: Ranking, standing: Standing, parts: Sequence[str]
) -> Iterator[tuple[str, object]]:
    for baseline, data in grade_data(ranking, standing)["against"].items():
        for part in parts:
            yield f"{part} vs {baseline}", round(data[part], 4) if data else ""


def grades_grid(ranking: Ranking) -> Grid:
    entrants = entrants_of(ranking)
    rows = [
        [
            shown_name(ranking, it),
            *(meeting_text(ranking, it.bot, baseline) for baseline in ranking.baselines),
            score_text(it.score),
            *(f"{count:,}" for count in (it.score.games, it.score.draws, it.score.faults)),
        ]
        for it in entrants
    ]
    against = [f"vs {name}" for name in ranking.baselines]
    dimmed = {at for at, it in enumerate(entrants) if it.ban}
    grid = Grid(["Bot", *against, "Score", "Games", "Draws", "Faults"], rows, dimmed=dimmed)
    return grid if ranking.has_draws else grid.without("Draws")

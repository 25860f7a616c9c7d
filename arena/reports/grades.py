"""The layout of a result without ranks: how each entrant has done against each baseline."""

from collections.abc import Iterable
from typing import Any

from arena.reports.grid import Grid
from arena.reports.layout import (
    SCORE_KEYS,
    Layout,
    Row,
    columns_of,
    facts_of,
    meeting_data,
    meeting_text,
)
from arena.reports.notes import figure_notes
from arena.reports.numbers import score_text
from arena.reports.students import shown_name, with_students
from arena.results.ranking import Ranking, Standing

_COLUMNS = ["bot", "author", "status", "reason", "games", "wins", "draws", "faults", *SCORE_KEYS]


def entrants_of(ranking: Ranking) -> list[Standing]:
    """By name, since their order must not suggest a rank."""
    entrants = (it for it in ranking.standings if it.bot not in ranking.baselines)
    return sorted(entrants, key=lambda it: (shown_name(ranking, it).casefold(), it.bot))


class Unranked(Layout):
    def rows(self) -> list[Row]:
        ranking = self.ranking
        return [
            facts_of(standing)
            | {"role": standing.role}
            | {"against": {it: meeting_data(ranking, standing.bot, it) for it in ranking.baselines}}
            for standing in entrants_of(ranking)
        ]

    def data(self) -> dict[str, Any]:
        return {"baselines": self.ranking.baselines, "grades": self.rows()}

    def csv_rows(self) -> list[Row]:
        columns = _COLUMNS + ["role"] * self.ranking.by_role
        parts = ["share", "low", "high"] + SCORE_KEYS * self.ranking.by_score
        rows = [
            columns_of(row, columns)
            | {
                f"{part} vs {baseline}": round(meeting[part], 4) if meeting else ""
                for baseline, meeting in row["against"].items()
                for part in parts
            }
            for row in self.rows()
        ]
        return with_students(self.ranking, rows)

    def grid(self) -> Grid:
        ranking, entrants = self.ranking, entrants_of(self.ranking)
        rows = [
            [
                shown_name(ranking, it),
                *(meeting_text(ranking, it.bot, baseline) for baseline in ranking.baselines),
                score_text(it.score.mean),
                *(f"{count:,}" for count in (it.score.games, it.score.draws, it.score.faults)),
            ]
            for it in entrants
        ]
        against = [f"vs {name}" for name in ranking.baselines]
        dimmed = {at for at, it in enumerate(entrants) if it.ban}
        grid = Grid(["Bot", *against, "Score", "Games", "Draws", "Faults"], rows, dimmed=dimmed)
        return grid if ranking.has_draws else grid.without("Draws")

    def grids_within(self, width: int, *, is_terminal: bool) -> Iterable[Grid]:
        return self.grid().blocks(width)

    @property
    def _explanation(self) -> str:
        return f"{self.ranking.words.against_baseline}, with its 95% interval."

    def legend(self) -> list[str]:
        return [self._explanation, *figure_notes(self.ranking)]

    def breakdown(self) -> Iterable[Grid]:
        return ()

    def own_lines(self, standing: Standing) -> list[str]:
        ranking = self.ranking
        results = (f"  {it}: {meeting_text(ranking, standing.bot, it)}" for it in ranking.baselines)
        return ["", self._explanation, *results]

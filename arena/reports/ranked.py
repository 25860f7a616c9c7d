"""The layout of a result in which the bots stand in the order of rank."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import msgspec

from arena.reports.bracket import bracket_data
from arena.reports.breakdown import breakdown
from arena.reports.grid import Grid
from arena.reports.layout import SCORE_KEYS, Layout, Row, columns_of, facts_of, head_to_head_data
from arena.reports.notes import figure_notes, order_notes, score_heading
from arena.reports.numbers import score_parts, short_score
from arena.reports.students import shown_name, with_students
from arena.reports.usage import USAGE_KEYS
from arena.results.ranking import Ranking, Standing

CSV_COLUMNS = ["rank", "bot", "author", "rating", "mu", "sigma", "games", "wins", "faults"]
CSV_COLUMNS += ["status", "reason", "rank_low", "rank_high", "median_ms", "slowest_ms", "draws"]
CSV_COLUMNS += [*SCORE_KEYS, "dropped_after"]
_HEADINGS = ["Role", "Rank", "Range", "Bot", "Rating", "mu ± sigma", "Mean score", "95% interval"]
_HEADINGS += ["Games", "Wins", "Draws", "Faults", "Score", "Dropped"]
_CLOSE = "≈"
_PROVISIONAL = "?"


class Ranked(Layout):
    def rows(self) -> list[Row]:
        return list(map(_row, self.ranking.standings))

    def data(self) -> dict[str, Any]:
        ranking = self.ranking
        return {
            "top": ranking.top,
            "bracket": ranking.bracket and bracket_data(ranking.bracket),
            "ladder_games": ranking.quota,
            "settled": ranking.settled if ranking.is_adaptive else None,
            "trueskill": asdict(ranking.trueskill),
            "ranking": self.rows(),
            "head_to_head": head_to_head_data(ranking),
            "seats": msgspec.to_builtins(ranking.seats),
        }

    def csv_rows(self) -> list[Row]:
        columns = CSV_COLUMNS + ["role"] * self.ranking.by_role
        columns += USAGE_KEYS * any(it.usage for it in self.ranking.standings)
        rows = [columns_of(row, columns) for row in self.rows()]
        return with_students(self.ranking, rows) if self.ranking.course.system else rows

    def grid(self) -> Grid:
        ranking = self.ranking
        grid = Grid(
            [score_heading(ranking) if it == "Mean score" else it for it in _HEADINGS],
            [_cells(ranking, standing) for standing in ranking.standings],
            dimmed={at for at, standing in enumerate(ranking.standings) if standing.ban},
            name_column=_HEADINGS.index("Bot"),
        )
        unwanted = [score_heading(ranking), "95% interval"]
        if ranking.by_score:
            unwanted = ["Rating", "mu ± sigma", "Score"]
        unwanted += ["Draws"] * (not ranking.has_draws)
        unwanted += ["Dropped"] * (ranking.top is None)
        unwanted += ["Role"] * (not ranking.by_role)
        return grid.without(*unwanted)

    def grids_within(self, width: int, *, is_terminal: bool) -> Iterable[Grid]:
        """A narrow terminal loses columns, and a pipe at most the first of them."""
        expendable = ["mu ± sigma", "Games", "Score", "Draws", "Wins", "Range"]
        if self.ranking.by_score:
            expendable = ["Games", "Draws", "Wins", "95% interval", "Range"]
        return [self.grid().within(width, expendable if is_terminal else expendable[:1])]

    def legend(self) -> list[str]:
        ranking, marks = self.ranking, "Range: the ranks plausible at 95%."
        if not all(standing.separated_from_next for standing in ranking.standings):
            marks += f" {_CLOSE} marks a bot not separated from the next."
        if any(standing.provisional and not standing.ban for standing in ranking.standings):
            marks += f" {_PROVISIONAL} marks one that has yet to play all its games."
        return [marks, *ranking.words.legend, *figure_notes(ranking), *order_notes(ranking)]

    def breakdown(self) -> Iterable[Grid]:
        return breakdown(self.ranking)

    def own_lines(self, standing: Standing) -> list[str]:
        peers = sum(it.role == standing.role and not it.ban for it in self.ranking.standings)
        role = f" as {standing.role}" if standing.role else ""
        plausible = f"{standing.rank_low} to {standing.rank_high} are plausible at 95%"
        rank = f"Rank {standing.rank} of {peers}{role}, by {self.ranking.words.ranked_by}"
        score = standing.score
        rating = f"Rating {score.rating:.2f} (mu {score.mu:.2f}, sigma {score.sigma:.2f})"
        return [f"{rank}; {plausible}"] + [rating] * (not self.ranking.by_score)


def _row(standing: Standing) -> Row:
    return {
        "rank": standing.rank,
        "role": standing.role,
        "bot": standing.bot,
        "rating": standing.rating,
        "mu": standing.score.mu,
        "sigma": standing.score.sigma,
        "rank_low": standing.rank_low,
        "rank_high": standing.rank_high,
        "separated_from_next": standing.separated_from_next,
        "provisional": standing.provisional,
        "dropped_after": standing.dropped_after,
    } | facts_of(standing)


def _cells(ranking: Ranking, standing: Standing) -> list[str]:
    score, low, high = standing.score, standing.rank_low, standing.rank_high
    plausible = str(low) if low == high else f"{low}-{high}"
    mark = "" if standing.separated_from_next else f"{_CLOSE} "
    return [
        standing.role or "",
        standing.ban.mark if standing.ban else str(standing.rank),
        "-" if standing.ban else f"{mark}{plausible}",
        shown_name(ranking, standing),
        "-" if standing.ban else f"{standing.rating:.2f}{_PROVISIONAL * standing.provisional}",
        "-" if standing.ban else f"{score.mu:.2f} ± {score.sigma:.2f}",
        *score_parts(score.mean),
        f"{score.games:,}",
        *(f"{it / score.games:.1%}" if score.games else "-" for it in (score.wins, score.draws)),
        f"{score.faults:,}",
        short_score(score.mean),
        f"deal {standing.dropped_after:,}" if standing.dropped_after else "-",
    ]

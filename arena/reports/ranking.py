"""A ranking as JSON, CSV, Markdown or a table for the terminal."""

import csv
import io
import json
import re
from collections.abc import Iterable
from dataclasses import asdict
from textwrap import indent
from typing import Any

import msgspec

from arena.model.results import Failure
from arena.model.text import counted, last_lines
from arena.reports.breakdown import breakdown
from arena.reports.grades import LEGEND, entrants_of, grade_data, gradebook_cells, grades_grid
from arena.reports.grid import Grid, escaped
from arena.results.ranking import Ranking, Standing

_CSV_COLUMNS = ["rank", "bot", "author", "rating", "mu", "sigma", "games", "wins", "faults"]
_CSV_COLUMNS += ["status", "reason", "rank_low", "rank_high", "median_ms", "slowest_ms", "draws"]
_GRADEBOOK_COLUMNS = ["bot", "author", "status", "reason", "games", "wins", "faults"]
_HEADINGS = ["Rank", "Range", "Bot", "Rating", "mu ± sigma", "Games", "Wins", "Draws", "Faults"]
EXPENDABLE = ["mu ± sigma", "Games", "Draws", "Wins", "Range"]
"""The columns that a narrow terminal loses, in this order."""
_CLOSE = "≈"
_PROVISIONAL = "?"
_DETAIL_LINES = 6


def as_data(ranking: Ranking) -> dict[str, Any]:
    data = {
        "game": ranking.game,
        "players": ranking.players,
        "games": ranking.games,
        "missing": ranking.missing,
        "voids": ranking.voids,
        "decisions": ranking.decisions,
        "seconds": round(ranking.seconds, 3),
        "sandbox": ranking.sandbox,
        "commitment": ranking.commitment,
    }
    if ranking.baselines:
        grades = [_facts(it) | grade_data(ranking, it) for it in entrants_of(ranking)]
        return data | {"baselines": ranking.baselines, "grades": grades}
    return data | {
        "trueskill": asdict(ranking.trueskill),
        "ranking": [_row(standing) for standing in ranking.standings],
        "head_to_head": msgspec.to_builtins(ranking.head_to_head),
        "seats": msgspec.to_builtins(ranking.seats),
    }


def _row(standing: Standing) -> dict[str, Any]:
    return {
        "rank": standing.rank,
        "bot": standing.bot,
        "rating": standing.rating,
        "mu": standing.score.mu,
        "sigma": standing.score.sigma,
        "rank_low": standing.rank_low,
        "rank_high": standing.rank_high,
        "separated_from_next": standing.separated_from_next,
        "provisional": standing.provisional,
    } | _facts(standing)


def _facts(standing: Standing) -> dict[str, Any]:
    """What holds of a bot without any rating."""
    return {
        "bot": standing.bot,
        **{key: it for key, it in asdict(standing.score).items() if key not in ("mu", "sigma")},
        "status": "disqualified" if standing.ban else "ok",
        **({"reason": standing.ban.reason} if standing.ban else {}),
        "unbatched": standing.unbatched,
        "author": standing.author,
        "version": standing.version,
        "hash": standing.digest,
    }


def as_json(ranking: Ranking) -> str:
    return json.dumps(as_data(ranking), indent=2)


def as_csv(ranking: Ranking) -> str:
    if ranking.baselines:
        rows = [
            _columns(_facts(it), _GRADEBOOK_COLUMNS)
            | dict(gradebook_cells(ranking, it), draws=it.score.draws)
            for it in entrants_of(ranking)
        ]
    else:
        rows = [_columns(_row(it), _CSV_COLUMNS) for it in ranking.standings]
    return spreadsheet_text([rows[0] if rows else _CSV_COLUMNS, *(row.values() for row in rows)])


def spreadsheet_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(spreadsheet_cell, row) for row in rows)
    return text.getvalue().rstrip("\n")


def _columns(row: dict[str, Any], columns: list[str]) -> dict[str, Any]:
    return {column: row.get(column, "") for column in columns}


def spreadsheet_cell(value: object) -> object:
    """Text that could start a formula gets an apostrophe, also where a semicolon would split it."""
    if isinstance(value, str):
        return re.sub(r"(^|;)(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])", r"\1'", value)
    return value


def _cells(standing: Standing) -> list[str]:
    score, low, high = standing.score, standing.rank_low, standing.rank_high
    plausible = str(low) if low == high else f"{low}-{high}"
    mark = "" if standing.separated_from_next else f"{_CLOSE} "
    return [
        "DQ" if standing.ban else str(standing.rank),
        "-" if standing.ban else f"{mark}{plausible}",
        standing.bot,
        "-" if standing.ban else f"{standing.rating:.2f}{_PROVISIONAL * standing.provisional}",
        "-" if standing.ban else f"{score.mu:.2f} ± {score.sigma:.2f}",
        f"{score.games:,}",
        *(f"{it / score.games:.1%}" if score.games else "-" for it in (score.wins, score.draws)),
        f"{score.faults:,}",
    ]


def as_grid(ranking: Ranking) -> Grid:
    if ranking.baselines:
        return grades_grid(ranking)
    grid = Grid(
        _HEADINGS,
        list(map(_cells, ranking.standings)),
        dimmed={at for at, standing in enumerate(ranking.standings) if standing.ban},
        name_column=_HEADINGS.index("Bot"),
    )
    return grid if ranking.has_draws else grid.without("Draws")


def as_markdown(ranking: Ranking, *, full: bool = False) -> str:
    parts = [as_grid(ranking).as_markdown(), legend(ranking), summary(ranking)]
    if bans := [(it.bot, it.ban.reason) for it in ranking.standings if it.ban]:
        lines = (f"- {escaped(bot)}: {escaped(reason)}" for bot, reason in bans)
        parts += ["Disqualified:", "\n".join(lines)]
    if full and not ranking.baselines:
        parts += [grid.as_markdown() for grid in breakdown(ranking)]
    return "\n\n".join(parts)


def legend(ranking: Ranking) -> str:
    if ranking.baselines:
        return LEGEND
    line = "Range: the ranks plausible at 95%."
    if not all(standing.separated_from_next for standing in ranking.standings):
        line += f" {_CLOSE} marks a bot not separated from the next."
    if any(standing.provisional and not standing.ban for standing in ranking.standings):
        line += f" {_PROVISIONAL} marks one that has yet to play the whole field."
    return line


def summary(ranking: Ranking) -> str:
    line = (
        f"{counted(ranking.games, 'game')} of {ranking.game} at {ranking.players} seats, "
        f"{counted(ranking.decisions, 'decision')}, {ranking.seconds:,.1f} s, "
        f"sandbox {ranking.sandbox}."
    )
    if ranking.voids:
        line += f"\nVoid, and begun again: {counted(ranking.voids, 'game')}."
    if ranking.missing:
        line += f"\nUnfinished: {counted(ranking.missing, 'game')} still to play."
    return line


def trouble(ranking: Ranking) -> list[str]:
    """Returns a paragraph for each bot that is disqualified, has faulted, or failed in a batch."""
    paragraphs = []
    for standing in ranking.standings:
        if standing.unbatched:
            paragraphs.append(f"{standing.bot} failed in a batch, and played unbatched after that.")
        if ban := standing.ban:
            head, detail = f"{standing.bot} is disqualified: {ban.reason}", ban.detail
        elif standing.last_fault:
            game, failure = standing.last_fault
            head = f"{standing.bot} forfeited {counted(standing.score.faults, 'game')}, "
            head, detail = f"{head}last {game}. {describe_failure(failure)}", failure.stderr
        else:
            continue
        paragraphs.append(f"{head}\n{quoted(last_lines(detail, _DETAIL_LINES))}".rstrip())
    return paragraphs


def describe_failure(failure: Failure) -> str:
    text = f"{failure.kind}: {failure.reason}"
    if timing := failure.timing:
        text += (
            f" (wall {timing.wall_ms:,.0f} ms, its CPU {timing.cpu_ms:,.0f} ms, "
            f"referee's lag {timing.lag_ms:,.0f} ms)"
        )
    return text


def quoted(output: str) -> str:
    """Marked, so that a bot cannot pass its words off as ours."""
    return indent(output, "  | ", lambda _: True)

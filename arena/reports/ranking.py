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
from arena.model.text import counted, last_lines, race_goal
from arena.reports.breakdown import breakdown
from arena.reports.grades import (
    SCORE_KEYS,
    entrants_of,
    grade_data,
    gradebook_cells,
    grades_grid,
    grades_legend,
    meeting_data,
)
from arena.reports.grid import Grid, escaped
from arena.reports.notes import figure_notes, score_heading
from arena.reports.numbers import score_parts, short_score
from arena.reports.students import course_summary, shown_name, students_data, with_students
from arena.results.ranking import Ranking, Standing

_CSV_COLUMNS = ["rank", "bot", "author", "rating", "mu", "sigma", "games", "wins", "faults"]
_CSV_COLUMNS += ["status", "reason", "rank_low", "rank_high", "median_ms", "slowest_ms", "draws"]
_CSV_COLUMNS += [*SCORE_KEYS, "dropped_after"]
_GRADEBOOK_COLUMNS = ["bot", "author", "status", "reason", "games", "wins", "faults"]
_HEADINGS = ["Role", "Rank", "Range", "Bot", "Rating", "mu ± sigma", "Mean score", "95% interval"]
_HEADINGS += ["Games", "Wins", "Draws", "Faults", "Score", "Dropped"]
_RATING_KEYS = ("rating", "mu", "sigma")
_CLOSE = "≈"
_PROVISIONAL = "?"
_DETAIL_LINES = 6


def as_data(ranking: Ranking) -> dict[str, Any]:
    data = {
        "game": ranking.game,
        "players": ranking.players,
        "teams": ranking.in_teams,
        "objective": ranking.objective,
        "games": ranking.games,
        "distinct_games": ranking.distinct_games,
        "missing": ranking.missing,
        "voids": ranking.voids,
        "decisions": ranking.decisions,
        "seconds": round(ranking.seconds, 3),
        "sandbox": ranking.sandbox,
        "commitment": ranking.commitment,
        "forfeit_score": ranking.forfeit_score,
        "substitute_games": ranking.substituted,
        "warnings": [warning.text() for warning in ranking.warnings],
    }
    if ranking.course.system:
        data |= {"students": students_data(ranking), "unmatched": list(ranking.course.unmatched)}
    if ranking.baselines:
        grades = [_facts(it) | grade_data(ranking, it) for it in entrants_of(ranking)]
        return data | {"baselines": ranking.baselines, "grades": grades}
    return data | {
        "top": ranking.top,
        "ladder_games": ranking.quota,
        "settled": ranking.settled if ranking.top else None,
        "trueskill": asdict(ranking.trueskill),
        "ranking": [_row(standing) for standing in ranking.standings],
        "head_to_head": head_to_head_data(ranking),
        "seats": msgspec.to_builtins(ranking.seats),
    }


def head_to_head_data(ranking: Ranking) -> dict[str, dict[str, Any]]:
    return {
        bot: {rival: meeting_data(ranking, bot, rival) for rival in shares}
        for bot, shares in ranking.head_to_head.items()
    }


def _row(standing: Standing) -> dict[str, Any]:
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
    } | _facts(standing)


def _facts(standing: Standing) -> dict[str, Any]:
    """What holds of a bot without any rating."""
    return {
        "bot": standing.bot,
        **{key: it for key, it in asdict(standing.score).items() if key not in _RATING_KEYS},
        "status": "disqualified" if standing.ban else "ok",
        **({"reason": standing.ban.reason} if standing.ban else {}),
        "clock": standing.own_clock and asdict(standing.own_clock),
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
            | dict(gradebook_cells(ranking, it, ("share", "low", "high")))
            | _columns(_facts(it), ["draws", *SCORE_KEYS])
            | dict(gradebook_cells(ranking, it, SCORE_KEYS if ranking.by_score else ()))
            for it in entrants_of(ranking)
        ]
    else:
        columns = _CSV_COLUMNS + ["role"] * ranking.by_role
        rows = [_columns(_row(it), columns) for it in ranking.standings]
    if ranking.baselines or ranking.course.system:
        rows = with_students(ranking, rows)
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


def _cells(ranking: Ranking, standing: Standing) -> list[str]:
    score, low, high = standing.score, standing.rank_low, standing.rank_high
    plausible = str(low) if low == high else f"{low}-{high}"
    mark = "" if standing.separated_from_next else f"{_CLOSE} "
    return [
        standing.role or "",
        "DQ" if standing.ban else str(standing.rank),
        "-" if standing.ban else f"{mark}{plausible}",
        shown_name(ranking, standing),
        "-" if standing.ban else f"{standing.rating:.2f}{_PROVISIONAL * standing.provisional}",
        "-" if standing.ban else f"{score.mu:.2f} ± {score.sigma:.2f}",
        *score_parts(score),
        f"{score.games:,}",
        *(f"{it / score.games:.1%}" if score.games else "-" for it in (score.wins, score.draws)),
        f"{score.faults:,}",
        short_score(score),
        f"deal {standing.dropped_after:,}" if standing.dropped_after else "-",
    ]


def as_grid(ranking: Ranking) -> Grid:
    if ranking.baselines:
        return grades_grid(ranking)
    grid = Grid(
        [score_heading(ranking) if it == "Mean score" else it for it in _HEADINGS],
        [_cells(ranking, it) for it in ranking.standings],
        dimmed={at for at, standing in enumerate(ranking.standings) if standing.ban},
        name_column=_HEADINGS.index("Bot"),
    )
    unwanted = [score_heading(ranking), "95% interval"]
    if ranking.by_score:
        unwanted = ["Rating", "mu ± sigma", "Score"]
    unwanted += ["Draws"] * (not ranking.has_draws) + ["Dropped"] * (not ranking.top)
    unwanted += ["Role"] * (not ranking.by_role)
    return grid.without(*unwanted)


def expendable(ranking: Ranking) -> list[str]:
    """Returns the columns that a narrow terminal loses, in that order."""
    if ranking.by_score:
        return ["Games", "Draws", "Wins", "95% interval", "Range"]
    return ["mu ± sigma", "Games", "Score", "Draws", "Wins", "Range"]


def as_markdown(ranking: Ranking, *, full: bool = False) -> str:
    parts = [*title(ranking), as_grid(ranking).as_markdown(), legend(ranking), summary(ranking)]
    parts += map(escaped, warning_lines(ranking))
    if bans := [(it.bot, it.ban.reason) for it in ranking.standings if it.ban]:
        lines = (f"- {escaped(bot)}: {escaped(reason)}" for bot, reason in bans)
        parts += ["Disqualified:", "\n".join(lines)]
    parts += map(escaped, course_summary(ranking.course))
    if full and not ranking.baselines:
        parts += [grid.as_markdown() for grid in breakdown(ranking)]
    return "\n\n".join(parts)


def title(ranking: Ranking) -> list[str]:
    return ["The open phase of the contest, not its result"] * ranking.is_open_phase


def legend(ranking: Ranking) -> str:
    if ranking.baselines:
        return "\n".join([grades_legend(ranking), *figure_notes(ranking)])
    line = "Range: the ranks plausible at 95%."
    if not all(standing.separated_from_next for standing in ranking.standings):
        line += f" {_CLOSE} marks a bot not separated from the next."
    if any(standing.provisional and not standing.ban for standing in ranking.standings):
        line += f" {_PROVISIONAL} marks one that has yet to play all its games."
    if not ranking.by_score:
        line += "\nRating: mu, less an allowance that shrinks with the games played."
        line += "\nAfter a score, ± gives the wider side of its 95% interval."
    line = "\n".join([line, *figure_notes(ranking)])
    if ranking.by_role:
        line += "\nEach bot is ranked among those of its role. Figures do not compare across roles."
    if ranking.quota:
        line += (
            f"\nEach bot plays {counted(ranking.quota, 'game')} or more, against a sample of the "
            "field. Ratings allow for the rivals met."
        )
    if ranking.top:
        line += (
            f"\nA race for {race_goal(ranking.top)}{', now settled' * ranking.settled}. "
            "The dropped stand below all who stayed longer."
        )
    return line


def summary(ranking: Ranking) -> str:
    line = (
        f"{counted(ranking.games, 'game')} of {ranking.game} at {ranking.players} seats"
        f"{' in teams' * ranking.in_teams}, "
        f"{counted(ranking.decisions, 'decision')}, {ranking.seconds:,.1f} s, "
        f"sandbox {ranking.sandbox}."
    )
    if ranking.missing:
        games = f"{'at most ' * ranking.missing_is_a_bound}{counted(ranking.missing, 'game')}"
        line += f"\nUnfinished: {games} still to play."
    return line


def warning_lines(ranking: Ranking) -> list[str]:
    return [f"Warning: {warning.text()}" for warning in ranking.warnings]


def trouble(ranking: Ranking) -> list[str]:
    """Returns a paragraph for each bot that is disqualified, has faulted, or failed in a batch.

    The last one tells how the submissions were read, if there is anything to tell.
    """
    paragraphs = []
    for standing in ranking.standings:
        name = shown_name(ranking, standing)
        if standing.unbatched:
            paragraphs.append(f"{name} failed in a batch, and played unbatched after that.")
        if ban := standing.ban:
            head, detail = (
                f"{name} is disqualified: {ban.reason}",
                ban.detail,
            )
            detail = last_lines(detail, _DETAIL_LINES)
            if ban.by == "faults" and standing.last_fault:
                detail = standing.last_fault[1].last_output(_DETAIL_LINES)
        elif standing.last_fault:
            game, failure = standing.last_fault
            head = f"{name} forfeited {counted(standing.score.faults, 'game')}, "
            head += f"last {game}. {describe_failure(failure)}"
            detail = failure.last_output(_DETAIL_LINES)
        else:
            continue
        paragraphs.append(f"{head}\n{quoted(detail)}".rstrip())
    return [*paragraphs, *filter(None, ["\n".join(course_summary(ranking.course))])]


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

"""A ranking as JSON, CSV, Markdown or a table for the terminal."""

import csv
import io
import json
import re
from collections.abc import Iterable
from textwrap import indent
from typing import Any

from arena.model.results import Failure
from arena.model.text import counted, last_lines
from arena.reports.bracket import bracket_lines
from arena.reports.grades import Unranked
from arena.reports.grid import escaped
from arena.reports.layout import Layout
from arena.reports.ranked import CSV_COLUMNS, Ranked
from arena.reports.students import course_summary, shown_name, students_data
from arena.reports.usage import usage_grids
from arena.results.ranking import Ranking

_DETAIL_LINES = 6


def layout_of(ranking: Ranking) -> Layout:
    return Ranked(ranking) if ranking.ranks_bots else Unranked(ranking)


def as_data(ranking: Ranking) -> dict[str, Any]:
    data: dict[str, Any] = {
        "title": ranking.title,
        "schedule": ranking.schedule,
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
        "sandbox_kind": ranking.sandbox_kind,
        "commitment": ranking.commitment,
        "forfeit_score": ranking.forfeit_score,
        "substitute_games": ranking.substituted,
        "warnings": [warning.text() for warning in ranking.warnings],
    }
    if ranking.course.system:
        data |= {"students": students_data(ranking), "unmatched": list(ranking.course.unmatched)}
    return data | layout_of(ranking).data()


def as_json(ranking: Ranking) -> str:
    return json.dumps(as_data(ranking), indent=2)


def as_csv(ranking: Ranking) -> str:
    rows = layout_of(ranking).csv_rows()
    return spreadsheet_text([rows[0] if rows else CSV_COLUMNS, *(row.values() for row in rows)])


def spreadsheet_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(spreadsheet_cell, row) for row in rows)
    return text.getvalue().rstrip("\n")


def spreadsheet_cell(value: object) -> object:
    """Text that could start a formula gets an apostrophe, also where a semicolon would split it."""
    if isinstance(value, str):
        return re.sub(r"(^|;)(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])", r"\1'", value)
    return value


def as_markdown(ranking: Ranking, *, full: bool = False) -> str:
    layout = layout_of(ranking)
    parts = [*map(escaped, title(ranking)), *(indent(it, "    ") for it in bracket(ranking))]
    parts += [layout.grid().as_markdown(), legend(ranking), summary(ranking)]
    parts += [grid.as_markdown() for grid in usage_grids(ranking)]
    parts += map(escaped, warning_lines(ranking))
    bans = [(it.bot, it.ban) for it in ranking.standings if it.ban]
    for status in sorted({ban.status for _, ban in bans}):
        lines = (
            f"- {escaped(bot)}: {escaped(it.reason)}" for bot, it in bans if it.status == status
        )
        parts += [f"{status.title()}:", "\n".join(lines)]
    parts += map(escaped, course_summary(ranking.course))
    if full:
        parts += [grid.as_markdown() for grid in layout.breakdown()]
    return "\n\n".join(parts)


def title(ranking: Ranking) -> list[str]:
    phase = "The open phase of the contest, not its result" * ranking.is_open_phase
    return list(filter(None, [ranking.title, phase]))


def bracket(ranking: Ranking) -> list[str]:
    """Returns it as one paragraph, if the run has one."""
    return ["\n".join([*bracket_lines(ranking.bracket), ""])] if ranking.bracket else []


def legend(ranking: Ranking) -> str:
    return "\n".join(layout_of(ranking).legend())


def summary(ranking: Ranking) -> str:
    kind = f" ({ranking.sandbox_kind})" if ranking.sandbox_kind else ""
    line = (
        f"{counted(ranking.games, 'game')} of {ranking.game} at {ranking.players} seats"
        f"{' in teams' * ranking.in_teams}, "
        f"{counted(ranking.decisions, 'decision')}, {ranking.seconds:,.1f} s.\n"
        f"The sandbox was {ranking.sandbox}{kind}."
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
            head = f"{name} is {ban.status}: {ban.reason}"
            detail = last_lines(ban.detail, _DETAIL_LINES)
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

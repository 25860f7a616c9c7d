"""A cup's result as JSON, CSV, Markdown or a table for the terminal."""

from dataclasses import replace
from textwrap import fill, indent
from typing import Any

from arena.cups.result import CupResult
from arena.cups.table import RULE, Placing, Row
from arena.model.text import counted
from arena.reports import ranking as rendered
from arena.reports.grid import Grid, escaped

RANGES = "Range: the ranks that the events' 95% ranges leave plausible."


def as_data(result: CupResult) -> dict[str, Any]:
    return {
        "title": result.cup.title,
        "commitment": result.cup.commitment,
        "rule": RULE,
        "weights": {it.name: it.weight for it in result.cup.rule.events},
        "games": sum(it.games for it in result.events.values()),
        "missing": sum(it.missing for it in result.events.values()),
        "warnings": result.notices(),
        "ranking": [_facts(it) | {"events": _events(it)} for it in result.rows],
        "events": {name: rendered.as_data(it) for name, it in result.events.items()},
        "playoff": result.playoff and rendered.as_data(result.playoff),
    }


def _facts(row: Row) -> dict[str, Any]:
    return {
        "rank": row.rank,
        "bot": row.bot,
        "author": row.author,
        "points": row.points,
        "rank_low": row.rank_low,
        "rank_high": row.rank_high,
        "status": row.ban.status if row.ban else "ok",
    }


def _events(row: Row) -> dict[str, Any]:
    return {
        name: it and {"rank": it.rank, "points": round(it.points, 6)}
        for name, it in row.events.items()
    }


def as_csv(result: CupResult) -> str:
    rows = [
        _facts(row)
        | {
            f"{key} in {name}": placing and placing[key]
            for name, placing in _events(row).items()
            for key in ("rank", "points")
        }
        for row in result.rows
    ]
    return rendered.spreadsheet_text([*rows[:1], *(row.values() for row in rows)])


def points_text(points: float) -> str:
    return f"{points:,.1f}"


def event_heading(name: str, weight: float) -> str:
    return name if weight == 1 else f"{name} x{weight:g}"


def _cell(placing: Placing | None) -> str:
    if placing and placing.ban:
        return placing.ban.mark
    if placing is None or placing.rank is None:
        return "-" if placing is None else "?"
    return f"{points_text(placing.points)} (#{placing.rank})"


def grid(result: CupResult) -> Grid:
    def cells(row: Row) -> list[str]:
        low, high = row.rank_low, row.rank_high
        plausible = str(low) if low == high else f"{low}-{high}"
        if row.ban:
            return [row.ban.mark, "-", row.bot, "-"]
        return [str(row.rank), plausible, row.bot, points_text(row.points)]

    events = (event_heading(it.name, it.weight) for it in result.cup.rule.events)
    return Grid(
        ["Rank", "Range", "Bot", "Points", *events],
        [[*cells(row), *map(_cell, row.events.values())] for row in result.rows],
        dimmed={at for at, row in enumerate(result.rows) if row.ban},
        name_column=2,
    )


def legend(result: CupResult) -> list[str]:
    marks = "Under each event stand a bot's points, and its rank there."
    if any(None in row.events.values() for row in result.rows):
        marks += " A dash: it sits out."
    summaries = (f"{name}: {rendered.summary(it)}" for name, it in result.events.items())
    games = counted(sum(it.games for it in result.events.values()), "game")
    total = f"{games} in {counted(len(result.events), 'event')}."
    return [RANGES, marks, fill(RULE, 80), "", *summaries, total, *result.notices()]


def playoff(result: CupResult) -> list[str]:
    """Returns its heading, its bracket and its rules, each as a paragraph."""
    if (ranking := result.playoff) is None:
        return []
    heading = f"The playoff, at {ranking.game}. The table above stays the ranking."
    unfinished = ["It is unfinished."] * bool(ranking.missing)
    rules = [*ranking.format_notes[1:], *unfinished]
    return [heading, *(it.rstrip() for it in rendered.bracket(ranking)), " ".join(rules)]


def trouble(result: CupResult) -> list[str]:
    """What several events have to say alike is said once."""
    rankings = result.events | ({"playoff": result.playoff} if result.playoff else {})
    places: dict[str, list[str]] = {}
    for name, ranking in rankings.items():
        for paragraph in (*rendered.trouble(ranking), *rendered.warning_lines(ranking)):
            places.setdefault(paragraph, []).append(name)
    return [f"{', '.join(names)}: {paragraph}" for paragraph, names in places.items()]


def as_markdown(result: CupResult) -> str:
    parts = [escaped(result.cup.title)] if result.cup.title else []
    parts += [grid(result).as_markdown(), *map(escaped, filter(None, legend(result)))]
    if result.playoff:
        heading, bracket, rules = playoff(result)
        parts += [escaped(heading), indent(bracket, "    "), rules]
    for name, ranking in result.events.items():
        parts.append(rendered.as_markdown(replace(ranking, title=name)))
    return "\n\n".join(parts)

"""A ranking as JSON, CSV, Markdown or a table for the terminal."""

import csv
import io
import json
import re
from dataclasses import asdict
from textwrap import indent
from typing import Any

import msgspec
from rich import box
from rich.table import Table
from rich.text import Text

from arena.model.results import Failure
from arena.model.text import counted, last_lines
from arena.tournament.ranking import Ranking, Standing

_CSV_COLUMNS = ["rank", "bot", "author", "rating", "mu", "sigma", "games", "wins", "faults"]
_CSV_COLUMNS += ["status", "reason", "rank_low", "rank_high", "median_ms", "slowest_ms"]
_HEADINGS = ["Rank", "Bot", "Rating", "mu ± sigma", "Games", "Wins", "Faults"]
_DETAIL_LINES = 6


def as_data(ranking: Ranking) -> dict[str, Any]:
    return {
        "game": ranking.game,
        "players": ranking.players,
        "games": ranking.games,
        "missing": ranking.missing,
        "decisions": ranking.decisions,
        "seconds": round(ranking.seconds, 3),
        "sandbox": ranking.sandbox,
        "commitment": ranking.commitment,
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
        **asdict(standing.score),
        "rank_low": standing.rank_low,
        "rank_high": standing.rank_high,
        "separated_from_next": standing.separated_from_next,
        "status": "disqualified" if standing.ban else "ok",
        **({"reason": standing.ban.reason} if standing.ban else {}),
        "author": standing.author,
        "version": standing.version,
        "hash": standing.digest,
    }


def as_json(ranking: Ranking) -> str:
    return json.dumps(as_data(ranking), indent=2)


def as_csv(ranking: Ranking) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_CSV_COLUMNS)
    for row in map(_row, ranking.standings):
        writer.writerow(spreadsheet_cell(row.get(column, "")) for column in _CSV_COLUMNS)
    return text.getvalue().rstrip("\n")


def spreadsheet_cell(value: object) -> object:
    """Text that could start a formula gets an apostrophe, also where a semicolon would split it."""
    if isinstance(value, str):
        return re.sub(r"(^|;)(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])", r"\1'", value)
    return value


def _cells(standing: Standing) -> list[str]:
    score = standing.score
    return [
        "DQ" if standing.ban else str(standing.rank),
        standing.bot,
        "-" if standing.ban else f"{standing.rating:.2f}",
        "-" if standing.ban else f"{score.mu:.2f} ± {score.sigma:.2f}",
        f"{score.games:,}",
        f"{score.wins / score.games:.1%}" if score.games else "-",
        f"{score.faults:,}",
    ]


def as_markdown(ranking: Ranking) -> str:
    rows = [_HEADINGS, [":--" if heading == "Bot" else "--:" for heading in _HEADINGS]]
    for standing in ranking.standings:
        rank, bot, *figures = _cells(standing)
        rows.append([rank, _escaped(bot), *figures])
    bans = [
        f"- {_escaped(it.bot)}: {_escaped(it.ban.reason)}" for it in ranking.standings if it.ban
    ]
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join(
        [*lines, "", summary(ranking), *(["", "Disqualified:", "", *bans] if bans else [])]
    )


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]|~$#!@]", r"\\\g<0>", text).replace("&", "&amp;").replace("<", "&lt;")


def as_table(ranking: Ranking) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in _HEADINGS:
        if heading == "Bot":
            table.add_column(heading, overflow="fold")
        else:
            table.add_column(heading, justify="right", no_wrap=True)
    for standing in ranking.standings:
        table.add_row(*map(Text, _cells(standing)), style="dim" if standing.ban else None)
    return table


def summary(ranking: Ranking) -> str:
    line = (
        f"{counted(ranking.games, 'game')} of {ranking.game} at {ranking.players} seats, "
        f"{counted(ranking.decisions, 'decision')}, {ranking.seconds:,.1f} s, "
        f"sandbox {ranking.sandbox}."
    )
    if ranking.missing:
        line += f"\nUnfinished: {counted(ranking.missing, 'game')} still to play."
    return line


def trouble(ranking: Ranking) -> list[str]:
    """A paragraph for each bot that is disqualified or has faulted."""
    paragraphs = []
    for standing in ranking.standings:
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

"""The names in a class list, as a spreadsheet saved it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import NamedTuple, TypeVar

from arena.config.csv_file import Row, heading_key, refuse_workbook, rows_of
from arena.config.text_file import read_spreadsheet_text
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.names import MAX_NAME, checked_name, folded, name_from
from arena.model.text import one_line
from arena.sources.courses.roster import PLAIN, Roster, exported_roster, with_groups
from arena.sources.courses.system import TITLE_ROWS, Member

MAX_ENTRANTS = 1000

T = TypeVar("T")

_FIRST, _LAST = ("firstname", "givenname", "forename"), ("lastname", "surname", "familyname")
_EMAIL = ("email", "emailaddress", "mail")
_NAME_HEADINGS: list[Sequence[str]] = [
    ["entrant"],
    *product(_FIRST, _LAST),
    *([it] for it in ("name", "names", "fullname", "studentname", "student", "students")),
    *([it] for it in ("entrants", "nickname", "username", "login", "team", "teamname")),
]
"""The columns that make a name, the likeliest first."""


@dataclass(frozen=True)
class Listed:
    name: str
    email: str = ""
    line: int = field(default=0, compare=False)


class _Layout(NamedTuple):
    rows: list[Row]
    """The rows of the list, without the title and the header."""
    name: Sequence[int]
    email: int | None = None
    header: Row | None = None


def read_class_list(path: Path, column: str | None, listener: Listener) -> list[Listed]:
    """`column` is a heading, or a number from 1."""
    rows = _read_rows(path, listener)
    roster = exported_roster(path, rows, listener)
    if roster and column is None:
        return _counted(path, _named_apart(roster.members))
    layout = _layout(path, rows, column)
    if roster:
        lines = {it.line for it in roster.members}
        layout = layout._replace(rows=[row for row in layout.rows if row.line in lines])
    return _listed(path, layout, column, listener)


def read_roster(path: Path, groups: Path | None, listener: Listener) -> Roster:
    """Reads a course system's export, or else any class list, in which the names are the ids."""
    rows = _read_rows(path, listener)
    if (roster := exported_roster(path, rows, listener)) is None:
        layout = _layout(path, rows, None)
        cells = {row.line: tuple(row.cells) for row in layout.rows}
        members = [
            Member(it.name, it.name, it.email, line=it.line, cells=cells[it.line])
            for it in _listed(path, layout, None, listener)
        ]
        roster = Roster(PLAIN, layout.header, layout.rows, members)
    _counted(path, roster.members)
    return with_groups(groups, _read_rows(groups, listener), roster) if groups else roster


def _read_rows(path: Path, listener: Listener) -> list[Row]:
    refuse_workbook(path)
    return rows_of(path, read_spreadsheet_text(path, listener))


def _named_apart(members: Sequence[Member]) -> list[Listed]:
    """Students of one name are told apart by their ids."""
    counts = Counter(folded(name_from(it.name)) for it in members)
    listed = []
    for it in members:
        mark = f" ({it.id[-20:]})" if counts[folded(name_from(it.name))] > 1 else ""
        listed.append(Listed(name_from(it.name[: MAX_NAME - len(mark)] + mark), it.email))
    return listed


def _counted(path: Path, people: Sequence[T]) -> list[T]:
    if not 0 < len(people) <= MAX_ENTRANTS:
        raise InputError(f"{path}: has {len(people):,} names; expected 1 to {MAX_ENTRANTS:,}")
    return list(people)


def _listed(path: Path, layout: _Layout, column: str | None, listener: Listener) -> list[Listed]:
    if layout.header is None and layout.rows:
        first = one_line(layout.rows[0].cell(layout.name[0]), 80)
        listener.warn(f"{path}: has no heading such as Name, so '{first}' is the first entrant")
    seen: dict[str, Row] = {}
    listed = []
    for row in layout.rows:
        place = f"{path}, line {row.line}"
        if layout.header and len(row.cells) > len(layout.header.cells):
            raise InputError(f"{place}: has more cells than the header; put the name in quotes")
        try:
            name = checked_name(" ".join(filter(None, map(row.cell, layout.name))))
        except ValueError as error:
            raise InputError(f"{place}: the name {error}") from error
        earlier = seen.setdefault(folded(name), row)
        if earlier is row:
            listed.append(Listed(name, one_line(row.cell(layout.email), 254), row.line))
        elif column or list(map(folded, earlier.cells)) == list(map(folded, row.cells)):
            listener.warn(f"{place}: '{name}' is also on line {earlier.line}, and counts once")
        else:
            raise InputError(
                f"{place}: '{name}' is also on line {earlier.line}, with other details; give two "
                "people different names",
                column="names a column that they share, for one token",
            )
    return _counted(path, listed)


def _layout(path: Path, rows: list[Row], column: str | None) -> _Layout:
    number = int(column) if column and re.fullmatch(r"[1-9]\d{0,3}", column) else None
    wanted = [[heading_key(column)]] if column and not number else _NAME_HEADINGS
    found = _under_a_header(rows, wanted)
    if not found and rows and len(rows[0].typed) == 1:
        # In a list with only one column, a comma is part of the name.
        unsplit = [row._replace(cells=[", ".join(row.cells)]) for row in rows]
        found = _under_a_header(unsplit, wanted)
    if found:
        return found._replace(name=[number - 1]) if number else found
    filled = {at for row in rows for at, cell in enumerate(row.cells) if cell}
    # Names are public, so addresses become names only if the organiser asks for that.
    is_mail = any(heading_key(cell) in _EMAIL for row in rows[:1] for cell in row.cells)
    if number or (not column and len(filled) <= 1 and not is_mail):
        return _Layout(rows, [number - 1] if number else list(filled))
    first = one_line(" | ".join(rows[0].cells), 200) if rows else "empty"
    cause = f"has no column '{column}'" if column else "has no column headed Name"
    advice = "" if column else "; if it is from a course system, export it in English"
    raise InputError(
        f"{path}: {cause}, and its first row is: {first}{advice}",
        column="takes a heading, or in a list without headings a number",
    )


def _under_a_header(rows: list[Row], wanted: Sequence[Sequence[str]]) -> _Layout | None:
    widths = [sum(map(bool, row.cells)) for row in rows[:TITLE_ROWS]]
    for at, header in enumerate(rows[:TITLE_ROWS]):
        headings = list(map(heading_key, header.cells))
        names = next((it for it in wanted if set(it) <= set(headings)), None)
        if names and (widths[at] > 1 or widths[at + 1 : at + 2] in ([], [1])):  # else it is a title
            email = next((headings.index(it) for it in _EMAIL if it in headings), None)
            body = [row for row in rows[at + 1 :] if row.cells != header.cells]
            return _Layout(body, list(map(headings.index, names)), email, header)
    return None

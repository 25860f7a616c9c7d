"""The names in a class list, as a spreadsheet saved it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import NamedTuple

from arena.config.csv_file import Row, readings_of, refuse_workbook
from arena.config.text_file import read_text
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.names import checked_name, folded
from arena.model.text import one_line

MAX_ENTRANTS = 1000

_TITLE_ROWS = 10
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


class _Layout(NamedTuple):
    rows: list[Row]
    """The rows of the list, without the title and the header."""
    name: Sequence[int]
    email: int | None = None
    width: int | None = None
    """The number of cells in the header, if there is one."""


def read_class_list(path: Path, column: str | None, listener: Listener) -> list[Listed]:
    """`column` is a heading, or a number from 1."""
    refuse_workbook(path)
    layout = _layout(path, read_text(path, listener=listener), column)
    if layout.width is None and layout.rows:
        first = one_line(layout.rows[0].cell(layout.name[0]), 80)
        listener.warn(f"{path}: has no heading such as Name, so '{first}' is the first entrant")
    seen: dict[str, Row] = {}
    listed = []
    for row in layout.rows:
        place = f"{path}, line {row.line}"
        if layout.width and len(row.cells) > layout.width:
            raise InputError(f"{place}: has more cells than the header; put the name in quotes")
        try:
            name = checked_name(" ".join(filter(None, map(row.cell, layout.name))))
        except ValueError as error:
            raise InputError(f"{place}: the name {error}") from error
        earlier = seen.setdefault(folded(name), row)
        if earlier is row:
            listed.append(Listed(name, one_line(row.cell(layout.email), 254)))
        elif column or list(map(folded, earlier.cells)) == list(map(folded, row.cells)):
            listener.warn(f"{place}: '{name}' is also on line {earlier.line}, and counts once")
        else:
            raise InputError(
                f"{place}: '{name}' is also on line {earlier.line}, with other details; give two "
                "people different names",
                column="names a column that they share, for one token",
            )
    if not 0 < len(listed) <= MAX_ENTRANTS:
        raise InputError(f"{path}: has {len(listed):,} names; expected 1 to {MAX_ENTRANTS:,}")
    return listed


def _layout(path: Path, text: str, column: str | None) -> _Layout:
    readings = readings_of(path, text)
    # Under the right separator, the most rows have several cells. Names hold commas most often.
    widest = max(readings, key=lambda it: (sum(row.is_split for row in readings[it]), it != ","))
    number = int(column) if column and re.fullmatch(r"[1-9]\d{0,3}", column) else None
    wanted = [[_heading(column)]] if column and not number else _NAME_HEADINGS
    for separator in (widest, *readings):
        if found := _under_a_header(readings[separator], wanted):
            return found._replace(name=[number - 1]) if number else found
    rows = readings[widest]
    filled = {at for row in rows for at, cell in enumerate(row.cells) if cell}
    # Names are public, so addresses become names only if the organiser asks for that.
    is_mail = any(_heading(cell) in _EMAIL for row in rows[:1] for cell in row.cells)
    if number or (not column and len(filled) <= 1 and not is_mail):
        return _Layout(rows, [number - 1] if number else list(filled))
    first = one_line(" | ".join(rows[0].cells), 200) if rows else "empty"
    cause = f"has no column '{column}'" if column else "has no column headed Name"
    raise InputError(
        f"{path}: {cause}, and its first row is: {first}",
        column="takes a heading, or in a list without headings a number",
    )


def _under_a_header(rows: list[Row], wanted: Sequence[Sequence[str]]) -> _Layout | None:
    widths = [sum(map(bool, row.cells)) for row in rows[:_TITLE_ROWS]]
    for at, header in enumerate(rows[:_TITLE_ROWS]):
        headings = list(map(_heading, header.cells))
        names = next((it for it in wanted if set(it) <= set(headings)), None)
        if names and (widths[at] > 1 or widths[at + 1 : at + 2] in ([], [1])):  # else it is a title
            email = next((headings.index(it) for it in _EMAIL if it in headings), None)
            body = [row for row in rows[at + 1 :] if row.cells != header.cells]
            return _Layout(body, list(map(headings.index, names)), email, len(headings))
    return None


def _heading(typed: str) -> str:
    return re.sub(r"[\W_]+", "", folded(typed))

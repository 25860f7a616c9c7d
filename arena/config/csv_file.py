"""Reading CSV as spreadsheets save it."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

from arena.config.text_file import MAX_SPREADSHEET_BYTES
from arena.model.errors import InputError
from arena.model.names import folded

_SEPARATORS = "\t;,|"
_NO_DATA = ("sep=", "```")
"""Excel states its separator in such a row, and text copied from a page has such a fence."""


class Row(NamedTuple):
    line: int
    cells: list[str]
    typed: list[str]
    """The cells as they stand in the file, with all their spaces."""

    def cell(self, at: int | None) -> str:
        return self.cells[at] if at is not None and at < len(self.cells) else ""


def rows_of(path: Path, text: str) -> list[Row]:
    """Parses the CSV, and drops blank rows and the blank cells that end a row."""
    csv.field_size_limit(MAX_SPREADSHEET_BYTES)
    reader = csv.reader(io.StringIO(text), _dialect_of(path, text), quotechar='"', doublequote=True)
    rows, has_odd_quotes = [], text.count('"') % 2
    try:
        for typed in reader:
            if typed and typed[-1].count("\n") > 1 and has_odd_quotes:
                raise csv.Error("a quotation mark above is never closed")
            cells = [" ".join(cell.replace("\u200b", "").split()) for cell in typed]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not cells[0].lower().startswith(_NO_DATA):
                rows.append(Row(reader.line_num, cells, typed))
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: is not CSV: {error}") from error
    return rows


def _dialect_of(path: Path, text: str) -> type[csv.Dialect]:
    """The sniffer fails on rows of different lengths, so it gets only the first with two cells."""
    if not (row := re.search(f"(?m)^.{{0,999}}[{_SEPARATORS}].{{0,999}}", text)):
        return csv.excel
    sniffer = csv.Sniffer()
    sniffer.preferred = sorted(_SEPARATORS, key=row[0].count, reverse=True)
    try:
        return sniffer.sniff(row[0], _SEPARATORS)
    except csv.Error as error:
        raise InputError(f"{path}: its separator is unclear; save it with commas") from error


def refuse_workbook(path: Path) -> None:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: is a workbook; save the list as CSV")


def heading_key(typed: str) -> str:
    """Returns the letters and digits of a heading or a name, in lower case."""
    return re.sub(r"[\W_]+", "", folded(typed))

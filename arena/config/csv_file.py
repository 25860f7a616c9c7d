"""Reading CSV as spreadsheets save it."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

from arena.model.errors import InputError

_SEPARATORS = ",;\t|"


class Row(NamedTuple):
    line: int
    cells: list[str]
    is_split: bool

    def cell(self, at: int | None) -> str:
        return self.cells[at] if at is not None and at < len(self.cells) else ""


def readings_of(path: Path, text: str) -> dict[str, list[Row]]:
    """Returns the rows under each separator that the file may use. Only the caller can choose."""
    separators = _SEPARATORS
    if stated := re.match(r'"?sep=(.)"?(?=\n)', text, re.IGNORECASE):  # Excel's own hint
        separators, text = stated[1], text[stated.end() :]
    return {it: _rows(path, text, it) for it in separators}


def _rows(path: Path, text: str, separator: str) -> list[Row]:
    """Parses the CSV, and drops blank rows and the blank cells that end a row."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for typed in reader:
            if typed and typed[-1].count("\n") > 1 and text.count('"') % 2:
                raise csv.Error("a quotation mark above is never closed")
            cells = [" ".join(cell.replace("\u200b", "").split()) for cell in typed]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not cells[0].startswith("```"):
                rows.append(Row(reader.line_num, cells, len(typed) > 1))
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: is not CSV: {error}") from error
    return rows


def refuse_workbook(path: Path) -> None:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: is a workbook; save the list as CSV")

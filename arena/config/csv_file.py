"""Reading CSV as spreadsheets save it."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

from arena.model.errors import InputError
from arena.model.names import folded

_SEPARATORS = ",;\t|"


class Row(NamedTuple):
    line: int
    cells: list[str]
    is_split: bool
    typed: list[str]
    """The cells as they stand in the file, with all their spaces."""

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
    exact = csv.reader(io.StringIO(text), delimiter=separator)
    rows, exact_rows = [], {}
    try:
        for cells in exact:
            exact_rows[exact.line_num] = cells
        for typed in reader:
            if typed and typed[-1].count("\n") > 1 and text.count('"') % 2:
                raise csv.Error("a quotation mark above is never closed")
            cells = [" ".join(cell.replace("\u200b", "").split()) for cell in typed]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not cells[0].startswith("```"):
                spaced = exact_rows.get(reader.line_num, [])
                is_alike = [it.lstrip(" ") for it in spaced] == [it.lstrip(" ") for it in typed]
                rows.append(
                    Row(reader.line_num, cells, len(typed) > 1, spaced if is_alike else typed)
                )
    except csv.Error as error:
        line = reader.line_num or exact.line_num
        raise InputError(f"{path}, line {line}: is not CSV: {error}") from error
    return rows


def refuse_workbook(path: Path) -> None:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: is a workbook; save the list as CSV")


def heading_key(typed: str) -> str:
    """Returns the letters and digits of a heading or a name, in lower case."""
    return re.sub(r"[\W_]+", "", folded(typed))

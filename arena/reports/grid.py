"""Rows of text under headings, for the terminal or as Markdown."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from rich import box
from rich.cells import cell_len
from rich.table import Table
from rich.text import Text

from arena.model.text import printable

_GAP = 2
_ROOM_FOR_NAMES = 12


@dataclass(frozen=True)
class Grid:
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str = ""
    dimmed: Collection[int] = ()
    """Positions in `rows`."""
    name_column: int | None = 0
    """It stands to the left, and is folded where the others would not fit."""

    def as_table(self) -> Table:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for at, heading in enumerate(self.headings):
            if at == self.name_column:
                table.add_column(Text(heading), overflow="fold")
            else:
                table.add_column(Text(heading), justify="right", no_wrap=True)
        for at, row in enumerate(self.rows):
            table.add_row(
                *(Text(printable(cell)) for cell in row), style="dim" if at in self.dimmed else None
            )
        return table

    def as_markdown(self) -> str:
        rule = [":--" if at == self.name_column else "--:" for at in range(len(self.headings))]
        headings, *rows = (list(map(escaped, row)) for row in (self.headings, *self.rows))
        table = "\n".join(f"| {' | '.join(row)} |" for row in (headings, rule, *rows))
        return f"{self.title}\n\n{table}".lstrip()

    def within(self, width: int, expendable: Sequence[str]) -> "Grid":
        """Without as many of these columns as it takes to leave room for the names."""
        widths = {
            it[0]: max(map(cell_len, it)) for it in zip(self.headings, *self.rows, strict=True)
        }
        name = self.headings[self.name_column or 0]
        widths[name] = min(widths[name], _ROOM_FOR_NAMES)
        for heading in expendable:
            if sum(widths.values()) + _GAP * (len(widths) - 1) > width:
                widths.pop(heading, None)
        return self.without(*(it for it in self.headings if it not in widths))

    @property
    def least_width(self) -> int:
        widths = [max(map(cell_len, it)) for it in zip(self.headings, *self.rows, strict=True)]
        name = self.name_column or 0
        widths[name] = min(widths[name], _ROOM_FOR_NAMES)
        return sum(widths) + _GAP * (len(widths) - 1)

    def without(self, *unwanted: str) -> "Grid":
        kept = [at for at, heading in enumerate(self.headings) if heading not in unwanted]
        headings, *rows = ([row[at] for at in kept] for row in (self.headings, *self.rows))
        name_column = kept.index(self.name_column or 0)
        return replace(self, headings=headings, rows=rows, name_column=name_column)

    def blocks(self, width: int) -> Iterator["Grid"]:
        """Cut into grids that fit this width, each with the columns up to the names."""
        widths = [max(map(cell_len, it)) for it in zip(self.headings, *self.rows, strict=True)]
        kept = (self.name_column or 0) + 1
        room = width - min(sum(widths[:kept]) + _GAP * (kept - 1), width // 3)
        size = max(1, room // (max(widths[kept:]) + _GAP))
        for at in range(kept, len(widths), size):
            lines = (self.headings, *self.rows)
            headings, *rows = ([*it[:kept], *it[at : at + size]] for it in lines)
            yield replace(self, headings=headings, rows=rows)


def escaped(text: str) -> str:
    """For Markdown."""
    return re.sub(r"[\\`*_\[\]|~$#!@]", r"\\\g<0>", text).replace("&", "&amp;").replace("<", "&lt;")

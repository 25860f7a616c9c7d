"""Talking to the user: results on standard output, and all else on standard error."""

import os
import sys
from collections.abc import Iterable
from datetime import timedelta
from time import monotonic
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from arena.model.listener import Listener
from arena.model.text import printable
from arena.model.verdict import Verdict
from arena.reports import ranking as rendered
from arena.reports.grid import Grid
from arena.reports.usage import usage_grids
from arena.results.ranking import Ranking

if TYPE_CHECKING:
    from rich.progress import Progress

_PLAIN_SECONDS = 10
_PIPE_WIDTH = 80
_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red", "skipped": "dim"}


class _Console(Console):
    def on_broken_pipe(self) -> None:
        discard_output()


def discard_output() -> None:
    """The reader of a pipe has had enough. That must not cut the command's work short."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _console(*, stderr: bool = False) -> Console:
    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return _Console(stderr=stderr, width=None if is_terminal else 1000, highlight=False)


def print_lines(lines: Iterable[str]) -> None:
    try:
        for line in lines:
            print(printable(line))
    except BrokenPipeError:
        discard_output()


class Terminal(Listener):
    """A progress bar on a terminal, and elsewhere a line now and then."""

    def __init__(self, *, may_stop_early: bool = False, unit: str = "games") -> None:
        self._unit = unit
        self._may_stop_early = may_stop_early
        self._console = _console(stderr=True)
        self._bar: Progress | None = None
        self._first: tuple[float, int] | None = None
        self._done = 0
        self._printed = monotonic()

    def note(self, text: str) -> None:
        self._console.print(Text(printable(text)), soft_wrap=True)

    def warn(self, text: str) -> None:
        head, _, detail = printable(text).partition("\n")
        body = f"{head}\n{rendered.quoted(detail)}".rstrip()
        self._console.print(Text.assemble(("warning: ", "yellow"), body), soft_wrap=True)

    def progress(self, done: int, total: int) -> None:
        now = monotonic()
        if self._first is None or done < self._done:  # A cup counts each event from the start.
            self._first = (now, done)
        (began, done_before), self._done = self._first, done
        status = f"{done:,} of {'at most ' if self._may_stop_early else ''}{total:,} {self._unit}"
        if done_before < done < total and not self._may_stop_early:
            left = (now - began) / (done - done_before) * (total - done)
            status += f", about {timedelta(seconds=round(left))} left"
        if self._console.is_terminal:
            if self._bar is None:
                from rich.progress import BarColumn, Progress, TextColumn

                columns = (BarColumn(bar_width=30), TextColumn("{task.description}"))
                self._bar = Progress(
                    *columns, console=self._console, transient=True, refresh_per_second=4
                )
                self._bar.add_task(status)
                self._bar.start()
            self._bar.update(self._bar.task_ids[0], completed=done, total=total, description=status)
        elif now - self._printed > _PLAIN_SECONDS:
            self._printed = now
            self.note(status)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()


def print_ranking(ranking: Ranking, kind: str, *, full: bool = False) -> None:
    """With `full`, a table is followed by the results by rival and by seat, and move times."""
    paragraphs = [f"\n{paragraph}" for paragraph in rendered.trouble(ranking)]
    warnings = [f"\n{line}" for line in rendered.warning_lines(ranking)]
    if kind == "table":
        print_lines(f"{line}\n" for line in rendered.title(ranking))
        print_lines(rendered.bracket(ranking))
        layout = rendered.layout_of(ranking)
        for at, grid in enumerate(layout.grids_within(_width(), is_terminal=sys.stdout.isatty())):
            print_lines([""] if at else [])
            _console().print(grid.as_table())
        print_lines(["", rendered.legend(ranking), rendered.summary(ranking)])
        for grid in (*usage_grids(ranking), *(layout.breakdown() if full else ())):
            _print_in_blocks(grid)
        print_lines([*paragraphs, *warnings])
    else:
        if kind == "markdown":
            print(rendered.as_markdown(ranking, full=full))
        else:
            print(rendered.as_json(ranking) if kind == "json" else rendered.as_csv(ranking))
        for paragraph in paragraphs + (warnings if kind != "markdown" else []):
            print(printable(paragraph), file=sys.stderr)


def print_grid(grid: Grid) -> None:
    print_lines(["", grid.title, ""])
    _console().print(grid.as_table())


def print_wide_grid(grid: Grid) -> None:
    """Where a terminal is too narrow for it, it is cut into blocks."""
    for at, block in enumerate(grid.blocks(_width()) if _is_too_wide(grid) else [grid]):
        print_lines([""] if at else [])
        _console().print(block.as_table())


def _is_too_wide(grid: Grid) -> bool:
    return sys.stdout.isatty() and grid.least_width > _width()


def _width() -> int:
    return _console().width if sys.stdout.isatty() else _PIPE_WIDTH


def _print_in_blocks(grid: Grid) -> None:
    print_lines(["", grid.title])
    for block in grid.blocks(_width()):
        print_lines([""])
        _console().print(block.as_table())


def print_verdicts(verdicts: Iterable[Verdict]) -> Verdict | None:
    """Returns the first that failed, if any did."""
    console, game, failed = _console(), None, None
    for verdict in verdicts:
        if verdict.game != game:
            console.print(Text(f"{(game := verdict.game)}", "bold"))
        status = (f"  {verdict.status:<8}", _STYLES[verdict.status])
        line = printable(f"{verdict.step}: {verdict.summary}")
        console.print(Text.assemble(status, line), soft_wrap=True)
        print_lines(rendered.quoted(verdict.detail).splitlines())
        if verdict.status == "failed":
            failed = failed or verdict
    return failed

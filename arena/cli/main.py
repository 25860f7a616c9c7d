"""The `arena` command. Each subcommand imports what it needs, so that all start quickly."""

import errno
import gc
import io
import os
import signal
import sys
from pathlib import Path
from typing import Any

import click

from arena.cli import (
    audit,
    bots,
    compare,
    contest,
    installation,
    organiser,
    runs,
    study,
    tournament,
    tune,
)
from arena.model.errors import ArenaError, explained
from arena.model.text import printable

INTERRUPTED = 130
_AUDIENCES = {
    "To play a tournament": "tournament ranking report replay export games doctor",
    "To write a bot": "new check submit compare review logs debug play tune proto",
    "To run a class": "grade feedback",
    "To host a contest": "serve token contest",
    "To answer for a result": "disqualify withdraw reveal verify backup",
    "To make a game": "new-game check-game",
}


class _Arena(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for audience, names in _AUDIENCES.items():
            commands = ((it.ljust(width), self.commands[it]) for it in names.split())
            with formatter.section(audience):
                formatter.write_dl([(name, it.get_short_help_str(200)) for name, it in commands])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
            return result
        except BrokenPipeError:
            from arena.cli.terminal import discard_output

            discard_output()
            return None
        except KeyboardInterrupt:
            message, code = "interrupted", INTERRUPTED
        except (ArenaError, OSError) as error:
            known = explained(error) if isinstance(error, OSError) else error
            message, code = f"error: {known.describe(self._flags(ctx))}", known.exit_code
        click.echo(printable(message), err=True)
        raise click.exceptions.Exit(code)

    def _flags(self, ctx: click.Context) -> dict[str, str]:
        """Returns the flags of the command that ran, by the names that errors have for them."""
        command = self.commands.get(ctx.invoked_subcommand or "", self)
        commands = command.commands.values() if isinstance(command, click.Group) else [command]
        flags = (flag for it in commands for param in it.params for flag in param.opts)
        return {flag[2:].replace("-", "_"): flag for flag in flags if flag.startswith("--")}


@click.group(
    cls=_Arena,
    commands=[
        tournament.tournament,
        tournament.grade,
        *runs.COMMANDS,
        *audit.COMMANDS,
        *installation.COMMANDS,
        *bots.COMMANDS,
        compare.compare,
        tune.tune,
        *study.COMMANDS,
        *contest.COMMANDS,
        organiser.contest,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="arena-harness")
def arena() -> None:
    """Play tournaments between bots, and rank them. Try `arena tournament`."""


class _Screen(io.FileIO):
    """A terminal that may be closed while the command goes on, as under nohup or disown."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno != errno.EIO:
                raise
            return len(data)


def _for_output(stream: Any) -> Any:
    if isinstance(stream, io.TextIOWrapper):
        if stream.isatty() and sys.platform != "win32":
            screen = io.BufferedWriter(_Screen(stream.fileno(), "w", closefd=False))
            stream = io.TextIOWrapper(screen, stream.encoding, line_buffering=True)
        encoding = stream.encoding if stream.isatty() else "utf-8"
        stream.reconfigure(encoding=encoding, errors="backslashreplace")
    return stream


def _open_closed_streams() -> None:
    """A stream that the shell has closed is None. The null device takes its place."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115


def main() -> None:
    _open_closed_streams()
    sys.stdout, sys.stderr = _for_output(sys.stdout), _for_output(sys.stderr)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    gc.set_threshold(20_000)  # imports make many objects, and little garbage
    try:
        arena(prog_name="arena")
    finally:
        gc.freeze()  # or the interpreter searches all that is loaded for cycles as it exits

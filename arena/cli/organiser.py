"""The commands with which an organiser acts on a contest, running or not."""

import getpass
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.arguments import run_argument
from arena.model.errors import ArenaError
from arena.model.names import CONTEST_DB_NAME, FINAL_NAME, PLAYOFF_NAME
from arena.model.text import printable

if TYPE_CHECKING:
    from arena.contest.organising.organiser import Organiser
    from arena.contest.organising.questions import Question


def contest_around(run: Path) -> Path | None:
    """Returns the contest's folder, if this run is its ladder, its final or its playoff."""
    is_within = run.resolve().name in (FINAL_NAME, PLAYOFF_NAME)
    folders = [run, run.resolve().parent] if is_within else [run]
    return next((it for it in folders if (it / CONTEST_DB_NAME).is_file()), None)


def operator() -> str:
    with suppress(OSError, KeyError, ImportError):  # An account need not have a name.
        return f"{getpass.getuser()}, on the command line"
    return "the command line"


def has_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


def confirm(question: "Question", *, yes: bool) -> Mapping[str, str]:
    """Says what would follow, also when nobody is asked."""
    for line in question.consequences:
        click.echo(printable(line), err=True)
    for old, new in question.reasons.items():
        click.echo(printable(f'The public reason "{old}" becomes "{new}".'), err=True)
    if yes or (question.is_harmless and not has_terminal()):
        return question.reasons
    try:
        reasons = {
            old: click.prompt("Its new wording", printable(new), err=True)
            for old, new in question.reasons.items()
        }
        if click.confirm(printable(f"{question.action}?"), err=True):
            return reasons
    except click.Abort:
        click.echo(err=True)
    raise ArenaError("nothing was changed", yes="goes ahead without asking")


yes_option = click.option("--yes", is_flag=True, help="Do not ask first.")


@contextmanager
def organiser_of(folder: Path, *, create: bool = False, yes: bool = False) -> Iterator["Organiser"]:
    """When the block has ended, its commands are carried out."""
    from arena.contest.db import ContestDb
    from arena.contest.organising.execution import wait_until_done
    from arena.contest.organising.organiser import Organiser

    contest_db = ContestDb.open(folder, create=create)
    wait_until_done(contest_db)  # An earlier command may have been cut off.
    yield Organiser(contest_db, operator(), partial(confirm, yes=yes))
    wait_until_done(contest_db)


@click.group()
def contest() -> None:
    """Act on a contest, also while it runs. See also `arena disqualify`."""


@contest.command()
@run_argument
@click.argument("time")
@yes_option
def deadline(folder: Path, time: str, yes: bool) -> None:
    """Move the deadline to TIME, as in 2027-05-01T17:00+02:00, or now, or never."""
    from arena.contest.db import ContestDb
    from arena.contest.deadline import read_deadline

    with organiser_of(folder, yes=yes) as organiser:
        organiser.move_deadline(time)
    print(read_deadline(ContestDb(folder)).in_words)


@contest.command()
@run_argument
def pause(folder: Path) -> None:
    """Stop the games. Submissions are still taken and checked."""
    with organiser_of(folder) as organiser:
        organiser.pause(True)
    print("Play is paused.")


@contest.command()
@run_argument
def resume(folder: Path) -> None:
    """Let the games go on after a pause."""
    with organiser_of(folder) as organiser:
        organiser.pause(False)
    print("Play goes on.")


@contest.command()
@run_argument
@click.argument("entrant")
@click.option("--team", metavar="NAME", help="That of a member whose name others have too.")
@yes_option
def erase(folder: Path, entrant: str, team: str | None, yes: bool) -> None:
    """Delete the name, sources and logs of an entrant, or one member of a team."""
    from arena.contest.organising.organiser import STILL_NAMED

    with organiser_of(folder, yes=yes) as organiser:
        organiser.erase(entrant, team)
    print(STILL_NAMED)


@contest.command()
@run_argument
@yes_option
def season(folder: Path, yes: bool) -> None:
    """Set the games aside, and start afresh with the tournament file as it is now.

    People, tokens, bans and everyone's latest version are kept.
    """
    from arena.contest.db import ContestDb
    from arena.contest.options import tournament_file
    from arena.model.names import SEASONS_NAME

    with organiser_of(folder, yes=yes) as organiser:
        contest_db = ContestDb(folder)
        number = organiser.new_season(
            tournament_file(contest_db) if contest_db.is_served() else None
        )
    old = folder / SEASONS_NAME / str(number - 1)
    print(f"Season {number} has begun. The old games are in {old}.")


@contest.command(context_settings={"show_default": True})
@run_argument
@click.option(
    "--places", type=click.IntRange(1, 1000), default=200, metavar="N", help="For new entrants."
)
@click.option(
    "--per-hour", type=click.IntRange(1, 1000), default=60, metavar="N", help="Registrations."
)
@click.option("--off", is_flag=True, help="Close registration.")
def invite(folder: Path, places: int, per_hour: int, off: bool) -> None:
    """Print a code with which people can register themselves. It ends an earlier one."""
    from arena.contest.people.registration import Invitation

    with organiser_of(folder, create=not off) as organiser:
        code = organiser.invite(None if off else Invitation(places, per_hour))
    print(code or "Registration is closed.")


@contest.command()
@run_argument
def log(folder: Path) -> None:
    """Print, as CSV, who gave which command."""
    from arena.contest.db import ContestDb
    from arena.contest.deadline import timestamp
    from arena.contest.organising.queue import commands_of
    from arena.reports.ranking import spreadsheet_text

    rows = [
        (
            timestamp(it.given),
            it.author,
            it.action,
            it.target,
            it.detail,
            "yes" if it.done else "no",
        )
        for it in commands_of(ContestDb.open(folder))
    ]
    print(spreadsheet_text([("time", "who", "action", "entrant", "detail", "done"), *rows]))

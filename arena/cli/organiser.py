"""The commands with which an organiser acts on a contest, running or not."""

import getpass
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.arguments import run_argument
from arena.model.names import CONTEST_DB_NAME, FINAL_NAME

if TYPE_CHECKING:
    from arena.contest.organising.organiser import Organiser


def contest_around(run: Path) -> Path | None:
    """Returns the contest's folder, if this run is its ladder or its final."""
    folders = [run, run.resolve().parent] if run.resolve().name == FINAL_NAME else [run]
    return next((it for it in folders if (it / CONTEST_DB_NAME).is_file()), None)


def operator() -> str:
    with suppress(OSError, KeyError, ImportError):  # An account need not have a name.
        return f"{getpass.getuser()}, on the command line"
    return "the command line"


@contextmanager
def organiser_of(folder: Path, *, create: bool = False) -> Iterator["Organiser"]:
    """When the block has ended, its commands are carried out."""
    from arena.contest.db import ContestDb
    from arena.contest.organising.execution import wait_until_done
    from arena.contest.organising.organiser import Organiser

    contest_db = ContestDb.open(folder, create=create)
    wait_until_done(contest_db)  # An earlier command may have been cut off.
    yield Organiser(contest_db, operator())
    wait_until_done(contest_db)


@click.group()
def contest() -> None:
    """Act on a contest, also while it runs. See also `arena disqualify`."""


@contest.command()
@run_argument
@click.argument("time")
def deadline(folder: Path, time: str) -> None:
    """Move the deadline to TIME, as in 2027-05-01T17:00+02:00, or now, or never."""
    from arena.contest.db import ContestDb
    from arena.contest.deadline import read_deadline, timestamp

    with organiser_of(folder) as organiser:
        organiser.move_deadline(time)
    at = read_deadline(ContestDb(folder)).at
    print("There is no deadline." if at is None else f"The deadline is {timestamp(at)}.")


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
@click.confirmation_option(prompt="This cannot be undone. Erase?", help="Do not ask first.")
def erase(folder: Path, entrant: str) -> None:
    """Delete the name, sources and logs of an entrant, or one member of a team."""
    with organiser_of(folder) as organiser:
        organiser.erase(entrant)
    print("Erased. Your backups, the server's log and reports that you wrote still have the name.")


@contest.command()
@run_argument
def season(folder: Path) -> None:
    """Set the games aside, and start afresh with the tournament file as it is now.

    People, tokens, bans and everyone's latest version are kept.
    """
    from arena.contest.db import ContestDb
    from arena.contest.options import tournament_file
    from arena.model.names import SEASONS_NAME

    with organiser_of(folder) as organiser:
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

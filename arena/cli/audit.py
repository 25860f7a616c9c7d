"""The commands with which an organiser defends a result."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.arguments import PATH, format_option, run_argument
from arena.cli.cups import is_cup, print_cup
from arena.cli.organiser import contest_around, has_terminal, organiser_of
from arena.model.errors import InputError
from arena.model.text import counted, printable

if TYPE_CHECKING:
    from arena.results.verify import Verified
    from arena.store.reader import Run
    from arena.store.records import Ban


@click.command()
@run_argument
@click.option("--out", metavar="DIR", type=PATH, help="Also write a copy to hand out.")
@click.option("--yes", is_flag=True, help="Do not ask first if the run is unfinished.")
def reveal(folder: Path, out: Path | None, yes: bool) -> None:
    """Print the seed, and close the run to further games.

    The copy verifies, and has no notes, output, params or env, and no student's name.
    """
    from arena.cli.terminal import Terminal, print_lines
    from arena.cups.admin import reveal_cup, write_public_cup
    from arena.store.copies import require_new
    from arena.store.public_copy import write_public_copy
    from arena.tournament.admin import reveal_seed

    if out:
        require_new(out)
    close = reveal_cup if is_cup(folder) else reveal_seed
    print_lines([close(folder) if yes else close(folder, _confirm_closing)])
    if out:
        terminal = Terminal()
        aliases = (
            write_public_cup(folder, out) if is_cup(folder) else write_public_copy(folder, out)
        )
        for bot, alias in aliases.items():
            terminal.note(f"{bot} is {alias}")
        terminal.note(f"The copy to hand out is in {out}")


def _confirm_closing(loss: str) -> None:
    if not has_terminal():
        raise InputError(f"{loss} once its seed is revealed", yes="reveals it all the same")
    click.confirm(f"{printable(loss)}. Reveal its seed?", abort=True, err=True)


@click.command()
@run_argument
@click.option("--commitment", metavar="HASH", help="The one that was published at the start.")
def verify(folder: Path, commitment: str | None) -> None:
    """Replay every game, list all changes, and exit 1 if anything was altered."""
    from arena.cli.terminal import print_lines
    from arena.results.verify import verify_run
    from arena.store.reader import read_run

    if is_cup(folder):
        from arena.cups.admin import verify_cup
        from arena.cups.record import read_cup
        from arena.cups.result import rank_cup

        for name, run, verified in verify_cup(folder, commitment):
            print_lines([name, *(f"  {line}" for line in _findings(run, verified))])
        print_lines(["The overall table follows from these rankings.", *rank_cup(folder).notices()])
        stored, covering = (
            read_cup(folder).commitment,
            ", which covers the events and their weights",
        )
    else:
        with read_run(folder) as run:
            print_lines(_findings(run, verify_run(run, commitment)))
            stored, covering = run.definition.commitment, ""
    if stored:
        print(f"The seed matches the commitment sha256:{stored}{covering}")
    else:
        print("The seed was typed in the tournament file, so there is no commitment.")


def _findings(run: "Run", verified: "Verified") -> Iterator[str]:
    from arena.results.changes import changes_of
    from arena.results.verify import underived_games

    yield f"Verified {counted(verified.games, 'game')}: deals, seats, actions and places."
    yield verified.table
    if underived := underived_games(run):
        yield (
            f"In {counted(underived, 'game')} of an erased entrant or a renamed student, "
            "only the play and the seal were checked: the deals and seats came from a name "
            "that is gone."
        )
    if changes := changes_of(run):
        yield "Changes:"
        yield from (f"  {it.text()}" for it in changes)
    else:
        yield "No bot was replaced, entered late or taken out, and no setting was changed."


@click.command()
@run_argument
@click.argument("bot")
@click.option("--reason", metavar="TEXT", help="Why; it is shown with the ranking.")
@click.option("--undo", is_flag=True, help="Let the bot back in.")
@click.option("--yes", is_flag=True, help="Do not ask first if it changes a contest's final.")
@format_option
def disqualify(
    folder: Path, bot: str, reason: str | None, undo: bool, yes: bool, kind: str
) -> None:
    """Take a bot out of the ranking. No game is deleted."""
    from arena.tournament.admin import organisers_ban

    if undo == (reason is not None):
        raise InputError("give either --reason or --undo")
    _set_ban(folder, bot, None if reason is None else organisers_ban(reason), kind, yes=yes)


@click.command()
@run_argument
@click.argument("bot")
@click.option("--undo", is_flag=True, help="Let the bot back in.")
@click.option("--yes", is_flag=True, help="Do not ask first if it changes a contest's final.")
@format_option
def withdraw(folder: Path, bot: str, undo: bool, yes: bool, kind: str) -> None:
    """Take a bot out without blame. Its entry and its files may then go."""
    from arena.store.records import WITHDRAWN

    _set_ban(folder, bot, None if undo else WITHDRAWN, kind, yes=yes)


def _set_ban(folder: Path, bot: str, ban: "Ban | None", kind: str, *, yes: bool) -> None:
    from arena.cli.terminal import print_ranking
    from arena.tournament import admin

    if contest := contest_around(folder):
        from arena.contest.db import ContestDb
        from arena.results.ranking import rank
        from arena.store.reader import read_run

        with organiser_of(contest, yes=yes) as organiser:
            if ban is None:
                organiser.undo(bot)
            elif ban.by == "withdrawal":
                organiser.withdraw(bot)
            else:
                organiser.disqualify(bot, ban.reason)
        contest_db = ContestDb(contest)
        for latest in [it for it in contest_db.runs() if it != contest_db.playoff_folder][-1:]:
            with read_run(latest) as run:
                print_ranking(rank(run), kind)
    elif is_cup(folder):
        from arena.cups.admin import set_ban

        print_cup(set_ban(folder, bot, ban), kind)
    else:
        print_ranking(
            admin.put_out(folder, bot, ban) if ban else admin.reinstate(folder, bot), kind
        )


COMMANDS = [reveal, verify, disqualify, withdraw]

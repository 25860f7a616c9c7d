"""The commands with which an organiser defends a result."""

from pathlib import Path

import click

from arena.cli.arguments import PATH, format_option, run_argument
from arena.cli.organiser import contest_around, has_terminal, organiser_of
from arena.model.errors import InputError
from arena.model.text import printable


@click.command()
@run_argument
@click.option("--out", metavar="DIR", type=PATH, help="Also write a copy to hand out.")
@click.option("--yes", is_flag=True, help="Do not ask first if the run is unfinished.")
def reveal(folder: Path, out: Path | None, yes: bool) -> None:
    """Print the seed, and close the run to further games.

    The copy verifies, and has no notes, output, params or env, and no student's name.
    """
    from arena.cli.terminal import Terminal, print_lines
    from arena.store.copies import require_new
    from arena.store.public_copy import write_public_copy
    from arena.tournament.admin import reveal_seed

    if out:
        require_new(out)
    print_lines([reveal_seed(folder) if yes else reveal_seed(folder, _confirm_closing)])
    if out:
        terminal = Terminal()
        for bot, alias in write_public_copy(folder, out).items():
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
    """Replay every game, and exit 1 if anything was altered."""
    from arena.model.text import counted
    from arena.results.verify import underived_games, verify_run
    from arena.store.reader import read_run

    with read_run(folder) as run:
        verified = verify_run(run, commitment)
        print(f"Verified {counted(verified.games, 'game')}: deals, seats, actions and places.")
        print(verified.table)
        if underived := underived_games(run):
            print(
                f"In {counted(underived, 'game')} of an erased entrant or a renamed student, "
                "only the play and the seal were checked: the deals and seats came from a name "
                "that is gone."
            )
        if run.definition.commitment:
            print(f"The seed matches the commitment sha256:{run.definition.commitment}")
        else:
            print("The seed was typed in the tournament file, so there is no commitment.")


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
    from arena.cli.terminal import print_ranking
    from arena.tournament import admin

    if undo == (reason is not None):
        raise InputError("give either --reason or --undo")
    if contest := contest_around(folder):
        from arena.contest.db import ContestDb
        from arena.results.ranking import rank
        from arena.store.reader import read_run

        with organiser_of(contest, yes=yes) as organiser:
            organiser.undo(bot) if reason is None else organiser.disqualify(bot, reason)
        for latest in ContestDb(contest).runs()[-1:]:
            with read_run(latest) as run:
                print_ranking(rank(run), kind)
    elif reason is None:
        print_ranking(admin.reinstate(folder, bot), kind)
    else:
        print_ranking(admin.disqualify(folder, bot, reason), kind)


COMMANDS = [reveal, verify, disqualify]

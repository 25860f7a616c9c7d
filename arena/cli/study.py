"""The commands with which an author finds out how a bot plays."""

import shlex
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from arena.cli.arguments import PATH, network_option, parse_duration, run_argument, table_or_json
from arena.model.errors import InputError


@click.command()
@run_argument
@click.argument("game", required=False)
@click.option("--seat", metavar="SEAT", required=True, help="Its number, or its bot's name.")
@click.option("--bot", metavar="BOT", help="A folder, PATH@REVISION or a built-in bot, to start.")
@click.option("--address", metavar="HOST:PORT", help="A running bot, such as one in a debugger.")
@click.option("--all", "every", is_flag=True, help="Go on after a difference in GAME.")
@network_option
def debug(folder: Path, **arguments: Any) -> None:
    """Feed a stored seat's turns to a bot, with the clock off.

    Reports the first choice in GAME that differs from the stored one, and then exits 1.
    Without GAME, SEAT is a bot's name, and every difference in all its games is listed.
    """
    from arena.cli.terminal import Terminal, print_lines
    from arena.reports.logs import debug_lines
    from arena.store.reader import read_run
    from arena.tools.debug import DebugSetup, debug_seat

    setup = DebugSetup(**arguments)
    if (setup.bot is None) == (setup.address is None):
        raise InputError("give either --bot or --address")
    with read_run(folder) as run:
        result = debug_seat(run, setup, Terminal())
    print_lines(debug_lines(result, as_list=setup.every or setup.game is None))
    if result.differences:
        sys.exit(1)


@click.command(context_settings={"show_default": True})
@run_argument
@click.argument("bot")
@click.option("--game", metavar="GAME", help="Review only this game. Default: all, losses first.")
@click.option(
    "--policy", metavar="BOT", help="Who plays on in a simulation, or 'simple'. Default: the bot."
)
@click.option("--tournament", metavar="FILE", type=PATH, help="The file that lists the run's bots.")
@click.option("--time", default="60s", metavar="60s", help="The most to spend on simulations.")
@click.option("--moves", type=click.IntRange(1, 200), default=10, help="The most to list.")
@click.option("--out", metavar="DIR", type=PATH, help="Write replays with the findings marked.")
@click.option("--notes", is_flag=True, help="Put the bots' notes into those replays.")
@table_or_json
def review(
    folder: Path, time: str, out: Path | None, notes: bool, kind: str, **arguments: Any
) -> None:
    """List a bot's costliest decisions, found by simulation.

    It starts the bot, if it finds it unchanged, to play on in the simulations.
    """
    from arena.cli.terminal import Terminal, print_grid, print_lines
    from arena.reports.review import review_grids, review_json, review_notes
    from arena.reports.site.folder import check_folder, write_site
    from arena.store.reader import read_run
    from arena.tools.review.review import ReviewSetup, review_bot

    setup = ReviewSetup(seconds=parse_duration(time), **arguments)
    if out:
        check_folder(out, "review")
    with read_run(folder) as run:
        with closing(Terminal(may_stop_early=True, unit="decisions")) as terminal:
            result = review_bot(run, setup, terminal)
        if kind == "json":
            print(review_json(result))
        else:
            for grid in review_grids(result):
                print_grid(grid)
            print_lines(["", *review_notes(result)])
        if result.continuation.setback:
            terminal.note(
                "--policy names a bot to play on, and --tournament the file that lists it"
            )
        if out:
            from arena.reports.site.review import render_review

            write_site(render_review(run, result, notes=notes), out, "review")
            terminal.note(f"The replays are in {out / 'index.html'}")


@click.command()
@click.argument("bots", metavar="BOT...", nargs=-1, required=True)
@click.option("--game", help="Default: the first that all the bots play.")
@click.option("--players", type=int, metavar="N", help="Seats. The bots fill them in turn.")
@click.option("--seat", type=click.IntRange(0), default=0, metavar="N", help="Yours. Default: 0.")
@click.option("--tournament", metavar="FILE", type=PATH, help="Use this file's game and settings.")
@click.option("--seed", help="For the same deal again. Default: a secret one.")
@click.option("--out", metavar="RUN", type=PATH, help="Keep the game in this folder.")
@network_option
def play(**arguments: Any) -> None:
    """Play one game against bots yourself, with no clock.

    Each BOT is a folder, an archive or a source file; PATH@REVISION; or a built-in bot.
    """
    from arena.cli.person import Person
    from arena.cli.terminal import Terminal, print_lines
    from arena.reports.transcript import result_lines
    from arena.tools.play import PlaySetup, play_one_game

    setup = PlaySetup(**arguments)
    print_lines(["", *result_lines(*play_one_game(setup, Person, Terminal()))])
    if setup.out:
        Terminal().note(f"To see all the hands: arena replay {shlex.quote(str(setup.out))} 1")


COMMANDS = [debug, review, play]

"""The commands that describe this installation, and add games to it."""

import shlex
from pathlib import Path

import click

from arena.cli.arguments import PATH
from arena.model.errors import ArenaError


@click.command()
@click.argument("game", required=False)
def games(game: str | None) -> None:
    """List the games, with their options and built-in bots.

    GAME is one game's id, or a family's name from the end of the list, for its games.
    """
    from arena.cli.terminal import print_lines
    from arena.reports.games import game_lines

    print_lines(game_lines(game))


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option(
    "--template",
    type=click.Choice(["dice", "grid"], case_sensitive=False),
    default="dice",
    help="Default: dice.",
)
def new_game(folder: Path, template: str) -> None:
    """Write a small, complete game, to turn into your own.

    The dice game has turns and hidden rolls. In the grid game, all give orders at once, as JSON.
    """
    from arena.cli.terminal import print_lines
    from arena.tools.kits import write_plugin

    game_id = write_plugin(folder, template)
    command = f"arena check-game {shlex.quote(str(folder))}"
    print_lines([f"Wrote the game '{game_id}' to {folder}. Next: {command}"])


@click.command()
@click.argument("game", default=".")
def check_game(game: str) -> None:
    """Try a game's rules; exit 1 if they break a promise.

    GAME is an installed game's id, or a plug-in's folder; by default, this folder.
    """
    from arena.cli.terminal import Terminal, print_lines, print_verdicts
    from arena.tools.check_game import check_rules

    if print_verdicts(check_rules(game, Terminal())):
        raise ArenaError(f"{Path(game).resolve().name} did not pass")
    print_lines(["The game keeps the contract."])


@click.command()
def doctor() -> None:
    """Report what works on this machine."""
    from arena.cli.terminal import print_lines, print_verdicts
    from arena.sandbox.availability import find_sandbox
    from arena.sandbox.interface import Obstacle
    from arena.tools.doctor import examine_machine

    print_verdicts(examine_machine(found := find_sandbox()))
    if isinstance(found, Obstacle):
        print_lines(["", "To get the sandbox:", "", found.remedy])


COMMANDS = [games, new_game, check_game, doctor]

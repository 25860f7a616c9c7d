"""The commands that describe this installation."""

import click


@click.command()
def games() -> None:
    """List the games, with their options and built-in bots."""
    from arena.cli.terminal import print_lines
    from arena.reports.games import game_lines

    print_lines(game_lines())


@click.command()
def doctor() -> None:
    """Report what works on this machine."""
    from arena.cli.terminal import print_verdicts
    from arena.reports.machine import examine_machine

    print_verdicts(examine_machine())


COMMANDS = [games, doctor]

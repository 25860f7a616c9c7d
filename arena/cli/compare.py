"""The command that says whether a new bot is better than an old one."""

import signal
import sys
from contextlib import closing
from pathlib import Path

import click

from arena.cli.arguments import PATH
from arena.model.errors import InputError, SettingError


@click.command(context_settings={"show_default": True})
@click.argument("new")
@click.argument("old")
@click.option("--game", help="Default: the first that all the bots play.")
@click.option("--players", type=int, metavar="N", help="Seats. Default: one for each bot given.")
@click.option(
    "--other", "others", metavar="BOT", multiple=True, help="For a further seat. Default: greedy."
)
@click.option("--tournament", metavar="FILE", type=PATH, help="Use this file's game and settings.")
@click.option("--margin", default=0.05, help="The least gain over a share of 0.5 to detect.")
@click.option("--alpha", default=0.05, help="The chance of 'better' for a bot that is not.")
@click.option("--beta", default=0.05, help="The chance of missing a gain of the margin.")
@click.option(
    "--max-deals",
    type=click.IntRange(1, 1_000_000),
    default=5000,
    metavar="N",
    help="When to give up.",
)
@click.option("--seed", help="For the same deals again. Default: a secret one.")
@click.option("--out", metavar="RUN", type=PATH, help="Keep the games in this folder.")
@click.option(
    "--format",
    "kind",
    type=click.Choice(["table", "json"], case_sensitive=False),
    default="table",
    help="How to print the verdict.",
)
def compare(
    new: str,
    old: str,
    game: str | None,
    players: int | None,
    others: tuple[str, ...],
    tournament: Path | None,
    margin: float,
    alpha: float,
    beta: float,
    max_deals: int,
    seed: str | None,
    out: Path | None,
    kind: str,
) -> None:
    """Play NEW against OLD until it is clear whether NEW is better.

    Each is a folder, an archive or a .py file; PATH@REVISION for one in git, such as
    mybot@HEAD~1; or a built-in bot. Exits 0 for better, and 1 for not better or undecided.
    """
    from arena.cli.terminal import Terminal, print_lines
    from arena.reports.compare import comparison_json, comparison_lines, fault_lines, last_stderr
    from arena.stats.sequential import Finding, Question
    from arena.tools.compare import comparison as comparing
    from arena.tools.compare.setup import CompareSetup

    try:
        question = Question(margin, alpha, beta)
    except SettingError as error:
        raise InputError(error.cause, about=error.key) from error
    setup = CompareSetup(new, old, others, game, players, tournament, seed)
    with closing(Terminal(may_stop_early=True)) as terminal:
        try:
            result = comparing.compare(setup, question, max_deals, out, terminal)
        except comparing.DisqualifiedError as error:
            for words in last_stderr(error.ranking):
                terminal.note(words)
            raise
        except KeyboardInterrupt:
            # The usual message promises to resume, which a comparison does not.
            terminal.note("interrupted, without a verdict")
            sys.exit(128 + signal.SIGINT)
    if kind == "json":
        print(comparison_json(result))
        for line in fault_lines(result):
            terminal.note(line)
    else:
        print_lines([*comparison_lines(result), *fault_lines(result)])
    if result.finding is not Finding.BETTER:
        sys.exit(1)

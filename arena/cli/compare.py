"""The command that says whether a new bot is better than an old one."""

import signal
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from arena.cli.arguments import PATH, network_option, table_or_json
from arena.model.errors import InputError, SettingError

_USUAL_MARGIN = 0.05


@click.command(context_settings={"show_default": True})
@click.argument("new")
@click.argument("old")
@click.option("--game", help="Default: the first that all the bots play.")
@click.option("--players", type=int, metavar="N", help="Seats. Default: one for each bot given.")
@click.option(
    "--other", "others", metavar="BOT", multiple=True, help="For a further seat. Default: greedy."
)
@click.option("--tournament", metavar="FILE", type=PATH, help="Use this file's game and settings.")
@click.option(
    "--objective",
    type=click.Choice(["place", "score"], case_sensitive=False),
    help="What decides. Default: the file's, else the game's.",
)
@click.option("--no-worse", is_flag=True, help="Ask only that NEW loses less than the margin.")
@click.option(
    "--opening-moves",
    type=click.IntRange(0, 1000),
    metavar="N",
    help="Random first steps. Default: a few in a game without chance.",
)
@click.option("--openings", metavar="FILE", type=PATH, help="A book: CSV, or for chess PGN or EPD.")
@click.option(
    "--margin", type=float, help="The least difference to detect. Default: a share of 0.05."
)
@click.option("--alpha", default=0.05, help="The chance of passing for a bot that should not.")
@click.option("--beta", default=0.05, help="The chance of failing for a bot that should pass.")
@click.option(
    "--max-deals",
    type=click.IntRange(1, 1_000_000),
    default=5000,
    metavar="N",
    help="When to give up.",
)
@click.option("--seed", help="For the same deals again. Default: a secret one.")
@click.option("--out", metavar="RUN", type=PATH, help="Keep the games in this folder.")
@network_option
@table_or_json
def compare(
    no_worse: bool,
    margin: float | None,
    alpha: float,
    beta: float,
    max_deals: int,
    out: Path | None,
    kind: str,
    **sides_and_game: Any,
) -> None:
    """Play NEW against OLD until it is clear whether NEW is better.

    Each is a folder, an archive or a source file; PATH@REVISION for one in git, such as
    mybot@HEAD~1; or a built-in bot. Exits 0 for better or no worse, and otherwise 1.
    """
    from arena.cli.terminal import Terminal, print_lines
    from arena.reports.compare import comparison_json, comparison_lines, fault_lines, last_output
    from arena.stats.sequential import Question
    from arena.tools.compare import comparison as comparing
    from arena.tools.compare.setup import CompareSetup

    setup = CompareSetup(**sides_and_game)
    with closing(Terminal(may_stop_early=True)) as terminal:
        try:
            question = Question(_USUAL_MARGIN, alpha, beta, no_worse)
            result = comparing.compare(setup, question, margin, max_deals, out, terminal)
        except SettingError as error:
            raise InputError(error.cause, about=error.key) from error
        except comparing.DisqualifiedError as error:
            for words in last_output(error.ranking):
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
    if not result.finding.passes:
        sys.exit(1)

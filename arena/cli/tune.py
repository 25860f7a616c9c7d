"""The command that searches for a bot's best params."""

import signal
import sys
from contextlib import closing
from typing import Any

import click

from arena.cli.arguments import PATH, network_option, table_or_json
from arena.model.errors import InputError, SettingError


@click.command(context_settings={"show_default": True})
@click.argument("bot")
@click.option(
    "--param",
    "params",
    metavar="NAME=RANGE",
    multiple=True,
    required=True,
    help="Such as depth=1:9, risk=0.0:1.0, rate=0.001:1:log or style=bold,safe.",
)
@click.option("--trials", type=click.IntRange(1, 900), default=40, metavar="N", help="The budget.")
@click.option(
    "--deals", type=click.IntRange(1, 100_000), default=50, metavar="N", help="For each trial."
)
@click.option("--game", help="Default: the first that all the bots play.")
@click.option("--players", type=int, metavar="N", help="Seats. Default: the game's usual number.")
@click.option("--other", "others", metavar="BOT", multiple=True, help="A rival. Default: greedy.")
@click.option("--tournament", metavar="FILE", type=PATH, help="Use this file's game and settings.")
@click.option(
    "--objective",
    type=click.Choice(["place", "score"], case_sensitive=False),
    help="What to raise. Default: the file's, else the game's.",
)
@click.option(
    "--margin", type=float, help="The least gain that the test must detect. Default: 0.05."
)
@click.option(
    "--max-deals",
    type=click.IntRange(1, 1_000_000),
    default=2000,
    metavar="N",
    help="When the test gives up.",
)
@click.option("--seed", help="For the same trials and deals again. Default: a secret one.")
@click.option("--out", metavar="RUN", type=PATH, help="The run's folder. Default: runs/tune-BOT.")
@click.option("--fresh", is_flag=True, help="Start over, and set the old run aside.")
@network_option
@table_or_json
def tune(params: tuple[str, ...], kind: str, **given: Any) -> None:
    """Search for the params with which BOT does best, and test them on fresh deals.

    BOT and its rivals are named as for `arena compare`. The same command resumes.
    """
    from arena.cli.terminal import Terminal, print_lines
    from arena.reports.ranking import quoted
    from arena.reports.tune import trial_line, tuning_json, tuning_lines
    from arena.tools.tune.ranges import read_ranges
    from arena.tools.tune.search import BrokenBotError
    from arena.tools.tune.setup import TuneSetup
    from arena.tools.tune.tuning import open_tuning

    try:
        with open_tuning(TuneSetup(**given), read_ranges(params), Terminal()) as tuning:
            with closing(Terminal()) as terminal:
                found = tuning.search(terminal, lambda it: terminal.note(trial_line(tuning, it)))
            with closing(Terminal(may_stop_early=True)) as terminal:
                verdict = tuning.test(found.best, terminal)
    except SettingError as error:  # The params are too large.
        raise InputError(error.cause, about="param") from error
    except BrokenBotError as error:
        if error.output:
            Terminal().note(quoted(error.output).rstrip())
        raise
    except KeyboardInterrupt:
        Terminal().note("interrupted; the same command resumes the tuning")
        sys.exit(128 + signal.SIGINT)
    if kind == "json":
        print(tuning_json(tuning, found, verdict))
    else:
        print_lines(tuning_lines(tuning, found, verdict))

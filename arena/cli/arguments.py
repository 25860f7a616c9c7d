"""The arguments that several commands take."""

from pathlib import Path
from typing import Any

import click

from arena.model.errors import InputError


def parse_duration(typed: str) -> float:
    from pytimeparse2 import parse  # Few commands need it.

    seconds = parse(typed) or 0
    # Without a unit, 8 or 1:30 could mean hours as well as minutes. And 5ms is a slip for 5m.
    if seconds < 0.01 or not typed.strip()[-1].isalpha():
        raise InputError(
            f"expected a duration such as 90s, 45m, 8h or 1h30m, got '{typed}'", about="time"
        )
    return float(seconds)


class _PathType(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        if value == "":  # as from a variable that is not set
            self.fail("is empty", param, ctx)
        try:
            Path(value).resolve()
        except RuntimeError:
            self.fail("is a link that leads in a circle", param, ctx)
        return Path(value)


PATH = _PathType()
run_argument = click.argument("folder", metavar="RUN", type=PATH)
format_option = click.option(
    "--format",
    "kind",
    type=click.Choice(["table", "json", "csv", "markdown"], case_sensitive=False),
    default="table",
    help="How to print the ranking.",
)
network_option = click.option("--network", is_flag=True, help="Let builds use the network.")
table_or_json = click.option(
    "--format",
    "kind",
    type=click.Choice(["table", "json"], case_sensitive=False),
    default="table",
    help="How to print the result.",
)

"""The arguments that several commands take."""

import re
from pathlib import Path
from typing import Any

import click

from arena.model.errors import InputError

_UNITS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
_PART = r"(\d{1,9}(?:\.\d+)?)\s*(d(?:ays?)?|h(?:ours?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)\s*"


def parse_duration(typed: str) -> float:
    text = typed.strip().lower()
    seconds = sum(float(number) * _UNITS[unit[0]] for number, unit in re.findall(_PART, text))
    if not re.fullmatch(f"({_PART})+", text) or seconds <= 0:
        raise InputError(
            f"expected a duration such as 90s, 45m, 8h or 1h30m, got '{typed}'", about="time"
        )
    return seconds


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

"""The arguments that several commands take."""

from pathlib import Path
from typing import Any

import click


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

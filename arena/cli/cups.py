"""What the commands do with a cup, in place of one run."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from arena.model.names import CUP_NAME
from arena.model.text import printable

if TYPE_CHECKING:
    from arena.cups.result import CupResult
    from arena.tournament.plan import Forecast


def is_cup(folder: Path) -> bool:
    return (folder / CUP_NAME).is_file()


def print_cup(result: "CupResult", kind: str) -> None:
    from arena.cli.terminal import print_lines, print_wide_grid
    from arena.cups import text

    if kind == "table":
        print_lines([result.cup.title, ""] if result.cup.title else [])
        print_wide_grid(text.grid(result))
        print_lines(["", *text.legend(result)])
        print_lines(f"\n{it}" for it in (*text.playoff(result), *text.trouble(result)))
        return
    if kind == "markdown":
        print(text.as_markdown(result))
    else:
        print(json.dumps(text.as_data(result), indent=2) if kind == "json" else text.as_csv(result))
    for paragraph in (*text.trouble(result), *result.notices()):
        print(printable(f"\n{paragraph}"), file=sys.stderr)


def print_forecasts(forecasts: dict[str, "Forecast"], kind: str) -> None:
    from arena.cli.terminal import print_lines
    from arena.reports.forecast import forecast_data, forecast_lines

    if kind == "json":
        events = {name: forecast_data(it) for name, it in forecasts.items()}
        sums = {key: sum(it[key] for it in events.values()) for key in ("games", "worst_seconds")}
        print(json.dumps({"events": events, **sums}))
        return
    for at, (name, forecast) in enumerate(forecasts.items()):
        print_lines([*[""] * bool(at), name, *forecast_lines(forecast)])

"""Turning the harness's own ranking into the one that Python callers get."""

import io

import msgspec
from rich.console import Console

from arena.api.ranking import Ranking
from arena.reports import ranking as rendered
from arena.reports.layout import head_to_head_data
from arena.results import ranking as internal


def warnings_of(result: internal.Ranking) -> list[str]:
    return [*rendered.trouble(result), *(it.text() for it in result.warnings)]


def public_ranking(result: internal.Ranking, warnings: list[str]) -> Ranking:
    data = rendered.as_data(result)
    more = {
        "ranking": rendered.layout_of(result).rows(),
        "head_to_head": head_to_head_data(result),
        "warnings": warnings,
        "_table": _table(result),
    }
    return msgspec.convert(data | more, Ranking)


def _table(result: internal.Ranking) -> str:
    text = io.StringIO()
    console = Console(file=text, width=1000, color_system=None, force_jupyter=False)
    console.print(rendered.layout_of(result).grid().as_table())
    below = [rendered.legend(result), rendered.summary(result), *rendered.warning_lines(result)]
    return "\n".join([*rendered.bracket(result), text.getvalue(), *below])

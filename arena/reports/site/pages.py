"""A report as the text of its files."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from arena.model.text import counted
from arena.reports.site import charts, replays
from arena.reports.site.content import MAX_COMPARED, Report

_HERE = Path(__file__).parent


def render_site(report: Report) -> Iterator[tuple[str, str]]:
    """Each file's path within the site, and its text."""
    for asset in sorted((_HERE / "assets").iterdir()):
        yield f"assets/{asset.name}", asset.read_text(encoding="utf-8")
    if report.game_stylesheet:
        yield "assets/game.css", report.game_stylesheet.read_text(encoding="utf-8")
    for replay in report.replays:
        yield replay.path, _render("replay.html", report=report, page=replay, root="../")
    for page in report.bots:
        yield page.bot.path, _render("bot.html", report=report, page=page, root="../")
    yield "index.html", _render("index.html", report=report, root="")


def _render(template: str, **context: object) -> str:
    return _environment().get_template(template).render(context)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(
        counted=counted,
        number="{:,.10g}".format,
        percent="{:.0%}".format,
        milliseconds=_milliseconds,
    )
    environment.globals.update(
        history_chart=charts.history_chart,
        times_chart=charts.times_chart,
        max_compared=MAX_COMPARED,
        max_replays=replays.MAX_REPLAYS,
        max_megabytes=replays.MAX_MEGABYTES,
        max_steps=replays.MAX_STEPS,
    )
    return environment


def _milliseconds(time: float | None) -> str:
    if time is None:
        return "-"
    return f"{time:.2g} ms" if time < 10 else f"{time:,.0f} ms"

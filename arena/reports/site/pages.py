"""A report as the text of its files."""

import shlex
from collections.abc import Container, Iterator
from functools import cache
from pathlib import Path

from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PrefixLoader, StrictUndefined

from arena.games.interface.game import AnyGame
from arena.model.text import counted
from arena.reports.numbers import elo_text, score_parts
from arena.reports.site import charts, replays
from arena.reports.site.content import MAX_COMPARED, Report

_HERE = Path(__file__).parent


def render_site(
    report: Report,
    templates: Environment | None = None,
    leave_out: Container[str] = (),
    **more: object,
) -> Iterator[tuple[str, str]]:
    """Each file's path within the site, and its text. `leave_out` holds paths of replays."""
    environment = templates or site_templates(report.name)

    def render(template: str, **context: object) -> str:
        return environment.get_template(template).render(
            more, report=report, game=report.game, **context
        )

    yield from assets_for(report.game)
    for replay in report.replays:
        if replay.path not in leave_out:
            yield replay.path, render("replay.html", page=replay, root="../")
    for page in report.bots:
        yield page.bot.path, render("bot.html", page=page, root="../")
    yield "index.html", render("index.html", root="")


def assets_for(game: AnyGame | None) -> Iterator[tuple[str, str]]:
    yield from assets_in(_HERE / "assets")
    if game and game.drawing:
        yield "assets/game.css", game.drawing.stylesheet.read_text(encoding="utf-8")


def assets_in(folder: Path) -> Iterator[tuple[str, str]]:
    for asset in sorted(folder.iterdir()):
        yield f"assets/{asset.name}", asset.read_text(encoding="utf-8")


@cache
def site_templates(title: str, overrides: Path | None = None) -> Environment:
    """A template in `overrides` stands in for ours, which it can extend as report/NAME."""
    ours = FileSystemLoader(_HERE / "templates")
    theirs = [FileSystemLoader(overrides)] if overrides else []
    environment = Environment(
        loader=ChoiceLoader([*theirs, ours, PrefixLoader({"report": ours})]),
        auto_reload=False,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(
        counted=counted,
        elo_text=elo_text,
        number="{:,.10g}".format,
        percent="{:.0%}".format,
        milliseconds=_milliseconds,
        score_parts=score_parts,
        shell_word=shlex.quote,
    )
    environment.globals.update(
        site_name=title,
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

"""The report's templates, with the contest's own laid over them."""

from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment

from arena.reports.site.pages import assets_in, site_templates
from arena.server.contest import Contest
from arena.server.deadline import timestamp
from arena.server.terms import KEPT_SOURCES
from arena.submissions.kits import LANGUAGES

_HERE = Path(__file__).parent


def templates_for(contest: Contest) -> Environment:
    templates = site_templates(contest.file.rules.game.title, _HERE / "templates")
    templates.filters.update(timestamp=timestamp)
    templates.globals.update(terms=contest.terms, kept_sources=KEPT_SOURCES, languages=LANGUAGES)
    return templates


def assets() -> Iterator[tuple[str, str]]:
    return assets_in(_HERE / "assets")

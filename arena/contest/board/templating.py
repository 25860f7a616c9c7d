"""The report's templates, with the contest's own laid over them."""

import re
from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment
from markupsafe import Markup, escape

from arena.contest.deadline import timestamp
from arena.contest.people.users import MAX_MEMBERS
from arena.contest.settings import Contest
from arena.contest.submissions.limits import KEPT_SOURCES
from arena.model.text import listed
from arena.reports.site.pages import assets_in, site_templates
from arena.tools.kits import LANGUAGES

_HERE = Path(__file__).parent
_TIMESTAMP = re.compile(r"(\d{4}-\d\d-\d\d)T(\d\d:\d\d):\d\dZ")


def templates_for(contest: Contest) -> Environment:
    title = contest.settings.title or contest.settings.rules.game.title
    templates = site_templates(title, _HERE / "templates")
    templates.filters.update(timestamp=timestamp, listed=listed, with_times=with_times)
    templates.globals.update(
        upload_limits=contest.upload_limits,
        kept_sources=KEPT_SOURCES,
        max_members=MAX_MEMBERS,
        languages=LANGUAGES,
    )
    return templates


def with_times(text: str) -> Markup:
    """Marks each timestamp, so that the page shows it in the reader's zone."""
    return Markup(_TIMESTAMP.sub(r'<time datetime="\g<0>">\1 \2 UTC</time>', str(escape(text))))


def assets() -> Iterator[tuple[str, str]]:
    return assets_in(_HERE / "assets")

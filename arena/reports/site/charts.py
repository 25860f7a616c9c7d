"""Charts as inline SVG. They hold only numbers, and the site's stylesheet colours them."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from typing import Any
from xml.etree import ElementTree

import pygal
from markupsafe import Markup

from arena.reports.site.content import TIME_BOUNDS_MS
from arena.reports.site.history import MAX_POINTS, RankingHistory

_PLAIN = {
    "css": (),
    "js": (),
    "show_legend": False,
    "margin": 8,
    "truncate_label": -1,
    "max_scale": 6,
    "min_scale": 3,
    "style": pygal.style.Style(label_font_size=12, major_label_font_size=12),
}
_FEW_POINTS = 10
_UNUSED_TAGS = {"defs", "desc", "title", "script"}


def history_chart(history: RankingHistory, width: int, height: int) -> Markup:
    chart = pygal.XY(
        width=width,
        height=height,
        show_dots=len(history.games) == 1,
        margin_right=24,
        x_value_formatter="{:,.10g}".format,
        **_PLAIN,
    )
    # The first leap from the prior would flatten the rest, so it stays only in a short history.
    games = history.games
    start = bisect_left(games, games[-1] / MAX_POINTS) if len(games) > _FEW_POINTS else 0
    if games[-1] <= _FEW_POINTS:
        chart.x_labels = games  # pygal's own would count fractions of a game
    for line in history.lines:
        points = zip(games[start:], line[start:], strict=True)
        chart.add("", [point for point in points if point[1] is not None])
    return _inline(chart)


def times_chart(moves: Sequence[int]) -> Markup:
    return _bars(tuple(round(100 * count / sum(moves), 1) for count in moves))


@lru_cache(2048)  # A contest's board draws every bot's page again and again.
def _bars(percentages: tuple[float, ...]) -> Markup:
    chart = pygal.Bar(width=390, height=220, value_formatter="{:,.10g}%".format, **_PLAIN)
    chart.x_labels = [*(f"<{bound:g}".replace("000", "k") for bound in TIME_BOUNDS_MS), "more"]
    chart.add("", list(percentages))
    return _inline(chart)


def _inline(chart: Any) -> Markup:
    """Without pygal's script and styles, which would reach the whole page."""
    svg = ElementTree.fromstring(chart.render())
    for element in svg.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib.pop("id", None)
    for element in list(svg.iter()):
        element[:] = [child for child in element if child.tag not in _UNUSED_TAGS]
    return Markup(ElementTree.tostring(svg, encoding="unicode"))

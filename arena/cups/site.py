"""A cup's site: the overall table, and within it the report of each event."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from arena.cups.record import read_cup
from arena.cups.result import CupResult, open_runs, result_of
from arena.cups.table import RULE, Row
from arena.cups.text import event_heading, points_text
from arena.model.keys import derive, seed_key
from arena.model.names import PLAYOFF_NAME
from arena.reports.site.content import Report, build_report
from arena.reports.site.entries import RankingEntry, alias
from arena.reports.site.folder import PARTS
from arena.reports.site.pages import assets_for, render_site, site_templates
from arena.reports.site.wording import ban_in_words

_TEMPLATES = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class Part:
    """The report of an event or of the playoff."""

    name: str
    heading: str
    prefix: str
    """Its place on the site."""
    report: Report

    def entry(self, shown_name: str) -> RankingEntry:
        return next(it for it in self.report.ranking if it.name == shown_name)


class CupSite:
    def __init__(self, folder: Path, *, anonymous: bool, notes: bool) -> None:
        cup = read_cup(folder)
        with open_runs(cup, folder) as runs:
            self._result = result = result_of(cup, runs)
            self._rows = _by_lot(result) if anonymous else result.rows
            aliases = {it.bot: alias(at) for at, it in enumerate(self._rows, 1) if anonymous}
            reports = {
                name: build_report(run, anonymous=anonymous, notes=notes, aliases=aliases)
                for name, run in runs.items()
                if run.bots
            }
        self._aliases, self._commitment = aliases, None if anonymous else cup.commitment
        self._parts = dict(self._parts_of(reports))
        self.withheld = sum(it.overview.withheld for it in reports.values())

    def _parts_of(self, reports: Mapping[str, Report]) -> Iterator[tuple[str, Part]]:
        weights = {it.name: it.weight for it in self._result.cup.rule.events}
        for number, (name, report) in enumerate(reports.items(), 1):
            words = "-".join([str(number), *re.findall("[a-z0-9]+", name.lower())])
            report = replace(report, overview=replace(report.overview, commitment=self._commitment))
            heading = event_heading(name, weights.get(name, 1))
            yield name, Part(name, heading, f"{PARTS}/{words}/", report)

    def files(self) -> Iterator[tuple[str, str]]:
        templates = site_templates(self._result.cup.title or "Cup", _TEMPLATES)
        for part in self._parts.values():
            for path, text in render_site(part.report, templates, up="../../"):
                yield part.prefix + path, text
        yield from assets_for(None)
        page = templates.get_template("cup.html").render(
            root="",
            up="",
            rows=list(map(self._shown, self._rows)),
            events=[it for name, it in self._parts.items() if name != PLAYOFF_NAME],
            playoff=self._parts.get(PLAYOFF_NAME),
            notices=self._result.notices(),
            commitment=self._commitment,
            rule=RULE,
            points_text=points_text,
        )
        yield "index.html", page

    def _shown(self, row: Row) -> dict[str, object]:
        """A ban's own reason may quote a bot, so no template is given one."""
        is_anonymous = bool(self._aliases)
        name = self._aliases.get(row.bot, row.bot)
        return {
            **{key: getattr(row, key) for key in ("rank", "rank_low", "rank_high", "points")},
            "name": name,
            "author": "" if is_anonymous else row.author,
            "mark": row.ban.mark if row.ban else row.rank,
            "ban": row.ban and f"{row.ban.status.title()}: {ban_in_words(row.ban, is_anonymous)}",
            "events": {
                event: (it.rank, it.points, self._parts[event].entry(name))
                for event, it in row.events.items()
                if it
            },
        }


def _by_lot(result: CupResult) -> list[Row]:
    """Among equals, the alphabet would hint at the names."""
    key = seed_key(result.cup.seed)
    return sorted(
        result.rows,
        key=lambda it: (bool(it.ban), not it.ban and it.rank, derive(key, "alias", it.bot)),
    )

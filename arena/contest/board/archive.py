"""The runs that the board no longer shows, each as a site of its own with a way back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from arena.contest.organising.queue import count_done
from arena.contest.settings import Contest
from arena.model.errors import ArenaError
from arena.model.names import FINAL_NAME, PLAYOFF_NAME, STORE_NAME
from arena.reports.site.content import Counted, Report, build_report
from arena.reports.site.pages import render_site, site_templates
from arena.results.warnings import COPIES, OPEN_PHASE
from arena.store.reader import Run, read_run
from arena.system.log import LOG

_TEMPLATES = Path(__file__).with_name("archive_templates")
_OPEN = "open phase"


@dataclass(frozen=True)
class EarlierRun:
    season: int
    phase: str
    folder: Path
    prefix: str
    """Its place on the site."""


def for_the_public(counted: Counted) -> Counted:
    """Only the organiser is told of copies, and a page says by itself which phase it shows."""
    warnings = [it for it in counted.ranking.warnings if it.kind not in (COPIES, OPEN_PHASE)]
    return counted._replace(ranking=replace(counted.ranking, warnings=warnings))


class Archive:
    def __init__(self, contest: Contest, count_ladder: Callable[[Run], Counted]) -> None:
        self._contest = contest
        self._count_ladder = count_ladder
        self._revisions: dict[EarlierRun, object] = {}
        self._paths: dict[EarlierRun, list[str]] = {}
        self._looked_back: object = None
        self.playoff: Report | None = None
        """That of this season, whose bracket the board shows."""

    @property
    def paths(self) -> list[str]:
        return [path for paths in self._paths.values() for path in paths]

    @property
    def past(self) -> list[EarlierRun]:
        """The runs of earlier seasons that have their pages."""
        return [it for it in self._paths if it.season != self._contest.season]

    def new_pages(self, *, open_phase: bool, past: bool) -> list[tuple[str, str]]:
        """Renders those of the wanted runs that are new, or have changed."""
        contest = self._contest
        runs = [EarlierRun(contest.season, _OPEN, contest.folder, "open/")] if open_phase else []
        if (playoff := contest.db.playoff_folder) in contest.db.runs():
            runs.append(EarlierRun(contest.season, PLAYOFF_NAME, playoff, f"{PLAYOFF_NAME}/"))
        # Only an organiser's command changes a past season, so it is not opened at every look.
        if past and (done := count_done(contest.db)) != self._looked_back:
            runs += self._past_runs()
            self._looked_back = done
        return [page for earlier in runs for page in self._pages_of(earlier)]

    def _past_runs(self) -> Iterator[EarlierRun]:
        for season, folder in reversed(self._contest.db.past_seasons().items()):
            if season < self._contest.season:
                for name in (PLAYOFF_NAME, FINAL_NAME):
                    if (folder / name / STORE_NAME).exists():
                        yield EarlierRun(season, name, folder / name, f"seasons/{season}/{name}/")
                yield EarlierRun(season, _OPEN, folder, f"seasons/{season}/")

    def _pages_of(self, earlier: EarlierRun) -> list[tuple[str, str]]:
        with read_run(earlier.folder, inspect=False) as run:
            if (revision := run.revision) == self._revisions.get(earlier) or not run.bots:
                return []
            count = self._count_ladder if earlier.folder == self._contest.folder else Counted.of
            try:
                report = build_report(run, counted=for_the_public(count(run)))
            except ArenaError as error:  # The game of an old season may be gone.
                LOG.warning(f"season {earlier.season} has no pages: {error}")
                self._revisions[earlier] = revision
                self._paths.pop(earlier, None)
                return []
        if earlier.folder == self._contest.db.playoff_folder:
            self.playoff = report
        templates = site_templates(
            self._contest.settings.title or report.overview.title, _TEMPLATES
        )
        site = render_site(report, templates, earlier=earlier, up="../" * earlier.prefix.count("/"))
        pages = [(earlier.prefix + path, text) for path, text in site]
        self._revisions[earlier], self._paths[earlier] = revision, [path for path, _ in pages]
        return pages

"""Checking a tournament file's points against its roster and its run, and giving them out."""

from contextlib import suppress
from dataclasses import dataclass, replace
from math import fsum

from arena.config.csv_file import heading_key
from arena.config.grading_keys import Threshold
from arena.grading.lateness import Lateness, LateRules
from arena.grading.points import Mark, marks_of, points_of
from arena.model.errors import InputError, suggestion
from arena.model.listener import Listener
from arena.model.names import same_name
from arena.model.text import counted, listed
from arena.results.ranking import Ranking, rank
from arena.sources.courses.roster import Roster
from arena.sources.courses.system import record_of
from arena.store.reader import Run
from arena.store.records import Student
from arena.system.workspace import temporary_workspace
from arena.tournament.defaults import with_defaults
from arena.tournament.entrants import find_field
from arena.tournament.play import secrets_of
from arena.tournament.settings import Settings
from arena.tournament.submissions import roster_of


@dataclass(frozen=True)
class Grade:
    """What one student gets."""

    earned: float
    penalty: float
    lateness: Lateness | None

    @property
    def points(self) -> float:
        return round(self.earned - self.penalty, 6)


@dataclass(frozen=True)
class Grades:
    ranking: Ranking
    marks: dict[str, list[Mark]]
    """By bot."""
    students: dict[str | None, dict[Student, Grade]]
    """By bot. What a missing submission gets is for the teacher, so it is not in here."""
    most: float
    roster: Roster | None
    column: int
    heading: str
    """For a column that the roster does not have yet."""

    def by_id(self) -> dict[str, Grade]:
        """Returns the grades that go into the gradebook."""
        return {
            student.id: self.students[it.bot][student]
            for student, it in self.ranking.course.members()
            if it.bot and it.is_listed
        }


def grade(settings: Settings, run: Run, listener: Listener) -> Grades:
    """Raises InputError unless the run is finished, and is of today's download and roster."""
    ranking = rank(run)
    thresholds = _thresholds(settings, ranking)
    roster = roster_of(settings, listener)
    _check_current(settings, run, ranking)
    most = round(fsum(it.points for it in thresholds), 6)
    column = _column(settings, roster, most, listener) if roster else 0
    marks = {it: marks_of(ranking, it, thresholds) for it in ranking.head_to_head}
    rules = LateRules(settings, ranking.course, roster)
    students: dict[str | None, dict[Student, Grade]] = {}
    for student, it in ranking.course.members():
        if it.bot:
            earned, lateness = points_of(marks.get(it.bot, ())), rules.lateness(student, it)
            penalty = settings.grading.penalty_on(earned) if lateness is Lateness.LATE else 0
            students.setdefault(it.bot, {})[student] = Grade(earned, penalty, lateness)
    heading = settings.grading.column or "points"
    return Grades(ranking, marks, students, most, roster, column, heading)


def _thresholds(settings: Settings, ranking: Ranking) -> list[Threshold]:
    error, place = settings.origin.error, ("grading", "thresholds")
    if not ranking.baselines:
        raise error(("bots",), "points need a gauntlet; mark some bots with baseline = true")
    if not settings.grading.thresholds:
        example = '[{ baseline = "random", share = 0.6, points = 5 }]'
        raise error(place, f"is missing; under [grading], write thresholds = {example}")
    found = []
    for at, it in enumerate(settings.grading.thresholds):
        name = next((name for name in ranking.baselines if same_name(name, it.baseline)), None)
        if name is None:
            cause = f"'{it.baseline}' is no baseline; {suggestion(it.baseline, ranking.baselines)}"
            raise error((*place, at, "baseline"), cause)
        if any(row.bot == name and row.ban for row in ranking.standings):
            cause = f"'{name}' is disqualified, so nobody could earn these points"
            raise error((*place, at, "baseline"), cause)
        if it.score is not None and not ranking.by_score:
            raise error((*place, at, "score"), 'needs objective = "score"')
        found.append(replace(it, baseline=name))
    return found


def _check_current(settings: Settings, run: Run, ranking: Ranking) -> None:
    advice = "run `arena tournament` first"
    if not run.course.system:
        cause = "is missing, and the run knows no students; set it"
        raise settings.origin.error(("roster",), f"{cause}, and {advice}")
    if ranking.missing or run.counted_deals < settings.deals:
        raise InputError(f"{run.folder}: is unfinished; {advice}")
    settings = with_defaults(settings, run.folder, Listener())
    with temporary_workspace("grade") as scratch:
        entrants, course = find_field(
            settings, secrets_of(settings, run.folder), scratch, Listener()
        )
    submitted = {it.bot for it in course.submissions}
    changed = [
        it.name
        for it in entrants
        if it.name in submitted
        and (it.name not in run.bots or run.bots[it.name].fingerprint != it.fingerprint)
    ]
    if changed:
        cause = f"has not played the latest files of {counted(len(changed), 'submission')}"
        raise InputError(f"{run.folder}: {cause} ({listed(changed)}); {advice}")
    if course != run.course:
        raise InputError(f"{run.folder}: is of another roster or download; {advice}")


def _column(settings: Settings, roster: Roster, most: float, listener: Listener) -> int:
    width = max(len(row.cells) for row in roster.rows)
    if (header := roster.header) is None:
        return width
    if cause := roster.system.why_no_points(list(map(heading_key, header.cells))):
        raise settings.origin.error(("roster",), cause)
    try:
        column = roster.system.grade_column(header.cells, settings.grading.column)
    except ValueError as error:
        raise settings.origin.error(("grading", "column"), str(error)) from error
    if column == len(header.cells):  # A column without a heading may hold something too.
        return max(column, width)
    if all(it.cells[column:][:1] == (it.name,) for it in roster.members):
        raise settings.origin.error(("grading", "column"), "holds the students; name a new column")
    records = [record_of(header, row) for row in roster.rows]
    stated = roster.system.most_points(records, heading_key(header.cell(column)))
    with suppress(ValueError):
        if (possible := float(stated.replace(",", "."))) != most:
            listener.warn(f"the thresholds add up to {most:g}, but the assignment has {possible:g}")
    return column

"""The roster with its points, and the feedback, as the course system takes them back."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from arena.grading.feedback import feedback_for, text_of, write_files
from arena.grading.grades import Grades
from arena.grading.points import Mark, points_of
from arena.model.text import counted, printable
from arena.reports.ranking import spreadsheet_cell, warning_lines
from arena.reports.students import course_summary, who, whose
from arena.sources.courses.roster import SYSTEMS, Roster
from arena.store.reader import Run
from arena.store.records import HandIn, Student

_SIGNED_NUMBER = re.compile(r" *-([0-9][0-9.,]*%?)? *")


def write_grades(run: Run, grades: Grades, out: Path) -> list[str]:
    """Returns the teacher's summary, which it also writes."""
    system, by_hand = SYSTEMS[run.course.system], []
    out.mkdir(parents=True, exist_ok=True)
    with ZipFile(out / "feedback.zip", "w", ZIP_DEFLATED) as archive:
        for it, folder, files in feedback_for(run, grades.ranking, partial(_point_lines, grades)):
            write_files(out / "feedback" / folder, files)
            matched = system.feedback_files(folder, files) if it.students else {}
            for name, text in matched.items():
                archive.writestr(name, text)
            by_hand += [whose(it)] if it.students and not matched else []
    summary = list(_summary(grades))
    if by_hand:
        cause = f"{system.title} could not match their feedback, so feedback.zip lacks"
        summary += ["", f"{cause}: {'; '.join(by_hand)}. It is in the folder feedback."]
    write_files(out, {"gradebook.csv": _gradebook(grades), "summary.txt": text_of(summary)})
    return summary


def _points(grades: Grades) -> dict[str, str]:
    """Returns the points by student id. What a missing submission gets is for the teacher."""
    return {
        student.id: _number(points_of(grades.marks.get(it.bot, ())))
        for student, it in grades.ranking.course.members()
        if it.bot and it.is_listed
    }


def _number(value: float) -> str:
    return f"{value:f}".rstrip("0").rstrip(".")


def _gradebook(grades: Grades) -> str:
    points = _points(grades)
    if grades.roster is None:
        students = [it for it, _ in grades.ranking.course.members()]
        rows = [(it.id, it.name, points[it.id]) for it in students]
        return _csv([("student_id", "name", "points"), *rows], "\n")
    return _csv(_filled_in(grades.roster, grades, points), "\r\n")


def _csv(rows: Iterable[Iterable[str]], line_end: str) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator=line_end).writerows(map(_harmless, row) for row in rows)
    return text.getvalue()


def _harmless(cell: str) -> object:
    """Canvas and Moodle match a row by its number, so a name may gain an apostrophe or an escape.

    They also read grades and dates back, so a signed number or a lone dash stays as it is.
    """
    return cell if _SIGNED_NUMBER.fullmatch(cell) else spreadsheet_cell(printable(cell))


def _filled_in(roster: Roster, grades: Grades, points: dict[str, str]) -> Iterator[list[str]]:
    cells = {it.line: points[it.id] for it in roster.members if it.id in points}
    if roster.header and not roster.header.cell(grades.column):
        cells[roster.header.line] = grades.heading
    for row in filter(None, (roster.header, *roster.rows)):
        typed = row.typed + [""] * (grades.column + 1 - len(row.typed))
        typed[grades.column] = cells.get(row.line, typed[grades.column])
        yield typed


def _mark_text(mark: Mark) -> str:
    threshold = mark.threshold
    form = "{:.4g}" if threshold.share is None else "{:.1%}"
    level, value, low, high = map(form.format, (threshold.level, mark.value, mark.low, mark.high))
    return f"{value} ({low} to {high}) against {threshold.baseline}, where {level} is needed"


def _point_lines(grades: Grades, submission: HandIn) -> Iterator[str]:
    marks = grades.marks.get(submission.bot or "", [])
    yield f"Points: {_number(points_of(marks))} of {_number(grades.most)}"
    for it in marks:
        earned, close = _number(points_of([it])), "; more deals could change that" * it.is_close
        yield f"  {earned} of {_number(it.threshold.points)} for {_mark_text(it)}{close}"


def _summary(grades: Grades) -> Iterator[str]:
    ranking, points = grades.ranking, _points(grades)
    members = ranking.course.members()
    bans = {it.bot: it.ban.reason for it in ranking.standings if it.ban}
    broken = [f"  {who(one)}: {bans[it.bot]}" for one, it in members if it.bot in bans]
    missing = sum(it.bot is None for _, it in members)
    yield (
        f"{counted(len(members), 'student')}: {len(members) - len(broken) - missing:,} graded, "
        f"{len(broken):,} broken, and {missing:,} with nothing handed in, who get no grade."
    )
    close = [
        f"  {who(one)}: {_mark_text(mark)}"
        for one, it in members
        for mark in grades.marks.get(it.bot or "", ())
        if mark.is_close
    ]
    sections = {
        "Broken, so 0 points:": broken,
        "Too close to call; raise deals to settle these:": close,
        "Earlier grades that the gradebook replaces:": list(_replaced(grades, points)),
        "Also:": [f"  {it}" for it in (*course_summary(ranking.course), *warning_lines(ranking))],
    }
    for heading, lines in sections.items():
        yield from ["", heading, *lines] if lines else ()


def _replaced(grades: Grades, points: dict[str, str]) -> Iterator[str]:
    for it in grades.roster.members if grades.roster else ():
        old = "".join(it.cells[grades.column :][:1]).replace(",", ".")
        plain = old.rstrip("0").rstrip(".") if "." in old else old
        if old and plain != points.get(it.id, plain):
            yield f"  {who(Student(it.id, it.name))}: {old} becomes {points[it.id]}"

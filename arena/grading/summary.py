"""What a teacher should read before uploading the grades."""

from collections.abc import Iterator

from arena.grading.grades import Grades
from arena.grading.wording import late_remark, mark_text, number
from arena.model.text import counted
from arena.reports.ranking import warning_lines
from arena.reports.students import course_summary, who
from arena.sources.courses.system import record_of
from arena.store.records import Student


def summary_lines(grades: Grades) -> Iterator[str]:
    ranking = grades.ranking
    members = ranking.course.members()
    bans = {it.bot: it.ban.reason for it in ranking.standings if it.ban}
    broken = [f"{who(one)}: {bans[it.bot]}" for one, it in members if it.bot in bans]
    missing = sum(it.bot is None for _, it in members)
    yield (
        f"{counted(len(members), 'student')}: {len(members) - len(broken) - missing:,} graded, "
        f"{len(broken):,} broken, and {missing:,} with nothing handed in, who get no grade."
    )
    close = [
        f"{who(one)}: {mark_text(mark)}"
        for one, it in members
        for mark in grades.marks.get(it.bot or "", ())
        if mark.is_close
    ]
    late = [
        f"{who(one)}: {late_remark(grade)}"
        for own in grades.students.values()
        for one, grade in own.items()
        if grade.lateness
    ]
    steps = grades.roster.system.upload_steps if grades.roster else ()
    sections = {
        "Broken, so 0 points:": broken,
        "Too close to call; raise deals to settle these:": close,
        "The late penalty:": late,
        "Earlier grades that the gradebook replaces:": list(_replaced(grades)),
        "Also:": [*course_summary(ranking.course), *warning_lines(ranking)],
        "To upload, in this order:": [f"{at}. {it}" for at, it in enumerate(steps, 1)],
        "The import may skip these, so check them afterwards:": list(_skipped(grades)),
    }
    for heading, lines in sections.items():
        yield from ["", heading, *(f"  {it}" for it in lines)] if lines else ()


def _replaced(grades: Grades) -> Iterator[str]:
    points = {student: number(it.points) for student, it in grades.by_id().items()}
    for it in grades.roster.members if grades.roster else ():
        old = "".join(it.cells[grades.column :][:1]).replace(",", ".")
        plain = old.rstrip("0").rstrip(".") if "." in old else old
        if old and plain != points.get(it.id, plain):
            yield f"{who(Student(it.id, it.name))}: {old} becomes {points[it.id]}"


def _skipped(grades: Grades) -> Iterator[str]:
    if not (roster := grades.roster) or not roster.header:
        return
    given, rows = grades.by_id(), {row.line: row for row in roster.rows}
    for it in (it for it in roster.members if it.id in given):
        points = given[it.id].points
        if cause := roster.system.why_skipped(record_of(roster.header, rows[it.line]), points):
            yield f"{who(Student(it.id, it.name))} gets {number(points)}, but {cause}"

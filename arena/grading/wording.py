"""Points, and the reasons for them, in words."""

from collections.abc import Iterator

from arena.grading.grades import Grade, Grades
from arena.grading.lateness import Lateness
from arena.grading.points import Mark, points_of
from arena.reports.students import who
from arena.store.records import HandIn


def number(value: float) -> str:
    return f"{value:f}".rstrip("0").rstrip(".")


def mark_text(mark: Mark) -> str:
    threshold = mark.threshold
    form = "{:.4g}" if threshold.share is None else "{:.1%}"
    level, value, low, high = map(form.format, (threshold.level, mark.value, mark.low, mark.high))
    return f"{value} ({low} to {high}) against {threshold.baseline}, where {level} is needed"


def late_remark(grade: Grade) -> str:
    penalty, earned = number(grade.penalty), number(grade.earned)
    return {
        Lateness.LATE: f"late, so {penalty} taken off the {earned} earned",
        Lateness.EXCUSED: "late, but excused, so nothing taken off",
        Lateness.UNKNOWN: "not known to be late or on time, so nothing taken off",
        None: "",
    }[grade.lateness]


def point_lines(grades: Grades, submission: HandIn) -> Iterator[str]:
    """The members of a group are named only if their grades differ."""
    own = grades.students.get(submission.bot) or {}
    alike = len(set(own.values())) == 1
    for student, grade in list(own.items())[: 1 if alike else None]:
        whose, remark = "" if alike else f" for {who(student)}", late_remark(grade)
        total = f"Points{whose}: {number(grade.points)} of {number(grades.most)}"
        yield f"{total}; {remark}" if remark else total
    for it in grades.marks.get(submission.bot or "", []):
        earned, close = number(points_of([it])), "; more deals could change that" * it.is_close
        yield f"  {earned} of {number(it.threshold.points)} for {mark_text(it)}{close}"

"""A class's students, in the gradebook, the JSON and the teacher's summary."""

from collections.abc import Iterator, Sequence
from typing import Any

from arena.model.text import counted, listed
from arena.results.ranking import Ranking, Standing
from arena.store.records import Course, HandIn, Student

NOTHING = "nothing was handed in"
_EVERY_NAME = 1000


def who(student: Student) -> str:
    return student.name if student.name == student.id else f"{student.name} ({student.id})"


def whose(submission: HandIn) -> str:
    return listed([*map(who, submission.students)] or [submission.bot or ""], _EVERY_NAME)


def shown_name(ranking: Ranking, standing: Standing) -> str:
    """In a class a bot is named by an id, which tells a teacher little."""
    is_named = ranking.course.system and standing.author
    return who(Student(standing.bot, standing.author)) if is_named else standing.bot


def students_data(ranking: Ranking) -> list[dict[str, Any]]:
    bans = {it.bot: it.ban for it in ranking.standings if it.ban}
    return [
        {
            "student_id": student.id,
            "name": student.name,
            "bot": it.bot,
            "status": "missing" if it.bot is None else ban.status if ban else "ok",
            "reason": NOTHING if it.bot is None else ban and ban.reason,
            "late": it.late,
            "remarks": list(it.remarks),
        }
        for student, it in ranking.course.members()
        for ban in [bans.get(it.bot or "")]
    ]


def with_students(ranking: Ranking, rows: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Turns a row for each bot into one for each student, and keeps the bots of nobody."""
    remarks = {it.bot: it.remarks for it in ranking.course.submissions}
    blank = dict.fromkeys(rows[0], "") if rows else {}
    students = students_data(ranking)

    def joined(row: dict[str, Any], student: dict[str, Any]) -> dict[str, Any]:
        late = {True: "true", False: "false", None: ""}[student.get("late")]
        own = {"author": student["name"]} if student else {}
        return (
            row
            | own
            | {
                "student_id": student.get("student_id", ""),
                "late": late,
                "remarks": "; ".join(remarks.get(row["bot"], ())),
            }
        )

    played = [
        joined(row, student)
        for row in rows
        for student in [it for it in students if it["bot"] == row["bot"]] or [{}]
    ]
    missing = blank | {"status": "missing", "reason": NOTHING}
    return played + [joined(missing, it) for it in students if it["bot"] is None]


def course_summary(course: Course) -> Iterator[str]:
    """Yields all that a teacher should know of how the submissions were read."""
    for it in course.submissions:
        yield from (f"{whose(it)}: {remark}." for remark in it.remarks)
    members = course.members()
    if late := [who(student) for student, it in members if it.late]:
        yield f"Late: {'; '.join(late)}."
    if missing := [who(student) for student, it in members if it.bot is None]:
        yield f"Nothing from {counted(len(missing), 'student')}: {'; '.join(missing)}."
    if course.unmatched:
        yield f"Nobody's, so not entered: {listed(course.unmatched, _EVERY_NAME)}."

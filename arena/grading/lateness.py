"""Whose work is late, and who is excused from the penalty."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from arena.config.csv_file import heading_key
from arena.model.errors import suggestion
from arena.model.names import same_name
from arena.model.text import listed, one_line
from arena.reports.students import who
from arena.sources.courses.roster import Roster
from arena.sources.courses.system import Member, spellings
from arena.store.records import Course, HandIn, Student
from arena.tournament.settings import Settings


class Lateness(Enum):
    LATE = auto()
    EXCUSED = auto()
    UNKNOWN = auto()


class LateRules:
    """Raises InputError for a penalty that cannot be applied, and for an unknown name."""

    def __init__(self, settings: Settings, course: Course, roster: Roster | None) -> None:
        self._members = {it.id: Member(it.id, it.name) for it, _ in course.members()}
        self._members |= {it.id: it for it in roster.members} if roster else {}
        self._excused = set(_excused(settings, list(self._members.values())))
        self._has_penalty = bool(settings.grading.late_penalty)
        if self._has_penalty and {it.late for it in course.submissions if it.bot} == {None}:
            cause = "cannot be applied, as neither the download nor the roster says what is late"
            raise settings.origin.error(("grading", "late_penalty"), cause)

    def lateness(self, student: Student, work: HandIn) -> Lateness | None:
        """Returns None for work that was on time, and for all work if there is no penalty."""
        # One member of a group may have had an extension.
        if not self._has_penalty or False in (work.late, self._members[student.id].late):
            return None
        if student.id in self._excused:
            return Lateness.EXCUSED if work.late else None
        return Lateness.LATE if work.late else Lateness.UNKNOWN


def _excused(settings: Settings, members: Sequence[Member]) -> Iterator[str]:
    for at, typed in enumerate(map(str, settings.grading.excused)):
        place, key, shown = ("grading", "excused", at), heading_key(typed), one_line(typed, 80)
        found = [it for it in members if same_name(it.id, typed)] or [
            it for it in members if key and key in map(heading_key, spellings(it))
        ]
        if len(found) > 1:
            names = listed([who(Student(it.id, it.name)) for it in found])
            raise settings.origin.error(place, f"'{shown}' could be any of {names}; write the id")
        if not found:
            advice = suggestion(shown, {it.name for it in members})
            advice = advice if advice.endswith("?") else "write a name or an id from the roster"
            raise settings.origin.error(place, f"'{shown}' is no student of this class; {advice}")
        yield found[0].id

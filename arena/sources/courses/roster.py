"""The roster that a course system exports."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.config.csv_file import Row, heading_key
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.text import one_line
from arena.sources.courses.canvas import Canvas
from arena.sources.courses.classroom import Classroom
from arena.sources.courses.classroom50 import Classroom50
from arena.sources.courses.moodle import Moodle
from arena.sources.courses.system import (
    TITLE_ROWS,
    CourseSystem,
    Member,
    Record,
    record_of,
    records_under,
)

PLAIN = CourseSystem()
SYSTEMS = {it.name: it for it in (Canvas(), Moodle(), Classroom50(), Classroom(), PLAIN)}


@dataclass(frozen=True)
class Roster:
    system: CourseSystem
    header: Row | None
    rows: Sequence[Row]
    """All that stands below the header, also the rows that are no students."""
    members: Sequence[Member]


def exported_roster(path: Path, rows: list[Row], listener: Listener) -> Roster | None:
    """Returns None if the file has the header of no course system."""
    for at, header in enumerate(rows[:TITLE_ROWS]):
        headings = list(map(heading_key, header.cells))
        if system := next((it for it in SYSTEMS.values() if it.is_header(headings)), None):
            body = rows[at + 1 :]
            return Roster(system, header, body, _members(path, system, header, body, listener))
    return None


def _members(
    path: Path, system: CourseSystem, header: Row, rows: list[Row], listener: Listener
) -> list[Member]:
    members: dict[str, Member] = {}
    for row in rows:
        place = f"{path}, line {row.line}"
        if len(row.cells) > len(header.typed):
            raise InputError(f"{place}: has more cells than the header; put the name in quotes")
        try:
            member = None if row.cells == header.cells else system.member(record_of(header, row))
        except ValueError as error:
            raise InputError(f"{place}: {one_line(str(error), 200)}") from error
        if member is None:
            continue
        member = replace(member, name=one_line(member.name, 200) or member.id)
        if earlier := members.get(member.id):
            again = f"{place}: '{one_line(member.id, 80)}' is also on line {earlier.line}"
            if replace(earlier, line=0, cells=()) != member:
                raise InputError(f"{again}, with other details; each student needs an id")
            listener.warn(f"{again}, and counts once")
        else:
            members[member.id] = replace(member, line=row.line, cells=tuple(row.cells))
    return list(members.values())


def with_groups(path: Path, rows: list[Row], roster: Roster) -> Roster:
    """Adds the groups from a system that exports them apart from its roster."""
    known = [system.group_columns for system in SYSTEMS.values() if system.group_columns]
    for columns in known:
        if (records := records_under(columns, rows)) is not None:
            groups = _groups(path, records, *map(heading_key, columns))
            members = [replace(it, group=groups.get(it.id.lower(), "")) for it in roster.members]
            if not any(member.group for member in members):
                raise InputError(f"{path}: puts nobody on the roster in a group")
            return replace(roster, members=members)
    expected = ", or ".join(" and ".join(columns) for columns in known)
    raise InputError(f"{path}, line 1: expected the columns {expected}")


def _groups(path: Path, records: dict[int, Record], id_key: str, group_key: str) -> dict[str, str]:
    groups: dict[str, str] = {}
    for line, record in records.items():
        student, group = record[id_key], record[group_key]
        if student and group and groups.setdefault(student.lower(), group) != group:
            cause = f"'{one_line(student, 80)}' is in a second group; leave one of the rows out"
            raise InputError(f"{path}, line {line}: {cause}")
    return groups

"""Entering a folder or download of submissions, and keeping track of whose they are."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from os.path import realpath
from pathlib import Path

from arena.config.tournament_keys import MAX_BOTS
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.names import MAX_NAME, folded, name_from
from arena.model.text import counted, one_line
from arena.sources.archives import ARCHIVE_SUFFIX
from arena.sources.bot_files import is_submission, source_name
from arena.sources.bundle import Bundle
from arena.sources.courses.class_list import read_roster
from arena.sources.courses.download import (
    Work,
    assembled,
    download_entries,
    sort_by_owner,
    system_of,
)
from arena.sources.courses.roster import PLAIN, Roster
from arena.sources.courses.system import CourseSystem, Member
from arena.sources.entrant import Broken, Entrant
from arena.store.records import Course, Fingerprint, HandIn, Student
from arena.tournament.settings import Settings

Opener = Callable[[str, Path, str], Entrant]
"""From a bot's name, its path and its name in messages. It raises InputError."""


def roster_of(settings: Settings, listener: Listener) -> Roster | None:
    origin = settings.origin
    if settings.groups and not settings.roster:
        raise origin.error(("groups",), "needs a roster")
    if settings.roster is None:
        return None
    if settings.submissions is None:
        raise origin.error(("roster",), "needs submissions")
    groups = origin.beside(settings.groups) if settings.groups else None
    try:
        return read_roster(origin.beside(settings.roster), groups, listener)
    except InputError as error:
        raise InputError(error.describe({})) from error  # Its hints name flags of another command.


class SubmissionReader:
    """Reads what `submissions` names. Only the organiser's mistakes raise InputError."""

    def __init__(self, settings: Settings, scratch: Path, listener: Listener) -> None:
        self._settings, self._scratch, self._listener = settings, scratch, listener
        self._roster = roster_of(settings, listener)
        self._taken: set[str] = set()
        self.entrants: list[Entrant] = []

    def enter(self, listed: Sequence[Entrant], opener: Opener) -> Course:
        if self._settings.submissions is None:
            return Course()
        self._taken = {folded(it.name) for it in listed}
        path = self._settings.origin.beside(self._settings.submissions)
        if not path.is_dir() and not (path.is_file() and ARCHIVE_SUFFIX.search(path.name)):
            cause = "is no folder, nor a zip or tar archive" if path.exists() else "no such folder"
            raise self._settings.origin.error(("submissions",), f"{cause}: {path}")
        own = [self._settings.roster, self._settings.groups]
        own_paths = {realpath(self._settings.origin.beside(it)) for it in own if it}
        entries = [
            it for it in download_entries(path, self._scratch) if realpath(it) not in own_paths
        ]
        system = PLAIN if self._settings.plain_folder else system_of(entries, self._roster)
        if system is PLAIN and self._roster is None:
            return self._enter_plain(path, entries, opener)
        if self._roster is None:
            self._listener.note(
                f"{path} is read as a download from {system.title}; "
                "plain_folder = true would enter each file by itself"
            )
        return self._enter_class(system, entries, opener)

    def _enter_plain(self, path: Path, entries: list[Path], opener: Opener) -> Course:
        if others := [name_from(it.name) for it in entries if not is_submission(it)]:
            kinds = "only folders, zip and tar archives, and .py, .c and .cpp files are entered"
            self._listener.warn(f"{path}: {kinds}, not: {', '.join(others)}")
        paths = list(filter(is_submission, entries))
        self._check_count(len(paths))
        submissions = []
        for it in paths:
            name = self._free_name(source_name(it), name_from(it.name))
            remarks = self._add(name, {"": it}, partial(opener, name), it.name)
            submissions.append(HandIn(name, remarks=remarks))
        return Course("", tuple(submissions))

    def _enter_class(self, system: CourseSystem, entries: list[Path], opener: Opener) -> Course:
        members = self._roster.members if self._roster else []
        parts = system.parts(entries, members)
        works = [
            it
            for it in sort_by_owner(system, parts, members)
            if it.owners or system is not PLAIN or any(is_submission(own.path) for own in it.parts)
        ]
        self._check_count(sum(not it.owners for it in works))  # The roster has its own limit.
        if self._roster and works and not any(it.owners for it in works):
            raise self._settings.origin.error(("roster",), _mismatch(system, works, self._roster))
        submissions = [self._enter_work(system, it, opener) for it in works]
        present = {owner.id for it in works for owner in it.owners}
        submissions += [_absent(system, it) for it in members if it.id not in present]
        used = {part.path for it in works for part in it.parts}
        used |= {it for it in entries if it.name in system.own_files}
        unmatched = tuple(one_line(it.name, 200) for it in entries if it not in used)
        return Course(system.name, tuple(submissions), unmatched)

    def _enter_work(self, system: CourseSystem, work: Work, opener: Opener) -> HandIn:
        name, newest = self._free_name(name_from(work.name)), work.newest
        selection = system.select(work.parts, work.owners)
        remarks = [one_line(it, 300) for it in selection.remarks]
        students = tuple(Student(it.id, it.name) for it in work.owners)
        if not students:
            students = (Student(name_from(newest.key), name_from(newest.owner or newest.key)),)
            remarks += ["it matches nobody on the roster"] if self._roster else []
        remarks += self._add(name, selection.files, partial(opener, name), "the submission")
        author = students[0].name if len(students) == 1 else name
        self.entrants[-1] = replace(self.entrants[-1], author=author)
        marks = {newest.late, selection.late, *(it.late for it in work.owners)} - {None}
        late, label = any(marks) if marks else None, one_line(newest.label, 200)
        is_listed = bool(work.owners) or self._roster is None
        return HandIn(name, students, label, late, tuple(remarks), is_listed)

    def _add(
        self, name: str, files: dict[str, Path], opener: Callable[[Path, str], Entrant], shown: str
    ) -> tuple[str, ...]:
        """Enters the bot, even a broken one, and returns any doubt about what was meant."""
        try:
            entrant = opener(assembled(files, self._scratch), shown)
        except InputError as error:
            entrant = Entrant(name, Broken(one_line(str(error), 500)), Fingerprint({}))
        self.entrants.append(entrant)
        doubt = entrant.source.doubt if isinstance(entrant.source, Bundle) else None
        return (doubt,) if doubt else ()

    def _free_name(self, *wanted: str) -> str:
        name = next(it for it in _with_copies(wanted) if folded(it) not in self._taken)
        self._taken.add(folded(name))
        return name

    def _check_count(self, submitted: int) -> None:
        if submitted > MAX_BOTS:
            raise too_many_bots(self._settings, "submissions", submitted)


def too_many_bots(settings: Settings, key: str, total: int) -> InputError:
    return settings.origin.error((key,), f"has {total:,} bots, over the limit of {MAX_BOTS:,}")


def _absent(system: CourseSystem, member: Member) -> HandIn:
    students, label = (Student(member.id, member.name),), system.label_for(member)
    return HandIn(None, students, label, remarks=system.remarks_on_absence(member))


def _with_copies(names: Sequence[str]) -> Iterator[str]:
    yield from names
    yield from (f"{names[0][: MAX_NAME - 7]} ({copy})" for copy in count(2))


def _mismatch(system: CourseSystem, works: Sequence[Work], roster: Roster) -> str:
    language = " in English" if roster.system is PLAIN else ""
    return system.why_unmatched(works[0].newest) or (
        f"has the owner of none of the {counted(len(works), 'submission')}, which are laid out as "
        f"in {system.title}; export it{language} from the same course, and keep its columns "
        "in order"
    )

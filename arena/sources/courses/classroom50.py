"""classroom50: the folder of `gh teacher download`, and the classroom's roster.csv."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena.config.csv_file import heading_key, rows_of
from arena.config.text_file import read_spreadsheet_text
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.text import one_line
from arena.sources.courses.repositories import owners_by_folder, slug
from arena.sources.courses.system import CourseSystem, DownloadPart, Member, Record, records_under

_SCORES = "scores.csv"
_STAFF = ("teacher", "instructor", "hta", "ta")
_GROUP = re.compile(r"group-\d+")
_LATE = {"true": True, "false": False, "": None}


class Classroom50(CourseSystem):
    name = title = "classroom50"
    group_columns = ("username", "group")
    own_files = (_SCORES,)

    def is_header(self, headings: Sequence[str]) -> bool:
        return {"username", "firstname", "lastname", "githubid"} <= set(headings)

    def member(self, record: Record) -> Member | None:
        """A student who has yet to accept an invitation has no username."""
        if heading_key(record.get("role", "")) in _STAFF:
            return None
        account, email = record["username"], record.get("email", "")
        if not (identifier := account or email or record["githubid"]):
            raise ValueError("has no username, email or github_id")
        return Member(identifier, f"{record['firstname']} {record['lastname']}", email, account)

    def parts(self, entries: Sequence[Path], members: Sequence[Member]) -> list[DownloadPart]:
        if not members:
            return []
        known = {slug(it.account) for it in members if it.account}
        found = owners_by_folder(entries, lambda it: it in known or bool(_GROUP.fullmatch(it)))
        scores = [it for it in entries if it.name == _SCORES]
        late = _lateness(scores[0]) if found and scores else {}
        parts = []
        for path, owner in found.items():
            part = DownloadPart(path, owner, owner, path.name)
            accounts = [slug(it.account) for it in self.owners(part, members)] or [owner]
            marks = [it for it in map(late.get, accounts) if it is not None]
            parts.append(replace(part, late=any(marks) if marks else None))
        return parts

    def owners(self, part: DownloadPart, members: Sequence[Member]) -> list[Member]:
        """A member of a group gets its result, and not that of a repository of their own."""
        return [it for it in members if slug(it.group or it.account) == part.key]

    def why_unmatched(self, part: DownloadPart) -> str | None:
        if not _GROUP.fullmatch(part.key):
            return None
        return "does not say who is in which group; export the groups as CSV, and set groups"


def _lateness(path: Path) -> dict[str, bool | None]:
    """The file has a row for each submission, and a student's newest comes first."""
    rows = rows_of(path, read_spreadsheet_text(path, Listener()))
    if (records := records_under(("username", "late"), rows)) is None:
        raise InputError(f"{path}, line 1: expected the columns username and late")
    late: dict[str, bool | None] = {}
    for line, record in records.items():
        if (mark := record["late"].lower()) not in _LATE:
            cause = f"late should be true or false, not '{one_line(record['late'], 40)}'"
            raise InputError(f"{path}, line {line}: {cause}")
        late.setdefault(slug(record["username"]), _LATE[mark])
    return late

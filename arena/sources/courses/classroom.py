"""GitHub Classroom: the cloned repositories of an assignment, and the class's roster."""

import re
from collections.abc import Sequence
from pathlib import Path

from arena.sources.courses.repositories import owners_by_folder, slug
from arena.sources.courses.system import (
    CourseSystem,
    DownloadPart,
    Member,
    Record,
    Selection,
    one_taken,
)


class Classroom(CourseSystem):
    name, title = "classroom", "GitHub Classroom"

    def is_header(self, headings: Sequence[str]) -> bool:
        return {"identifier", "githubusername"} <= set(headings)

    def member(self, record: Record) -> Member | None:
        """The column `name` is a profile's nickname, which anyone can choose."""
        if not (identifier := record["identifier"]):
            raise ValueError("has no identifier")
        account, group = record["githubusername"], record.get("groupname", "")
        return Member(identifier, identifier, account=account, group=group)

    def parts(self, entries: Sequence[Path], members: Sequence[Member]) -> list[DownloadPart]:
        owners = {slug(name) for it in members for name in (it.account, it.group) if name}
        parts = []
        for path, owner in owners_by_folder(entries, owners.__contains__).items():
            # An assignment that is accepted twice gets a second, numbered repository.
            first = re.sub(r"-\d$", "", owner)
            key = first if owner not in owners and first in owners else owner
            parts.append(DownloadPart(path, key, key, path.name, number=int(key == owner)))
        return parts

    def owners(self, part: DownloadPart, members: Sequence[Member]) -> list[Member]:
        group = [it for it in members if slug(it.group) == part.key]
        return group or [it for it in members if slug(it.account) == part.key]

    def identity(self, part: DownloadPart, owners: Sequence[Member]) -> str:
        is_group = owners and slug(owners[0].group) == part.key
        return part.key if is_group or not owners else min(it.id for it in owners)

    def select(self, parts: Sequence[DownloadPart], owners: Sequence[Member]) -> Selection:
        taken, *others = sorted(parts, key=lambda it: -it.number)
        remarks = one_taken(taken, others)
        if len(owners) > 1 and slug(owners[0].group) != taken.key:
            remarks.append(f"{len(owners)} rows of the roster share this account, and its result")
        return Selection({"": taken.path}, remarks)

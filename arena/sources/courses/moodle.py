"""Moodle: the zip of Download all submissions, and the grading worksheet."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from arena.config.csv_file import heading_key
from arena.sources.courses.system import CourseSystem, DownloadPart, Member, Record, Selection

_ENTRY = re.compile(
    r"(?P<label>(?P<owner>[^_]*)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z]+)(?:_|$))"
    r"(?P<name>.*)"
)
_IDENTIFIER = re.compile(r"(?i)participant (\d+)")


class Moodle(CourseSystem):
    name, title = "moodle", "Moodle"

    def is_header(self, headings: Sequence[str]) -> bool:
        return {"identifier", "status", "grade"} <= set(headings)

    def member(self, record: Record) -> Member | None:
        if not (found := _IDENTIFIER.fullmatch(identifier := record["identifier"])):
            raise ValueError(f"its Identifier should be like 'Participant 12', not '{identifier}'")
        name, group = record.get("fullname") or identifier, record.get("group", "")
        late = bool(re.search(r"(?i)\blate\b", record["status"]))
        return Member(found[1], name, record.get("emailaddress", ""), group=group, late=late)

    def parts(self, entries: Sequence[Path], members: Sequence[Member]) -> list[DownloadPart]:
        found = ((it, _ENTRY.fullmatch(it.name)) for it in entries)
        return [
            DownloadPart(
                path,
                it["id"] or it["owner"],
                it["owner"],
                it["label"],
                it["name"],
                number=int(it["plugin"] == "file"),
            )
            for path, it in found
            if it
        ]

    def is_evident(self, parts: Sequence[DownloadPart]) -> bool:
        return True

    def owners(self, part: DownloadPart, members: Sequence[Member]) -> list[Member]:
        """A group's folder bears the group's id, which some student may have too."""
        owner = heading_key(part.owner)
        group = [it for it in members if it.group and heading_key(it.group) == owner]
        single = [it for it in members if it.id == part.key]
        # A group that the roster lacks must not pass for the student who has its number.
        is_personal = not any(it.group for it in members) or owner.endswith("participant")
        return group or [it for it in single if is_personal or owner.endswith(heading_key(it.name))]

    def identity(self, part: DownloadPart, owners: Sequence[Member]) -> str:
        is_group = owners and heading_key(owners[0].group) == heading_key(part.owner)
        return owners[0].group if is_group and owners[0].group else part.key

    def select(self, parts: Sequence[DownloadPart], owners: Sequence[Member]) -> Selection:
        files = [it for it in parts if it.number] or parts
        remarks = ["the online text is not used"] if len(files) < len(parts) else []
        if len(files) > 1 and not all(it.name for it in files):
            whole = super().select(files, owners)
            return Selection(whole.files, [*whole.remarks, *remarks])
        return Selection({it.name: it.path for it in files}, remarks)

    def label_for(self, member: Member) -> str:
        if member.group:  # Moodle would take the student's number for a group's.
            return super().label_for(member)
        name = re.sub(r'[_/\\:*?"<>|.]', " ", member.name).strip()[:80]
        return f"{name}_{member.id}_assignsubmission_file_"

    def grade_column(self, header: Sequence[str], wanted: str | None) -> int:
        return super().grade_column(header, "grade")

    def feedback_files(self, label: str, files: Mapping[str, str]) -> dict[str, str]:
        return super().feedback_files(label, files) if _ENTRY.fullmatch(label) else {}

    def most_points(self, rows: Sequence[Record], heading: str) -> str:
        return next((it.get("maximumgrade", "") for it in rows), "")

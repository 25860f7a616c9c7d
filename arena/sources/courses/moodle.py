"""Moodle: the zip of Download all submissions, and the grading worksheet."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from arena.config.csv_file import heading_key
from arena.sources.courses.system import CourseSystem, DownloadPart, Member, Record, Selection

_ENTRY = re.compile(
    r"(?P<label>(?P<owner>[^_]*)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z]+)(?:_|$))"
    r"(?P<name>.*)"
)
_IDENTIFIER = re.compile(r"(?i)participant (\d+)")
_NOTHING = ("no submission", "new submission")
_UNSUBMITTED = {
    "draft": "Moodle has it as a draft, which was never submitted",
    "reopened": "Moodle has it as reopened, and it was not submitted again",
}
_KEPT = {"identifier", "fullname", "idnumber", "emailaddress", "status", "group"}
_KEPT |= {"maximumgrade", "lastmodifiedgrade"}


class Moodle(CourseSystem):
    name, title = "moodle", "Moodle"
    upload_steps = (
        "If you have graded or given feedback since you downloaded the worksheet, download it "
        "again, and grade again. Moodle skips the rows that have changed since.",
        "With Moodle in English, give gradebook.csv to Upload grading worksheet.",
        "Only then give feedback.zip to Upload multiple feedback files in a zip.",
    )

    def is_header(self, headings: Sequence[str]) -> bool:
        return {"identifier", "status", "grade"} <= set(headings)

    def member(self, record: Record) -> Member | None:
        if not (found := _IDENTIFIER.fullmatch(identifier := record["identifier"])):
            raise ValueError(f"its Identifier should be like 'Participant 12', not '{identifier}'")
        name, group = record.get("fullname") or identifier, record.get("group", "")
        status, email = record["status"].lower(), record.get("emailaddress", "")
        late = None if status.startswith(_NOTHING) else bool(re.search(r"\blate\b", status))
        return Member(found[1], name, email, group=group, late=late, status=status)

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
            chosen = super().select(files, owners)
        else:
            chosen = Selection({it.name: it.path for it in files})
        statuses, late = [it.status for it in owners], None
        for status, remark in _UNSUBMITTED.items():
            remarks += [remark] if any(it.startswith(status) for it in statuses) else []
        if statuses and all(it.startswith(_NOTHING) for it in statuses):
            # Work that came after it was overdue is late. Other such work may be late too.
            late = all("overdue" in it for it in statuses) or None
            remarks.append("the worksheet says 'No submission', so it is older than this work")
        return Selection(chosen.files, [*chosen.remarks, *remarks], late)

    def label_for(self, member: Member) -> str:
        if member.group:  # Moodle would take the student's number for a group's.
            return super().label_for(member)
        name = re.sub(r'[_/\\:*?"<>|.]', " ", member.name).strip()[:80]
        return f"{name}_{member.id}_assignsubmission_file_"

    def remarks_on_absence(self, member: Member) -> tuple[str, ...]:
        is_lost = member.status.startswith("submitted")
        return ("the worksheet says that work was submitted, but the download has none",) * is_lost

    def grade_column(self, header: Sequence[str], wanted: str | None) -> int:
        return super().grade_column(header, "grade")

    def why_no_points(self, headings: Sequence[str]) -> str | None:
        if "scale" not in headings:
            return None
        return (
            "is of an assignment that is graded on a scale, so Moodle would skip all points; "
            "set its grade type to Point, and download the worksheet again"
        )

    def why_skipped(self, record: Record, points: float) -> str | None:
        if record.get("gradecanbechanged", "").lower() == "no":
            return "the grade is locked"
        with suppress(ValueError):
            if points > float(self.most_points([record], "").replace(",", ".")):
                return "that is more than the maximum grade"
        return None if points else "some versions skip a 0"

    def kept_columns(self, headings: Sequence[str]) -> Iterable[int]:
        """Moodle also imports comments and markers' marks, which may have changed since."""
        return [at for at, it in enumerate(headings) if it in _KEPT]

    def ungraded_row(self, cells: list[str], column: int) -> list[str] | None:
        """An empty cell leaves the student's grade as it is."""
        return [*cells[:column], "", *cells[column + 1 :]]

    def feedback_files(self, label: str, files: Mapping[str, str]) -> dict[str, str]:
        return super().feedback_files(label, files) if _ENTRY.fullmatch(label) else {}

    def most_points(self, rows: Sequence[Record], heading: str) -> str:
        return next((it.get("maximumgrade", "") for it in rows), "")

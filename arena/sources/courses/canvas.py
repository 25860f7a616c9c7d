"""Canvas: the zip of Download Submissions, and the gradebook's export."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from arena.config.csv_file import heading_key
from arena.model.errors import suggestion
from arena.model.names import file_name
from arena.model.text import listed
from arena.sources.archives import ARCHIVE_SUFFIX
from arena.sources.courses.system import CourseSystem, DownloadPart, Member, Record, Selection

_FILE = re.compile(
    r"(?:(?=(?:LATE_)?anon_[A-Za-z0-9]{5}_)|(?P<owner>[^\s.]*?)_)"
    r"(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]{5}|[1-9]\d*)_"
    r"(?:(?P<attachment>[1-9]\d{0,19})_(?P<name>.+)|(?P<page>text|link)\.html)"
)
_RENAMED = re.compile(r"(?<=.)-\d+(?=\.\w+$|$)")
_ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)")
_POINTS_POSSIBLE = "pointspossible"


class Canvas(CourseSystem):
    name, title = "canvas", "Canvas"
    group_columns = ("canvas_user_id", "group_name")

    def is_header(self, headings: Sequence[str]) -> bool:
        starts = (["student", "id"], ["lastname", "firstname", "id"])
        return "section" in headings and any(list(headings[: len(it)]) == it for it in starts)

    def member(self, record: Record) -> Member | None:
        name = record.get("student", f"{record.get('firstname')} {record.get('lastname')}").strip()
        is_test = heading_key(name) in ("studenttest", "teststudent")
        if is_test or (not record["id"] and heading_key(name) in ("", _POINTS_POSSIBLE)):
            return None
        if not record["id"].isdecimal():
            raise ValueError(f"its ID should be Canvas's number, not '{record['id']}'")
        login = record.get("sisloginid", "")
        return Member(record["id"], name, login if "@" in login else "")

    def parts(self, entries: Sequence[Path], members: Sequence[Member]) -> list[DownloadPart]:
        found = ((it, _FILE.fullmatch(it.name)) for it in entries if not it.is_dir())
        return [_part(path, match) for path, match in found if match]

    def is_evident(self, parts: Sequence[DownloadPart]) -> bool:
        """Names such as bot_2024_11_15.py fit the pattern too, but break one of these."""
        uploads = [it for it in parts if it.number]
        return (
            len({it.number for it in uploads}) == len(uploads)
            and len({(it.key, it.owner) for it in parts}) == len({it.key for it in parts})
            and all(it.number >= 100 for it in uploads)
        )

    def owners(self, part: DownloadPart, members: Sequence[Member]) -> list[Member]:
        """A group's files bear the id of one of its members."""
        groups = {it.group for it in members if it.id == part.key and it.group}
        return [it for it in members if it.id == part.key or it.group in groups]

    def why_unmatched(self, part: DownloadPart) -> str | None:
        if not part.key.startswith("anon_"):
            return None
        return (
            "cannot be matched, as the download is anonymous; leave it out to grade by anonymous "
            "id, or download again once Canvas shows the names"
        )

    def identity(self, part: DownloadPart, owners: Sequence[Member]) -> str:
        return owners[0].group if owners and owners[0].group else part.key

    def select(self, parts: Sequence[DownloadPart], owners: Sequence[Member]) -> Selection:
        """Canvas numbers a file whose name the student has used before, which breaks imports."""
        newest: dict[str, DownloadPart] = {}
        remarks = []
        for part in sorted(parts, key=lambda it: -it.number):
            taken = newest.setdefault(name := _RENAMED.sub("", part.name), part)
            if taken is not part and _is_program(name):
                older = f"an earlier {part.name}" if part.name == taken.name else part.name
                remarks.append(f"{taken.name} is taken as the later upload, and not {older}")
            elif taken is part and name != part.name and _is_program(name):
                remarks.append(f"{part.name} is read as {name}, as Canvas numbers repeated names")
        # The number of a data file may be its own, so it keeps both names.
        data = sorted((it for it in parts if not _is_program(it.name)), key=lambda it: it.number)
        files = {it.name: it.path for it in data} | {name: it.path for name, it in newest.items()}
        owner = max(parts, key=lambda it: it.number).owner
        if len(owners) == 1 and not owners[0].group and _letters(owner) != _letters(owners[0].name):
            remarks.append(f"it is filed under '{owner}'; if that is a group, set groups")
        return Selection(files, remarks)

    def label_for(self, member: Member) -> str:
        return f"{file_name(heading_key(member.name))}_{member.id}"

    def grade_column(self, header: Sequence[str], wanted: str | None) -> int:
        """A heading that Canvas does not know would become a new assignment."""
        found = {at: it for at, cell in enumerate(header) if (it := _ASSIGNMENT.fullmatch(cell))}
        matching = [
            at
            for at, it in found.items()
            if wanted is None or heading_key(wanted) in map(heading_key, (it[0], *it.groups()))
        ]
        if len(matching) == 1:
            return matching[0]
        if matching:
            raise ValueError(f"must name one of {listed([header[at] for at in matching], 10)}")
        if not found:
            raise ValueError("needs an assignment in the roster; publish it, and export again")
        titles = [it["title"] for it in found.values()]
        raise ValueError(f"the roster has no such assignment; {suggestion(wanted or '', titles)}")

    def most_points(self, rows: Sequence[Record], heading: str) -> str:
        found = (it for it in rows if _POINTS_POSSIBLE in map(heading_key, it.values()))
        return next((it[heading] for it in found), "")

    def feedback_files(self, label: str, files: Mapping[str, str]) -> dict[str, str]:
        """Canvas attaches a file to an upload, under the upload's name, so all goes into one."""
        if not _FILE.fullmatch(f"{label}_x"):
            return {}
        text = "\n".join(f"==== {name} ====\n{text}" for name, text in files.items())
        return {f"{label}_feedback.txt": text}


def _part(path: Path, match: re.Match[str]) -> DownloadPart:
    name = match["name"] or f"{match['page']}.html"
    label = path.name.removesuffix(f"_{name}")
    number = int(match["attachment"] or 0)
    return DownloadPart(
        path, match["id"], match["owner"] or "", label, name, bool(match["late"]), number
    )


def _is_program(name: str) -> bool:
    name = _RENAMED.sub("", name).lower()
    return name.endswith((".py", ".toml", "requirements.txt")) or bool(ARCHIVE_SUFFIX.search(name))


def _letters(name: str) -> list[str]:
    """The same for "Doe, A" and "A Doe". Some versions of Canvas drop letters with accents."""
    return sorted(filter(str.isascii, heading_key(name)))

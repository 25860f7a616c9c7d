"""Canvas: the zip of Download Submissions, and the gradebook's export."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from arena.config.csv_file import heading_key
from arena.model.errors import suggestion
from arena.model.names import file_name
from arena.model.text import listed
from arena.sources.courses.canvas_renames import restore_names
from arena.sources.courses.system import CourseSystem, DownloadPart, Member, Record, Selection

_AFTER_OWNER = re.compile(
    r"(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]{5}|[1-9]\d*)_"
    r"(?:(?P<attachment>[1-9]\d{0,19})_(?P<name>.+)|(?P<page>text|link)\.html)"
)
_IDENTITY = {"student", "lastname", "firstname", "id", "sisuserid", "sisloginid"}
_IDENTITY |= {"integrationid", "rootaccount", "section"}
_ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)")
_POINTS_POSSIBLE = "pointspossible"


class Canvas(CourseSystem):
    name, title = "canvas", "Canvas"
    group_columns = ("canvas_user_id", "group_name")
    upload_steps = (
        "Import gradebook.csv in the gradebook. It changes only this assignment.",
        "Give feedback.zip to Re-Upload Submissions, on the assignment's page.",
    )
    takes_remarks = False  # Their column would become a new assignment.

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
        return Member(record["id"], name, login if "@" in login else "", login)

    def parts(self, entries: Sequence[Path], members: Sequence[Member]) -> list[DownloadPart]:
        by_id = {it.id: it for it in members}
        found = (list(_readings(it)) for it in entries if not it.is_dir())
        return [max(own, key=lambda it: _fit(it, by_id.get(it.key))) for own in found if own]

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
        selection, owner = restore_names(parts), max(parts, key=lambda it: it.number).owner
        if len(owners) == 1 and not owners[0].group and _letters(owner) != _letters(owners[0].name):
            doubt = f"it is filed under '{owner}'; if that is a group, set groups"
            return Selection(selection.files, [*selection.remarks, doubt])
        return selection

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

    def kept_columns(self, headings: Sequence[str]) -> Iterable[int]:
        """Canvas imports every column, so an old cell would undo a grade given since."""
        start = headings[: headings.index("section") + 1]
        return [at for at, it in enumerate(start) if it in _IDENTITY]

    def ungraded_row(self, cells: list[str], column: int) -> list[str] | None:
        """Even an empty cell would replace the student's grade."""
        return cells if _POINTS_POSSIBLE in map(heading_key, cells[:2]) else None

    def feedback_files(self, label: str, files: Mapping[str, str]) -> dict[str, str]:
        """Canvas attaches a file to an upload, under the upload's name, so all goes into one."""
        if not any(_readings(Path(f"{label}_x"))):
            return {}
        # Canvas takes the first two numbers for the student and the upload.
        *words, student, upload = label.split("_")
        words = [f"no{it}" if it.isdecimal() else it for it in words]
        text = "\n".join(f"==== {name} ====\n{text}" for name, text in files.items())
        return {"_".join([*words, student, upload, "feedback.txt"]): text}


def _readings(path: Path) -> Iterator[DownloadPart]:
    """A group's name may end in a number, as in team_7, and a file's name may start with one."""
    for start in (0, *(it.end() for it in re.finditer("_", path.name))):
        owner, match = path.name[:start][:-1], _AFTER_OWNER.fullmatch(path.name, start)
        if match and not re.search(r"[\s.]", owner) and (start or not match["id"].isdecimal()):
            name = match["name"] or f"{match['page']}.html"
            label, number = path.name.removesuffix(f"_{name}"), int(match["attachment"] or 0)
            yield DownloadPart(path, match["id"], owner, label, name, bool(match["late"]), number)


def _fit(part: DownloadPart, member: Member | None) -> tuple[bool, ...]:
    """The roster decides between readings. Failing that, Canvas's numbers are seldom small."""
    names = map(_letters, (member.name, member.group or member.name)) if member else ()
    is_large = len(part.key) > 2 and not 0 < part.number < 100
    return _letters(part.owner) in names, member is not None, is_large


def _letters(name: str) -> list[str]:
    """The same for "Doe, A" and "A Doe". Some versions of Canvas drop letters with accents."""
    return sorted(filter(str.isascii, heading_key(name)))

"""What arena must know of a course system. The base class reads a plain folder."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from arena.config.csv_file import Row, heading_key
from arena.model.names import file_name
from arena.sources.bot_files import is_submission, source_name

Record = Mapping[str, str]
"""A row of a roster, by the `heading_key` of each column."""

TITLE_ROWS = 10


@dataclass(frozen=True)
class Member:
    """A student in a roster."""

    id: str
    name: str
    email: str = ""
    account: str = ""
    group: str = ""
    late: bool | None = None
    status: str = ""
    """What the roster says of the student's work."""
    line: int = 0
    cells: tuple[str, ...] = ()


@dataclass(frozen=True)
class DownloadPart:
    """One file or folder of a download."""

    path: Path
    key: str
    """It is the same for all the parts of one submission."""
    owner: str
    """The name of the student or group, as the download spells it."""
    label: str
    name: str = ""
    """The file's own name. It is empty where the part is a whole submission."""
    late: bool | None = None
    number: int = 0
    """A later upload has a higher one."""


@dataclass(frozen=True)
class Selection:
    """The parts that make up a bot, by their names in it, and what was done to get there."""

    files: dict[str, Path]
    remarks: Sequence[str] = ()
    late: bool | None = None
    """Set where neither a part nor an owner tells that alone."""


class CourseSystem:
    name = "folder"
    title = "a plain folder"
    group_columns: tuple[str, ...] = ()
    """Where groups are an export of their own, its headings for a member's id and group."""
    own_files: tuple[str, ...] = ()
    """The files that the system itself puts beside the submissions."""
    upload_steps: tuple[str, ...] = ()
    takes_remarks = True
    """Whether its import can bear one more column."""

    def is_header(self, headings: Sequence[str]) -> bool:
        return False

    def member(self, record: Record) -> Member | None:
        """Returns None for a row that is no student. Raises ValueError for a damaged one."""
        raise NotImplementedError

    def parts(self, entries: Sequence[Path], members: Sequence[Member]) -> list[DownloadPart]:
        """Reads the entries that are named as this system names them."""
        names = {it: source_name(it) if is_submission(it) else it.stem for it in entries}
        return [DownloadPart(it, name, name, file_name(name)) for it, name in names.items()]

    def is_evident(self, parts: Sequence[DownloadPart]) -> bool:
        """Whether these could hardly be anything but its download, even without a roster."""
        return False

    def owners(self, part: DownloadPart, members: Sequence[Member]) -> list[Member]:
        """Any cell will do, such as a name or a login, if it is one student's alone."""
        wanted = heading_key(part.key)
        found = [it for it in members if wanted in _keys_of(it)]
        return found if wanted and len(found) == 1 else []

    def why_unmatched(self, part: DownloadPart) -> str | None:
        """Says why no roster can have this part's owner, if the system knows."""
        return None

    def identity(self, part: DownloadPart, owners: Sequence[Member]) -> str:
        """Returns the bot's name, which must be the same in every download."""
        return part.key

    def select(self, parts: Sequence[DownloadPart], owners: Sequence[Member]) -> Selection:
        taken, *others = sorted(parts, key=lambda it: (not is_submission(it.path), it.path))
        return Selection({"": taken.path}, one_taken(taken, others))

    def label_for(self, member: Member) -> str:
        """Returns the label of a student who has handed in nothing."""
        return file_name(member.id)

    def remarks_on_absence(self, member: Member) -> tuple[str, ...]:
        """Says what speaks against the student's having handed in nothing."""
        return ()

    def grade_column(self, header: Sequence[str], wanted: str | None) -> int:
        """Returns the position for the points, which may be one past the end."""
        keys = list(map(heading_key, header))
        key = heading_key(wanted or "points")
        return keys.index(key) if key in keys else len(header)

    def most_points(self, rows: Sequence[Record], heading: str) -> str:
        """Returns the assignment's maximum as the roster writes it, if it has one."""
        return ""

    def why_no_points(self, headings: Sequence[str]) -> str | None:
        """Says why the import of this roster would take no points at all."""
        return None

    def why_skipped(self, record: Record, points: float) -> str | None:
        """Says why the import may pass over these points."""
        return None

    def kept_columns(self, headings: Sequence[str]) -> Iterable[int]:
        """Returns the columns that the gradebook repeats, beside that of the points."""
        return range(len(headings))

    def ungraded_row(self, cells: list[str], column: int) -> list[str] | None:
        """Returns the gradebook's form of a row that gets no points, or None to leave it out."""
        return cells

    def feedback_files(self, label: str, files: Mapping[str, str]) -> dict[str, str]:
        """Returns one submission's feedback under the names that the system matches."""
        return {f"{label}/{name}": text for name, text in files.items()}


def record_of(header: Row, row: Row) -> Record:
    """Of two columns with one heading, the first counts."""
    return {heading_key(it): row.cell(at) for at, it in reversed(list(enumerate(header.cells)))}


def records_under(columns: Iterable[str], rows: Sequence[Row]) -> dict[int, Record] | None:
    """Returns the records by their line, or None if no header has these columns."""
    for at, header in enumerate(rows[:TITLE_ROWS]):
        if set(map(heading_key, columns)) <= set(map(heading_key, header.cells)):
            body = (row for row in rows[at + 1 :] if row.cells != header.cells)
            return {row.line: record_of(header, row) for row in body}
    return None


def one_taken(taken: DownloadPart, others: Iterable[DownloadPart]) -> list[str]:
    return [f"{taken.path.name} is taken, and not {it.path.name}" for it in others]


def spellings(member: Member) -> list[str]:
    """Returns the ways in which a teacher may write who this is."""
    last, _, first = member.name.partition(",")
    mailbox = member.email.partition("@")[0]
    return [member.id, member.name, first + last, member.account, member.email, mailbox]


@lru_cache(maxsize=2048)
def _keys_of(member: Member) -> frozenset[str]:
    return frozenset(map(heading_key, (*spellings(member), *member.cells)))

"""What arena must know of a course system. The base class reads a plain folder."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.config.csv_file import heading_key
from arena.model.names import file_name
from arena.sources.bot_files import is_submission, source_name

Record = Mapping[str, str]
"""A row of a roster, by the `heading_key` of each column."""


@dataclass(frozen=True)
class Member:
    """A student in a roster."""

    id: str
    name: str
    email: str = ""
    account: str = ""
    group: str = ""
    late: bool | None = None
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


class CourseSystem:
    name = "folder"
    title = "a plain folder"
    group_columns: tuple[str, ...] = ()
    """Where groups are an export of their own, its headings for a member's id and group."""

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
        found = [it for it in members if wanted in map(heading_key, _spellings(it))]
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

    def grade_column(self, header: Sequence[str], wanted: str | None) -> int:
        """Returns the position for the points, which may be one past the end."""
        keys = list(map(heading_key, header))
        key = heading_key(wanted or "points")
        return keys.index(key) if key in keys else len(header)

    def most_points(self, rows: Sequence[Record], heading: str) -> str:
        """Returns the assignment's maximum as the roster writes it, if it has one."""
        return ""

    def feedback_files(self, label: str, files: Mapping[str, str]) -> dict[str, str]:
        """Returns one submission's feedback under the names that the system matches."""
        return {f"{label}/{name}": text for name, text in files.items()}


def one_taken(taken: DownloadPart, others: Iterable[DownloadPart]) -> list[str]:
    return [f"{taken.path.name} is taken, and not {it.path.name}" for it in others]


def _spellings(member: Member) -> list[str]:
    last, _, first = member.name.partition(",")
    return [member.name, first + last, member.email.partition("@")[0], *member.cells]

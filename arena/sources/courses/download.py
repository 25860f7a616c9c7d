"""Sorting a folder or archive of submissions by whose they are."""

import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.model.errors import InputError
from arena.model.names import DEFAULT_RUNS, STORE_NAME
from arena.sources.archives import MAX_DEPTH, unpack
from arena.sources.courses.roster import PLAIN, SYSTEMS, Roster
from arena.sources.courses.system import CourseSystem, DownloadPart, Member
from arena.sources.packed.entry import Quota
from arena.sources.scan import is_secret, visible_entries

WHOLE_CLASS = Quota(files=200_000, mb=8192, entries=1_000_000)


@dataclass(frozen=True)
class Work:
    """All that one student or group has handed in."""

    name: str
    parts: Sequence[DownloadPart]
    owners: Sequence[Member]

    @property
    def newest(self) -> DownloadPart:
        return max(self.parts, key=lambda it: it.number)


def download_entries(path: Path, scratch: Path) -> list[Path]:
    if path.is_dir():
        return [it for it in visible_entries(path) if not _is_ours(it)]
    folder = Path(tempfile.mkdtemp(dir=scratch))
    # One student's link must not stop the class. It is refused when that bot is opened.
    unpack(path, folder, str(path), WHOLE_CLASS, any_links=True)
    entries = visible_entries(folder)
    for _ in range(MAX_DEPTH):
        is_wrapper = len(entries) == 1 and entries[0].is_dir() and not entries[0].is_symlink()
        # A download with one student's folder is no wrapper.
        if not is_wrapper or system_of(entries, None) is not PLAIN:
            break
        entries = visible_entries(entries[0])
    return entries


def _is_ours(path: Path) -> bool:
    """Whether this is a tournament file, a run or the folder of runs, and so no submission."""
    if path.is_symlink() or not os.access(path, os.R_OK):
        return False
    runs = path.name == DEFAULT_RUNS and any(path.glob(f"*/{STORE_NAME}"))
    is_run = path.is_dir() and {it.name[: len(STORE_NAME)] for it in path.iterdir()} == {STORE_NAME}
    return runs or is_run or (path.is_file() and is_secret(path, is_folder=False))


def system_of(entries: Sequence[Path], roster: Roster | None) -> CourseSystem:
    if roster and roster.system.parts(entries, roster.members) and roster.system is not PLAIN:
        return roster.system
    for system in SYSTEMS.values():
        parts = system.parts(entries, ())
        if 2 * len(parts) > len(entries) and system.is_evident(parts):
            return system
    return PLAIN


def sort_by_owner(
    system: CourseSystem, parts: Sequence[DownloadPart], members: Sequence[Member]
) -> Iterator[Work]:
    found: defaultdict[object, list[DownloadPart]] = defaultdict(list)
    owners_of = {}
    for part in parts:
        owners = tuple(system.owners(part, members))
        found[owners or part.key].append(part)
        owners_of[part] = owners
    for own in found.values():
        work = Work("", own, owners_of[own[0]])
        yield replace(work, name=system.identity(work.newest, work.owners))


def assembled(files: dict[str, Path], scratch: Path) -> Path:
    """Returns one file or folder that holds the files under their own names."""
    if link := next((it for it in files.values() if it.is_symlink()), None):
        raise InputError(f"{link.name}: is a link; put the bot itself in the folder")
    if "" in files:
        return files[""]
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for name, path in files.items():
        try:
            if path.is_dir():
                shutil.copytree(path, folder / name, symlinks=True)
            else:
                shutil.copyfile(path, folder / name)
        except OSError as error:
            raise InputError(f"{name}: cannot be read: {error.strerror}") from error
    return folder

"""Opening a bot in any of the forms in which it is handed in."""

import shutil
import tempfile
from collections.abc import Collection
from pathlib import Path

from arena.hosting.bundle import Bundle, read_bundle
from arena.hosting.survey import LITTER
from arena.model.errors import InputError
from arena.model.names import name_from
from arena.submissions.archives import ARCHIVE_SUFFIX, MAX_DEPTH, unpack


def is_submission(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".py" or bool(ARCHIVE_SUFFIX.search(path.name))


def visible_entries(folder: Path) -> list[Path]:
    return sorted(it for it in folder.iterdir() if it.name[0] != "." and it.name not in LITTER)


def source_name(source: Path) -> str:
    """The name of its file or folder."""
    name = source.resolve().name if source.name in ("", "..") else source.name
    if source.is_dir():
        return name_from(name)
    return name_from(ARCHIVE_SUFFIX.sub("", name) if ARCHIVE_SUFFIX.search(name) else source.stem)


def open_source(source: Path, shown: str, scratch: Path, skip: Collection[Path] = ()) -> Bundle:
    """A folder, an archive or one .py file. The bundle may lie in `scratch`."""
    try:
        if not source.exists():
            raise InputError(f"{shown}: no such file or folder")
        if source.is_dir():
            source = _unwrapped(source)
        if source.is_dir():
            return read_bundle(source, shown, skip)
        if not source.is_file() or not is_submission(source):
            raise InputError(f"{shown}: expected a folder, a zip or tar archive, or a .py file")
        folder = Path(tempfile.mkdtemp(dir=scratch))
        if source.suffix.lower() == ".py":
            shutil.copyfile(source, folder / source.name)
            return read_bundle(folder, shown)
        unpack(source, folder, shown)
        inner = _unwrapped(folder)
        return read_bundle(inner if inner.is_dir() else inner.parent, shown)
    except PermissionError as error:
        raise InputError(f"{shown}: cannot be read: {error.strerror}") from error


def _unwrapped(folder: Path) -> Path:
    """Goes into a folder or an archive that stands alone in its folder."""
    for _ in range(MAX_DEPTH):
        entries = visible_entries(folder)
        if len(entries) != 1 or entries[0].is_symlink():
            break
        if not entries[0].is_dir():
            return entries[0] if ARCHIVE_SUFFIX.search(entries[0].name) else folder
        folder = entries[0]
    return folder

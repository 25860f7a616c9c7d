"""Opening a bot in any of the forms in which it is handed in."""

import shutil
import tempfile
from collections.abc import Collection
from pathlib import Path

from arena.model.errors import InputError
from arena.model.names import MANIFEST_NAME, name_from
from arena.sources.archives import ARCHIVE_SUFFIX, MAX_DEPTH, unpack
from arena.sources.bundle import Bundle, read_bundle
from arena.sources.manifest import find_file
from arena.sources.scan import LITTER, VIRTUAL_ENVIRONMENTS

MAX_NESTING = 2


def is_submission(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".py" or bool(ARCHIVE_SUFFIX.search(path.name))


def visible_entries(folder: Path) -> list[Path]:
    return sorted(it for it in folder.iterdir() if it.name[0] != "." and it.name not in LITTER)


def source_name(source: Path) -> str:
    """Returns the name that a bot gets from its file or folder."""
    name = source.resolve().name if source.name in ("", "..") else source.name
    if source.is_dir():
        return name_from(name)
    return name_from(ARCHIVE_SUFFIX.sub("", name) if ARCHIVE_SUFFIX.search(name) else source.stem)


def open_source(source: Path, shown: str, scratch: Path, skip: Collection[Path] = ()) -> Bundle:
    """Opens a folder, an archive or one .py file. The bundle may lie in `scratch`."""
    try:
        if not source.exists():
            raise InputError(f"{shown}: no such file or folder")
        for _ in range(MAX_NESTING + 1):
            source = _unwrapped(source) if source.is_dir() else source
            if source.is_dir():
                return read_bundle(source, shown, skip)
            if not source.is_file() or not is_submission(source):
                raise InputError(f"{shown}: expected a folder, a zip or tar archive, or a .py file")
            folder = Path(tempfile.mkdtemp(dir=scratch))
            if source.suffix.lower() == ".py":
                shutil.copyfile(source, folder / source.name)
            else:
                unpack(source, folder, shown)
            source = folder
        raise InputError(f"{shown}: holds archives within archives, more than {MAX_NESTING} deep")
    except PermissionError as error:
        raise InputError(f"{shown}: cannot be read: {error.strerror}") from error


def _unwrapped(folder: Path) -> Path:
    """Goes down to the bot, past reports and the like, for as long as there is only one way."""
    for _ in range(MAX_DEPTH):
        if _holds_a_bot(folder):
            break
        ways = [
            it
            for it in visible_entries(folder)
            if is_submission(it) and not it.is_symlink() and it.name not in VIRTUAL_ENVIRONMENTS
        ]
        if len(ways) > 1:
            ways = [it for it in ways if it.is_dir() and _holds_a_bot(it)]
        if len(ways) != 1:
            break
        if not ways[0].is_dir():
            return ways[0]
        folder = ways[0]
    return folder


def _holds_a_bot(folder: Path) -> bool:
    scripts = (it.suffix.lower() == ".py" for it in visible_entries(folder))
    return bool(find_file(folder, MANIFEST_NAME)) or any(scripts)

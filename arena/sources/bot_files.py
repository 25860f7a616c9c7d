"""Opening a bot in any of the forms in which it is handed in."""

import errno
import shutil
import tempfile
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path, PurePosixPath

from arena.model.errors import InputError
from arena.model.names import MANIFEST_NAME, name_from
from arena.sources.archives import ARCHIVE_SUFFIX, TOO_MUCH_OUTPUT, unpack
from arena.sources.bundle import Bundle, read_bundle
from arena.sources.candidates import choose_bot, look_alikes
from arena.sources.lone_files import IN_WORDS, is_lone_file
from arena.sources.manifest import find_file

MAX_NESTING = 2
_BAD_FILES = (errno.EACCES, errno.EPERM, errno.ENAMETOOLONG, errno.ELOOP)


def is_submission(path: Path) -> bool:
    return path.is_dir() or is_lone_file(path) or bool(ARCHIVE_SUFFIX.search(path.name))


def source_name(source: Path) -> str:
    """Returns the name that a bot gets from its file or folder."""
    name = source.resolve().name if source.name in ("", "..") else source.name
    if source.is_dir():
        return name_from(name)
    return name_from(ARCHIVE_SUFFIX.sub("", name) if ARCHIVE_SUFFIX.search(name) else source.stem)


def open_source(source: Path, shown: str, scratch: Path, skip: Collection[Path] = ()) -> Bundle:
    """Opens a folder, an archive or one source file. The bundle may lie in `scratch`."""
    within, is_trimmed = PurePosixPath(), False
    passed_over: list[PurePosixPath] = []
    try:
        if not source.exists():
            raise InputError(f"{shown}: no such file or folder")
        for _ in range(MAX_NESTING + 1):
            if source.is_dir():
                top, (source, others) = source, choose_bot(source, shown, skip)
                passed_over += [within.joinpath(*it.relative_to(top).parts) for it in others]
                within = within.joinpath(*source.relative_to(top).parts)
            if source.is_dir():
                bundle = read_bundle(source, shown, skip)
                if is_trimmed and find_file(source, MANIFEST_NAME) and not bundle.manifest.build:
                    raise InputError(f"{shown}: {TOO_MUCH_OUTPUT}")
                return _with_choices(bundle, within, passed_over)
            if not source.is_file() or not is_submission(source):
                raise InputError(f"{shown}: expected a folder, a zip or tar archive, or {IN_WORDS}")
            folder = Path(tempfile.mkdtemp(dir=scratch))
            if is_lone_file(source):
                shutil.copyfile(source, folder / source.name)
            else:
                is_trimmed = unpack(source, folder, shown)
            source = folder
        raise InputError(f"{shown}: holds archives within archives, more than {MAX_NESTING} deep")
    except OSError as error:
        if error.errno not in _BAD_FILES:
            raise
        raise InputError(f"{shown}: cannot be read: {error.strerror}") from error


def _with_choices(bundle: Bundle, within: PurePosixPath, others: list[PurePosixPath]) -> Bundle:
    entry = (find_file(bundle.folder, MANIFEST_NAME) or Path(bundle.manifest.source)).name
    alike = [within / it.name for it in look_alikes(bundle.folder, entry)]
    return replace(bundle, entry=str(within / entry), passed_over=tuple(map(str, alike + others)))

"""Measuring and removing folders that a stranger's code has written to."""

import errno
import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile

_PROBE_BYTES = 2**20
_BLOCK = 4096
"""A file may take this much beyond its size. More is space that it has reserved."""


def _entries(folder: Path, on_error: Callable[[OSError], None]) -> Iterator["os.DirEntry[str]"]:
    """Walks a folder without recursion, since it may be nested deeply. Links are not followed."""
    waiting = [str(folder)]
    while waiting:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    yield entry
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except OSError as error:
            on_error(error)


def folder_excess(folders: Iterable[Path], limit_mb: int) -> str | None:
    """Says in words if the folders pass the limit. What cannot be measured counts as passing it."""
    total = 0

    def on_error(error: OSError) -> None:
        if error.errno in (errno.EACCES, errno.ENAMETOOLONG):
            raise error

    try:
        for entry in chain.from_iterable(_entries(folder, on_error) for folder in folders):
            try:
                found = entry.stat(follow_symlinks=False)
            except OSError as error:
                on_error(error)
                continue
            total += 1024 + max(found.st_size, getattr(found, "st_blocks", 0) * 512 - _BLOCK)
            if total > limit_mb * 2**20:
                return f"past the limit of {limit_mb:,} MB"
    except OSError as error:
        return f"with files that cannot be measured for the limit ({error.strerror})"
    return None


def is_disk_full(folder: Path) -> bool:
    """Tries to write there, since a quota or a lack of inodes does not show in the free bytes."""
    try:
        with TemporaryFile(dir=folder) as probe:
            probe.write(bytes(_PROBE_BYTES))
    except OSError as error:
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return False


def remove_folder(folder: Path) -> None:
    with suppress(OSError):
        folder.chmod(0o700)
    for entry in _entries(folder, on_error=lambda _: None):
        with suppress(OSError):
            if entry.is_dir(follow_symlinks=False):
                Path(entry.path).chmod(0o700)
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):  # what cannot be removed must at least free its name
        folder.rename(folder.with_name(f"{folder.name}-{secrets.token_hex(4)}.trash"))


def empty_folder(folder: Path) -> None:
    remove_folder(folder)
    folder.mkdir()

"""Measuring and removing folders that a stranger's code has written to."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def _entries(folder: Path) -> Iterator["os.DirEntry[str]"]:
    """Walks a folder without recursion, since it may be nested deeply. Links are not followed."""
    waiting = [str(folder)]
    while waiting:
        with suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                yield entry
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)


def folder_bytes(folder: Path, stop_above: int) -> int:
    """Adds up the sizes in a folder, with 1 KB more for each entry."""
    total = 0
    for entry in _entries(folder):
        with suppress(OSError):
            total += 1024 + entry.stat(follow_symlinks=False).st_size
        if total > stop_above:
            break
    return total


def remove_folder(folder: Path) -> None:
    with suppress(OSError):
        folder.chmod(0o700)
    for entry in _entries(folder):
        with suppress(OSError):
            if entry.is_dir(follow_symlinks=False):
                Path(entry.path).chmod(0o700)
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):  # what cannot be removed must at least free its name
        folder.rename(folder.with_name(f"{folder.name}-{secrets.token_hex(4)}.trash"))

"""Folders that are made once and then shared by every run of this user."""

import errno
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock
from platformdirs import user_cache_path

from arena.model.errors import DISK_FULL, HarnessError
from arena.system.folders import empty_folder, remove_folder

_KEY_LENGTH = 24
_HOLDERS = ".holders"


def cache_root() -> Path:
    return Path(os.environ.get("ARENA_CACHE") or user_cache_path("arena")).resolve()


def full_cache_error() -> HarnessError:
    return HarnessError(
        f"the disk of the cache, {cache_root()}, is full; "
        "make room there, or set ARENA_CACHE to a folder on another disk"
    )


@contextmanager
def _naming_a_full_cache() -> Iterator[None]:
    """A failed write names no file, or the one that was being copied from."""
    try:
        yield
    except OSError as error:
        # Of the files that it could not copy, `copytree` keeps only the messages.
        in_tree = isinstance(error, shutil.Error) and f"[Errno {errno.ENOSPC}]" in str(error)
        if error.errno in DISK_FULL or in_tree:
            raise full_cache_error() from error
        raise


def private_folder(kind: str) -> Path:
    """Makes a folder of the cache that no other user can enter, or closes one that is open.

    A root that exists keeps its rights, since ARENA_CACHE may name a folder with other uses.
    """
    folder = cache_root() / kind
    with _naming_a_full_cache():
        folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        folder.mkdir(0o700, exist_ok=True)
    folder.chmod(0o700)
    return folder


def _lock(folder: Path) -> BaseFileLock:
    return FileLock(folder.with_suffix(".lock"))


def _is_made(folder: Path) -> bool:
    return folder.with_suffix(".done").exists() and folder.is_dir()


def _hold(folder: Path, holder: str | None) -> None:
    if holder:
        folder.with_suffix(_HOLDERS).mkdir(exist_ok=True)
        (folder.with_suffix(_HOLDERS) / holder).touch()


def is_cached(kind: str, key: str, holder: str | None = None) -> bool:
    folder = private_folder(kind) / key[:_KEY_LENGTH]
    with _naming_a_full_cache(), _lock(folder):
        _hold(folder, holder)
        return _is_made(folder)


def cached(kind: str, key: str, make: Callable[[Path], None], holder: str | None = None) -> Path:
    """Returns the folder for this key. `make` fills it, unless it has once succeeded.

    A `holder` is a name for whoever needs the folder, with which `release` can find it.
    """
    folder = private_folder(kind) / key[:_KEY_LENGTH]
    done = folder.with_suffix(".done")
    with _naming_a_full_cache(), _lock(folder):
        _hold(folder, holder)
        if not _is_made(folder):
            done.unlink(missing_ok=True)
            empty_folder(folder)
            try:
                make(folder)
            except BaseException:
                remove_folder(folder)
                raise
            done.touch()
    return folder


def holders(prefix: str) -> set[str]:
    return {it.name for it in cache_root().glob(f"*/*{_HOLDERS}/{prefix}*")}


def release(holder: str) -> None:
    """Removes the holder's folders, except those that another holder needs too."""
    for mark in list(cache_root().glob(f"*/*{_HOLDERS}/{holder}")):
        folder = mark.parent.with_suffix("")
        with _lock(folder):
            if list(mark.parent.iterdir()) == [mark]:
                folder.with_suffix(".done").unlink(missing_ok=True)
                for suffix in ("", ".home", ".tmp"):  # A killed build leaves the last two.
                    remove_folder(folder.with_suffix(suffix))
            mark.unlink(missing_ok=True)

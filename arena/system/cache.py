"""Folders that are made once and then shared by every run of this user."""

import os
from collections.abc import Callable
from pathlib import Path

from filelock import BaseFileLock, FileLock
from platformdirs import user_cache_path

from arena.system.folders import empty_folder, remove_folder

_KEY_LENGTH = 24
_HOLDERS = ".holders"


def cache_root() -> Path:
    return Path(os.environ.get("ARENA_CACHE") or user_cache_path("arena")).resolve()


def private_folder(kind: str) -> Path:
    """Makes a folder of the cache that no other user can enter, or closes one that is open.

    A root that exists keeps its rights, since ARENA_CACHE may name a folder with other uses.
    """
    folder = cache_root() / kind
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
    with _lock(folder):
        _hold(folder, holder)
        return _is_made(folder)


def cached(kind: str, key: str, make: Callable[[Path], None], holder: str | None = None) -> Path:
    """Returns the folder for this key. `make` fills it, unless it has once succeeded.

    A `holder` is a name for whoever needs the folder, with which `release` can find it.
    """
    folder = private_folder(kind) / key[:_KEY_LENGTH]
    done = folder.with_suffix(".done")
    with _lock(folder):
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

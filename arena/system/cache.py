"""Folders that are made once and then shared by every run of this user."""

import os
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from arena.system.folders import remove_folder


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


def _folder(kind: str, key: str) -> Path:
    return cache_root() / kind / key[:24]


def is_cached(kind: str, key: str) -> bool:
    folder = _folder(kind, key)
    return folder.with_suffix(".done").exists() and folder.is_dir()


def cached(kind: str, key: str, make: Callable[[Path], None]) -> Path:
    """Returns the folder for this key. `make` fills it, unless it has once succeeded."""
    folder = _folder(kind, key)
    done = folder.with_suffix(".done")
    private_folder(kind)
    with FileLock(folder.with_suffix(".lock")):
        if not is_cached(kind, key):
            done.unlink(missing_ok=True)
            remove_folder(folder)
            folder.mkdir()
            try:
                make(folder)
            except BaseException:
                remove_folder(folder)
                raise
            done.touch()
    return folder

"""A contest's own build cache, which holds no more than its bots need."""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from arena.runtime.spec import BotSpec, Program
from arena.system.cache import cache_root, private_folder
from arena.system.folders import remove_folder
from arena.system.process_tracker import kill_marked
from arena.tournament.play import owner_of

_CONTESTS = "contests"
_SHARED = "dependencies"
_KINDS = ("builds", "environments")


def cache_of(folder: Path) -> Path:
    """A helper process cannot ask this, as its own cache is that one."""
    return cache_root() / _CONTESTS / owner_of(folder)


def open_cache(cache: Path) -> None:
    """Creates the cache. The kits' dependencies stay shared, as they are slow to download."""
    for kind in (_CONTESTS, _SHARED):
        private_folder(kind)
    cache.mkdir(0o700, parents=True, exist_ok=True)
    with suppress(OSError):  # it is there already, or this system has no links
        (cache / _SHARED).symlink_to(cache_root() / _SHARED)
    kill_marked(str(cache))  # builds without a sandbox, of a server that was killed whole


def set_aside_unused(cache: Path, specs: Iterable[BotSpec]) -> None:
    """Moves unused builds to the trash, which is quick. Nothing may be building meanwhile."""
    used = {path.name for it in specs if isinstance(it, Program) for path in it.visible}
    trash = cache / "trash"
    trash.mkdir(parents=True, exist_ok=True)
    for kind in _KINDS:
        for path in list(cache.glob(f"{kind}/*")):
            if path.stem not in used:
                path.rename(trash / secrets.token_hex(8))


def empty_trash(cache: Path) -> None:
    remove_folder(cache / "trash")


def drop_all_builds(cache: Path) -> None:
    set_aside_unused(cache, ())
    empty_trash(cache)

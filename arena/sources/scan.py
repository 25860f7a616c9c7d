"""Telling a bot's own files from what else lies in its folder."""

import os
from collections import deque
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from arena.model.errors import InputError
from arena.model.names import CONTEST_DB_NAME, STORE_NAME, SUBMITTED_SUFFIX
from arena.sources.tournament_files import is_tournament_file

LITTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__", ".idea", ".vscode"}
LITTER |= {".mypy_cache", ".ruff_cache", ".pytest_cache", ".hypothesis"}
VIRTUAL_ENVIRONMENTS = {".venv", "venv"}
BUILD_OUTPUT = {"target", "node_modules"}
HISTORY = {".git", ".hg", ".svn"}
MAX_ENTRIES = 1_000_000

_STORES = (STORE_NAME, CONTEST_DB_NAME)


@dataclass
class SourceScan:
    files: dict[str, Path] = field(default_factory=dict)
    """The bot's files and links, by their relative path with slashes."""
    complete: bool = True


def visible_entries(folder: Path) -> list[Path]:
    return sorted(it for it in folder.iterdir() if it.name[0] != "." and it.name not in LITTER)


def scan_folder(
    folder: Path, skip: Collection[Path], limit: int, *, deep: bool = True
) -> SourceScan:
    """Lists a folder breadth first, and stops after `limit` entries."""
    found = SourceScan()
    waiting = deque([folder])
    while waiting:
        with suppress(OSError), os.scandir(waiting.popleft()) as entries:
            for entry in entries:
                if (limit := limit - 1) < 0:
                    found.complete = False
                    return found
                path = Path(entry.path)
                is_folder = entry.is_dir(follow_symlinks=False)
                if path in skip or entry.name in LITTER or entry.name.startswith("._"):
                    continue
                if not entry.is_symlink() and is_secret(path, is_folder):
                    continue
                if entry.is_symlink() or entry.is_file():
                    found.files[path.relative_to(folder).as_posix()] = path
                elif is_folder and deep and not os.path.lexists(path / "pyvenv.cfg"):
                    waiting.append(path)
    return found


def find_secrets(folder: Path, skip: Collection[Path]) -> list[Path]:
    """Searches all of a folder that a bot is to see. Raises InputError if that is too much."""
    found, waiting, count = [], [folder], 0
    while waiting:
        try:
            with os.scandir(place := waiting.pop()) as listing:
                entries = list(listing)
        except OSError:
            found.append(place)  # A bot could still open a file in it, by its name.
            continue
        if (count := count + len(entries)) > MAX_ENTRIES:
            raise InputError(
                f"{folder} holds over {MAX_ENTRIES:,} entries, too many to search for the runs and "
                "tournament files that a bot must not see; give the bot a folder of its own"
            )
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            if entry.is_symlink() or not (is_folder or _may_be_secret(entry.name)):
                continue
            if (path := Path(entry.path)) in skip:
                continue
            if is_secret(path, is_folder):
                found.append(path)
            elif is_folder:
                waiting.append(path)
    return found


def _may_be_secret(name: str) -> bool:
    """An editor's copy, such as `cup.toml~`, tells as much as the file itself."""
    return name in HISTORY or name.startswith(_STORES) or ".toml" in name.lower()


def is_secret(path: Path, is_folder: bool) -> bool:
    """Runs, tournament files, submissions and version history are."""
    if path.name in HISTORY or path.name.startswith(_STORES):
        return True
    if is_folder:
        return path.suffix == SUBMITTED_SUFFIX or os.path.lexists(path / STORE_NAME)
    return _may_be_secret(path.name) and path.is_file() and is_tournament_file(path)

"""Telling a bot's own files from what else lies in its folder."""

import os
from collections import deque
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, fields
from pathlib import Path

from arena.config.origin import plain_key
from arena.config.toml_file import TomlFile
from arena.config.tournament_keys import BotEntry, TournamentKeys
from arena.model.errors import InputError
from arena.model.names import STORE_NAME, SUBMITTED_SUFFIX

LITTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__", ".idea", ".vscode"}
LITTER |= {".mypy_cache", ".ruff_cache", ".pytest_cache", ".hypothesis"}
VIRTUAL_ENVIRONMENTS = {".venv", "venv"}
BUILD_OUTPUT = {"target", "node_modules"}
HISTORY = {".git", ".hg", ".svn"}


@dataclass
class SourceScan:
    files: dict[str, Path] = field(default_factory=dict)
    """The bot's files and links, by their relative path with slashes."""
    secrets: list[Path] = field(default_factory=list)
    """The runs, tournament files, submissions and version history that were found."""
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
                    found.secrets.append(path)
                elif entry.is_symlink() or entry.is_file():
                    found.files[path.relative_to(folder).as_posix()] = path
                elif is_folder and deep and not os.path.lexists(path / "pyvenv.cfg"):
                    waiting.append(path)
    return found


def is_secret(path: Path, is_folder: bool) -> bool:
    if path.name in HISTORY or path.name.startswith(STORE_NAME):
        return True
    if is_folder:
        return path.suffix == SUBMITTED_SUFFIX or os.path.lexists(path / STORE_NAME)
    return path.suffix.lower() == ".toml" and _is_tournament_file(path)


def _is_tournament_file(path: Path) -> bool:
    """It enters bots, and has only a tournament's keys. Any other TOML file is the bot's own."""
    try:
        data = {plain_key(key): value for key, value in TomlFile.read(path).data.items()}
    except InputError:
        return False
    bots = data.get("bots", [])
    return (
        _has_only_keys_of(TournamentKeys, data)
        and "game" in data
        and bool(bots or data.get("submissions"))
        and isinstance(bots, list)
        and all(_has_only_keys_of(BotEntry, entry) for entry in bots)
    )


def _has_only_keys_of(kind: type, table: object) -> bool:
    return isinstance(table, dict) and {*map(plain_key, table)} <= {it.name for it in fields(kind)}

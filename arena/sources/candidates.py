"""Finding the bot among all that was handed in, and what else could have been meant."""

import re
from collections import deque
from collections.abc import Collection, Iterator
from pathlib import Path

from arena.model.errors import InputError
from arena.model.names import MANIFEST_NAME
from arena.model.text import listed, one_line
from arena.sources.archives import ARCHIVE_SUFFIX
from arena.sources.lone_files import COMPILED_SUFFIXES
from arena.sources.manifest import (
    HELPER_SCRIPT,
    MAIN_SCRIPTS,
    compiled_source,
    find_file,
    scripts_in,
)
from arena.sources.scan import BUILD_OUTPUT, VIRTUAL_ENVIRONMENTS, is_secret, visible_entries

_MOST_FOLDERS = 2000
_NOT_SEARCHED = BUILD_OUTPUT | VIRTUAL_ENVIRONMENTS
_AUXILIARY = {"test", "tests", "doc", "docs"}
_COPY_MARK = re.compile(r"(?i)( ?\(\d+\)|[ _-]+copy( \d+)?)+(?=\.\w+$)")
_VERSION_MARKS = r"([ _-]*(old|new|final|backup|v?\d{1,8}(?!\d)))*"


def choose_bot(folder: Path, shown: str, skip: Collection[Path]) -> tuple[Path, list[Path]]:
    """Returns the bot's folder or archive, and the others that look like a bot."""
    if find_file(folder, MANIFEST_NAME):
        return folder, []
    found = list(_candidates(folder, skip))
    if not found:
        return folder, []

    def doubt(path: Path) -> tuple[bool, bool, bool, int, bool]:
        parts = [it.lower() for it in path.relative_to(folder).parts]
        is_auxiliary = not _AUXILIARY.isdisjoint(parts) or _has_only_helpers(path)
        return is_auxiliary, _is_compiled(path), not path.is_dir(), len(parts), not _is_marked(path)

    if _has_only_helpers(folder) and found[0] == folder:  # A bot may be called test_bot.py.
        found = [it for it in found if it == folder or _is_marked(it)]
    least = min(map(doubt, found))
    chosen, *tied = (it for it in found if doubt(it) == least)
    if tied:
        names = [one_line(it.relative_to(folder).as_posix(), 60) for it in (chosen, *tied)]
        raise InputError(f"{shown}: could mean any of {listed(names)}; hand in one bot")
    is_explicit = chosen.is_dir() and find_file(chosen, MANIFEST_NAME)
    return chosen, [
        it
        for it in found
        if it != chosen
        and not doubt(it)[0]
        and (not is_explicit and _is_marked(it) if it.is_relative_to(chosen) else True)
    ]


def look_alikes(folder: Path, entry: str) -> list[Path]:
    """Returns the files beside `entry` that could be another version of it or of a module."""
    files = [it for it in visible_entries(folder) if it.is_file()]
    names = {it.name for it in files}
    stems = [Path(entry).stem] if entry.lower() not in MAIN_SCRIPTS else ["bot", "main"]
    suffix = Path(entry).suffix.lower()
    kinds = r"py|py\.txt|ipynb" if suffix == ".py" else "toml"
    kinds = "|".join(it[1:] for it in COMPILED_SUFFIXES) if suffix in COMPILED_SUFFIXES else kinds
    version = re.compile(rf"(?i)({'|'.join(map(re.escape, stems))}){_VERSION_MARKS}\.({kinds})")
    return [
        it
        for it in files
        if it.name != entry
        and (version.fullmatch(it.name) or _COPY_MARK.sub("", it.name) in names - {it.name})
    ]


def _candidates(top: Path, skip: Collection[Path]) -> Iterator[Path]:
    waiting = deque([top])
    for _ in range(_MOST_FOLDERS):
        if not waiting:
            return
        folder = waiting.popleft()
        try:
            if find_file(folder, MANIFEST_NAME) or scripts_in(folder) or compiled_source(folder):
                yield folder
            for it in visible_entries(folder):
                if it.is_symlink() or it.name in _NOT_SEARCHED or it.resolve() in skip:
                    continue
                if it.is_dir() and not ((it / "pyvenv.cfg").exists() or is_secret(it, True)):
                    waiting.append(it)
                elif it.is_file() and ARCHIVE_SUFFIX.search(it.name):
                    yield it
        except PermissionError:
            if folder == top:
                raise


def _is_marked(path: Path) -> bool:
    """Whether this is an archive, or holds a file whose name says that it starts a bot."""
    return not path.is_dir() or any(find_file(path, it) for it in (MANIFEST_NAME, *MAIN_SCRIPTS))


def _is_compiled(path: Path) -> bool:
    """A C file may well be a part of a Python bot that lies deeper, so it comes second."""
    return not _is_marked(path) and not scripts_in(path)


def _has_only_helpers(path: Path) -> bool:
    scripts = [] if _is_marked(path) else scripts_in(path)
    return bool(scripts) and all(HELPER_SCRIPT.fullmatch(it.name) for it in scripts)

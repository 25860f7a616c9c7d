"""The files by which a revision would differ from the working tree, although no diff shows them."""

import filecmp
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from arena.model.errors import InputError
from arena.model.text import listed
from arena.sources.bot_files import open_source
from arena.sources.bundle import Bundle
from arena.sources.revisions import Checkout

_COMPILED = {".o", ".obj", ".a", ".lib", ".d", ".gch", ".class", ".exe"}


def complete_revision(checkout: Checkout, typed: str, scratch: Path) -> list[str]:
    """Adds the ignored files, as `git checkout` would leave them. Returns what to warn of."""
    found = {"lacks submodules that are not checked out here": checkout.missing_submodules}
    if working := _working_copy(checkout.original, typed, scratch):
        files = [working.folder / name for name in working.hashes]
        absent = [it for it in files if not checkout.copy_of(it).exists()]
        ignored = _below(checkout.ignored, absent)
        # A file of the command is the bot itself, and a stale object file would stop a rebuild.
        named = {working.folder / word for word in working.manifest.command}
        if working.manifest.build:
            ignored = [it for it in ignored if it not in named and it.suffix not in _COMPILED]
        if programs := [it for it in ignored if it in named]:
            cause = f"git ignores {_names(programs, checkout)}, which its command names"
            raise InputError(f"{typed}: {cause}; commit it, or compare with a copy of the old bot")
        shared = list(_copy_into(checkout, ignored))
        found["plays with today's copy of files that git ignores"] = shared
        untracked = _below(checkout.untracked, absent)
        found["lacks files that git does not track"] = sorted({*untracked} - {*shared} - named)
        found["differs in files whose changes git was told not to show"] = [
            it
            for it in _below(checkout.unwatched, files)
            if it in absent or not filecmp.cmp(it, checkout.copy_of(it), shallow=False)
        ]
    return [
        f"{typed} {cause}: {_names(paths, checkout)}" for cause, paths in found.items() if paths
    ]


def _working_copy(original: Path, typed: str, scratch: Path) -> Bundle | None:
    """The working tree may hold no bot by now, which does not matter to a revision."""
    with suppress(InputError):
        if original.is_dir():
            bundle = open_source(original, typed, scratch)
            return bundle if bundle.folder.is_relative_to(original) else None
    return None


def _below(places: Collection[Path], files: Sequence[Path]) -> list[Path]:
    known = set(places)
    return [it for it in files if not known.isdisjoint((it, *it.parents))]


def _copy_into(checkout: Checkout, files: Sequence[Path]) -> Iterator[Path]:
    for file in files:
        target = checkout.copy_of(file)
        # The revision may have a link or a file where the working tree has a folder.
        if target.resolve().is_relative_to(checkout.copy.resolve()):
            with suppress(FileExistsError, NotADirectoryError):
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, target, follow_symlinks=file.is_file())
                yield file


def _names(paths: Sequence[Path], checkout: Checkout) -> str:
    return listed([it.relative_to(checkout.original).as_posix() for it in paths])

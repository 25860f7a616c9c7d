"""Unpacking a stranger's zip or tar archive."""

import os
import re
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from errno import EDQUOT, ENOSPC
from itertools import islice
from pathlib import Path

from arena.model.errors import InputError
from arena.model.text import one_line
from arena.sources.bundle import MAX_FILES, MAX_MB
from arena.sources.packed.entry import Entry, Quota, RefusedError
from arena.sources.packed.streams import all_streams, compression_of, library, pieces_of
from arena.sources.packed.tars import tar_entries
from arena.sources.packed.zips import zip_entries
from arena.sources.scan import BUILD_OUTPUT, HISTORY, LITTER, VIRTUAL_ENVIRONMENTS

ARCHIVE_SUFFIX = re.compile(r"(?i)\.(zip|tar|tgz|tbz2|txz|tar\.(gz|bz2|xz))$")
MAX_DEPTH = 32
ONE_BOT = Quota(MAX_FILES, MAX_MB, 10 * MAX_FILES)

TOO_MUCH_OUTPUT = (
    f"holds more than the limit of {MAX_FILES:,} files or {MAX_MB} MB; "
    "leave out node_modules and target, and give bot.toml a build that makes them"
)

_NO_LIMIT = Quota(2**31, 2**31, 2**31)
_LEFT_OUT = LITTER | HISTORY | VIRTUAL_ENVIRONMENTS
_LONGEST_PATH = 4096


def unpack(
    archive: Path, target: Path, shown: str, quota: Quota = ONE_BOT, *, any_links: bool = False
) -> bool:
    """Returns whether build output had to be left out. The caller removes `target` on an error."""
    try:
        if archive.stat().st_size > quota.size:
            raise RefusedError(f"is larger than the limit of {quota.mb:,} MB")
        with ExitStack() as stack:
            entries = list(islice(_entries_of(archive, quota, stack), quota.entries + 1))
            if len(entries) > quota.entries:
                raise RefusedError(quota.too_many)
            wanted = _without_environments(_without(entries, _LEFT_OUT))
            kept = _without(wanted, BUILD_OUTPUT) if _excess(wanted, quota) else wanted
            if cause := _excess(kept, quota):
                raise RefusedError(cause)
            links = _extract(kept, target)
        if not any_links:
            _refuse_links_out(links, target)
        return kept is not wanted
    except RefusedError as error:
        raise InputError(f"{shown}: {error}") from error
    except Exception as error:  # Each library has errors of its own for a damaged file.
        if isinstance(error, OSError) and error.errno in (ENOSPC, EDQUOT):
            raise
        cause = one_line(str(getattr(error, "strerror", None) or error), 200)
        cause = cause or type(error).__name__
        raise InputError(f"{shown}: cannot be unpacked as a zip or tar archive: {cause}") from error


def unpack_whole(archive: Path, target: Path) -> None:
    """Leaves nothing out, for an archive that arena itself has packed."""
    with ExitStack() as stack:
        links = _extract(list(_entries_of(archive, _NO_LIMIT, stack)), target)
    _refuse_links_out(links, target)


def _entries_of(archive: Path, quota: Quota, stack: ExitStack) -> Iterator[Entry]:
    """Zip is tried last, since `is_zipfile` also says yes to a tar that ends with a zip."""
    file = stack.enter_context(archive.open("rb"))
    if not (start := file.read(tarfile.BLOCKSIZE)):
        raise RefusedError("is empty")
    file.seek(0)
    with suppress(tarfile.HeaderError):  # `is_tarfile` would read headers of any size.
        tarfile.TarInfo.frombuf(start, "utf-8", "surrogateescape")
        return tar_entries(pieces_of(file), quota, stack)
    if compression := compression_of(start):
        return tar_entries(all_streams(file, compression), quota, stack)
    if zipfile.is_zipfile(archive):
        return zip_entries(archive, quota, stack)
    for name in ("bz2", "lzma"):  # One that is missing may be the cause.
        library(name)
    raise RefusedError("cannot be unpacked: it is no zip or tar archive, or it is cut off")


def _without(entries: list[Entry], names: set[str]) -> list[Entry]:
    """Leaves out whatever bears one of the names, and the companion files that macOS adds."""
    return [
        it
        for it in entries
        if it.path
        and names.isdisjoint(parts := it.path.split("/", MAX_DEPTH + 1))
        and not parts[-1].startswith("._")
    ]


def _without_environments(entries: list[Entry]) -> list[Entry]:
    """Leaves out virtual environments of any name."""
    markers = (it.path for it in entries if it.path.endswith("/pyvenv.cfg"))
    if not (environments := {it.rpartition("/")[0] for it in markers}):
        return entries
    return [it for it in entries if environments.isdisjoint(_folders_of(f"{it.path}/"))]


def _folders_of(path: str) -> Iterator[str]:
    """Yields the folders on the way to a path, from the top and down to the limit on depth."""
    return (path[: it.start()] for it in islice(re.finditer("/", path), MAX_DEPTH))


def _excess(entries: list[Entry], quota: Quota) -> str | None:
    if len(entries) > quota.files:
        return f"holds more than the limit of {quota.files:,} files; leave out build output"
    if any(it.path.count("/") >= MAX_DEPTH for it in entries):
        return f"has folders nested deeper than the limit of {MAX_DEPTH}"
    if any(len(it.path) > _LONGEST_PATH for it in entries):
        return f"has a path longer than the limit of {_LONGEST_PATH:,} characters"
    folders: set[str] = set()
    for entry in entries:
        folders.update(_folders_of(entry.path))
        if len(folders) > quota.files:
            return f"holds more than the limit of {quota.files:,} folders"
    return quota.too_large if sum(it.size for it in entries) > quota.size else None


def _extract(entries: list[Entry], target: Path) -> list[Path]:
    """Returns the links that it made."""
    links: dict[Path, Entry] = {}
    for entry in entries:
        path = target / entry.path
        path.parent.mkdir(parents=True, exist_ok=True)
        if entry.kind == "link":
            links[path] = entry
        elif entry.kind == "file":
            with path.open("wb") as copy:
                copy.writelines(entry.read())
            path.chmod(0o755 if entry.runnable else 0o644)
    # Links come last, so that nothing is written through one.
    for path, entry in links.items():
        if entry.size > _LONGEST_PATH:
            raise RefusedError(f"{one_line(entry.path, 80)} is a link with too long a target")
        path.symlink_to(os.fsdecode(b"".join(entry.read())))
    return list(links)


def _refuse_links_out(links: list[Path], target: Path) -> None:
    for path in links:
        if not Path(os.path.realpath(path)).is_relative_to(target.resolve()):
            name = one_line(path.relative_to(target).as_posix(), 80)
            raise RefusedError(f"{name} is a link that points out of the archive")

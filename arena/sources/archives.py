"""Unpacking a stranger's zip or tar archive."""

import os
import re
import stat
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from errno import EDQUOT, ENOSPC
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from arena.model.errors import InputError
from arena.model.text import one_line
from arena.sources.bundle import MAX_FILES, MAX_MB
from arena.sources.scan import HISTORY, LITTER, VIRTUAL_ENVIRONMENTS

ARCHIVE_SUFFIX = re.compile(r"(?i)\.(zip|tar|tgz|tbz2|txz|tar\.(gz|bz2|xz))$")
MAX_DEPTH = 32

_LEFT_OUT = LITTER | HISTORY | VIRTUAL_ENVIRONMENTS
_MAX_BYTES = MAX_MB * 2**20
_TOO_LARGE = f"unpacks to more than the limit of {MAX_MB} MB; leave out build output"
_TOO_MANY = f"holds more than the limit of {MAX_FILES:,} files; leave out build output"
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZ": "bz2", b"\xfd7": "lzma"}
"""By a file's first bytes, the module that unpacks it. Some builds of Python lack one."""


class _RefusedError(Exception):
    pass


@dataclass(frozen=True)
class _Entry:
    name: str
    size: int = 0
    open: Callable[[], IO[bytes] | None] | None = None
    """This opens the entry's content. It is None for a folder or a link."""
    runnable: bool = False
    link: str | None = None


def unpack(archive: Path, target: Path, shown: str) -> None:
    """Raises InputError, and leaves it to the caller to remove `target`."""
    try:
        if archive.stat().st_size > _MAX_BYTES:
            raise _RefusedError(f"is larger than the limit of {MAX_MB} MB")
        _extract(_entries_of(archive), target)
    except _RefusedError as error:
        raise InputError(f"{shown}: {error}") from error
    except Exception as error:  # Each library has errors of its own for a damaged file.
        if isinstance(error, OSError) and error.errno in (ENOSPC, EDQUOT):
            raise
        cause = one_line(str(getattr(error, "strerror", None) or error), 200)
        raise InputError(f"{shown}: cannot be unpacked as a zip or tar archive: {cause}") from error


def _entries_of(archive: Path) -> Iterator[_Entry]:
    with archive.open("rb") as file:
        start = file.read(tarfile.BLOCKSIZE)
    # A plain tar starts with a name, which may look like another format. Its checksum tells.
    with suppress(tarfile.HeaderError):
        tarfile.TarInfo.frombuf(start, "utf-8", "replace")
        return _tar_entries(archive, open)
    if start.startswith(b"PK"):
        return _zip_entries(archive)
    module = _COMPRESSIONS.get(start[:2], "io")
    try:
        return _tar_entries(archive, import_module(module).open)
    except ImportError:
        cause = f"this Python lacks the module {module}"
        raise _RefusedError(f"cannot be unpacked, as {cause}; pack it as a zip") from None


def _zip_entries(archive: Path) -> Iterator[_Entry]:
    with zipfile.ZipFile(archive) as zipped:
        members = zipped.infolist()
        if len(members) > MAX_FILES:
            raise _RefusedError(_TOO_MANY)
        if sum(member.file_size for member in members) > _MAX_BYTES:
            raise _RefusedError(_TOO_LARGE)
        for member in members:
            name, mode = member.filename, member.external_attr >> 16
            if member.flag_bits & 1:
                raise _RefusedError("needs a password; pack it without one")
            if not member.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
                with suppress(UnicodeError):
                    name = name.encode("cp437").decode()
            if name.endswith(("/", "\\")):
                yield _Entry(name)
            elif stat.S_ISLNK(mode):
                with zipped.open(member) as link:
                    yield _Entry(name, link=os.fsdecode(link.read(4096)))
            else:
                opener = partial(zipped.open, member)
                yield _Entry(name, member.file_size, opener, bool(mode & 0o100))


def _tar_entries(archive: Path, opener: Callable[..., Any]) -> Iterator[_Entry]:
    # Decompressed first, under the limit: a tar's headers alone can be of any size.
    with opener(archive, "rb") as packed, tempfile.TemporaryFile() as plain:
        _copy(packed, plain, _MAX_BYTES)
        plain.seek(0)
        with tarfile.open(fileobj=plain, mode="r:") as tar:
            for member in tar:
                if member.isdir() or member.issym():
                    yield _Entry(member.name, link=member.linkname if member.issym() else None)
                elif member.isfile() or member.islnk():
                    if member.islnk():
                        _parts(member.linkname)
                    reader = partial(tar.extractfile, member)
                    yield _Entry(member.name, member.size, reader, bool(member.mode & 0o100))
                else:
                    raise _RefusedError(f"{one_line(member.name, 80)} is a device or a pipe")


def _extract(entries: Iterator[_Entry], target: Path) -> None:
    room = _MAX_BYTES
    links: dict[Path, str] = {}
    for count, entry in enumerate(entries, 1):
        if count > MAX_FILES:
            raise _RefusedError(_TOO_MANY)
        if entry.size > room:
            raise _RefusedError(_TOO_LARGE)
        parts = _parts(entry.name)
        if not parts or not _LEFT_OUT.isdisjoint(parts) or parts[-1].startswith("._"):
            continue
        path = target.joinpath(*parts)
        path.parent.mkdir(parents=True, exist_ok=True)
        if entry.link is not None:
            links[path] = entry.link
        elif entry.open and (source := entry.open()):
            with source, path.open("wb") as copy:
                room -= _copy(source, copy, room)
            path.chmod(0o755 if entry.runnable else 0o644)
    # Links come last, so that nothing is written through one.
    for path, link in links.items():
        path.symlink_to(link)
    for path in links:
        if not Path(os.path.realpath(path)).is_relative_to(target.resolve()):
            name = one_line(path.relative_to(target).as_posix(), 80)
            raise _RefusedError(f"{name} is a link that points out of the archive")


def _parts(name: str) -> list[str]:
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]
    if name.startswith(("/", "\\")) or any(it == ".." or re.match("[A-Za-z]:", it) for it in parts):
        raise _RefusedError(f"the entry {one_line(name, 80)} would escape the bot's folder")
    if len(parts) > MAX_DEPTH:
        raise _RefusedError(f"has folders nested deeper than the limit of {MAX_DEPTH}")
    return parts


def _copy(source: IO[bytes], target: IO[bytes], room: int) -> int:
    copied = 0
    while chunk := source.read(2**20):
        if (copied := copied + len(chunk)) > room:
            raise _RefusedError(_TOO_LARGE)
        target.write(chunk)
    return copied

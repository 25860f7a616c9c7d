"""Unpacking a stranger's zip or tar archive."""

import os
import re
import stat
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from errno import EDQUOT, ENOSPC
from functools import partial
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import IO, Any

from arena.model.errors import InputError
from arena.model.text import one_line
from arena.sources.bundle import MAX_FILES, MAX_MB
from arena.sources.scan import BUILD_OUTPUT, HISTORY, LITTER, VIRTUAL_ENVIRONMENTS

ARCHIVE_SUFFIX = re.compile(r"(?i)\.(zip|tar|tgz|tbz2|txz|tar\.(gz|bz2|xz))$")
MAX_DEPTH = 32

TOO_MUCH_OUTPUT = (
    f"holds more than the limit of {MAX_FILES:,} files or {MAX_MB} MB; "
    "leave out node_modules and target, and give bot.toml a build that makes them"
)

_LEFT_OUT = LITTER | HISTORY | VIRTUAL_ENVIRONMENTS
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZ": "bz2", b"\xfd7": "lzma"}
"""By a file's first bytes, the module that unpacks it. Some builds of Python lack one."""


@dataclass(frozen=True)
class Quota:
    files: int
    mb: int
    entries: int
    """The most that may be listed, with those that are left out."""

    @property
    def size(self) -> int:
        return self.mb * 2**20

    @property
    def too_large(self) -> str:
        return f"unpacks to more than the limit of {self.mb:,} MB; leave out build output"


ONE_BOT = Quota(MAX_FILES, MAX_MB, 10 * MAX_FILES)


class _RefusedError(Exception):
    pass


@dataclass(frozen=True)
class _Entry:
    parts: tuple[str, ...]
    size: int = 0
    open: Callable[[], IO[bytes] | None] | None = None
    """This opens the entry's content. It is None for a folder or a link."""
    runnable: bool = False
    link: str | None = None


def unpack(
    archive: Path, target: Path, shown: str, quota: Quota = ONE_BOT, *, any_links: bool = False
) -> bool:
    """Returns whether build output had to be left out. The caller removes `target` on an error."""
    try:
        if archive.stat().st_size > quota.size:
            raise _RefusedError(f"is larger than the limit of {quota.mb:,} MB")
        with ExitStack() as stack:
            entries = list(islice(_entries_of(archive, quota, stack), quota.entries + 1))
            if len(entries) > quota.entries:
                raise _RefusedError(f"lists more than the limit of {quota.entries:,} entries")
            wanted = _without(entries, _LEFT_OUT)
            kept = _without(wanted, BUILD_OUTPUT) if _excess(wanted, quota) else wanted
            if cause := _excess(kept, quota):
                raise _RefusedError(cause)
            links = _extract(kept, target, quota)
        if not any_links:
            _refuse_links_out(links, target)
        return kept is not wanted
    except _RefusedError as error:
        raise InputError(f"{shown}: {error}") from error
    except Exception as error:  # Each library has errors of its own for a damaged file.
        if isinstance(error, OSError) and error.errno in (ENOSPC, EDQUOT):
            raise
        cause = one_line(str(getattr(error, "strerror", None) or error), 200)
        raise InputError(f"{shown}: cannot be unpacked as a zip or tar archive: {cause}") from error


def _entries_of(archive: Path, quota: Quota, stack: ExitStack) -> Iterator[_Entry]:
    with archive.open("rb") as file:
        start = file.read(tarfile.BLOCKSIZE)
    # A plain tar starts with a name, which may look like another format. Its checksum tells.
    with suppress(tarfile.HeaderError):
        tarfile.TarInfo.frombuf(start, "utf-8", "replace")
        return _tar_entries(archive, open, quota, stack)
    if start.startswith(b"PK"):
        return _zip_entries(archive, stack)
    module = _COMPRESSIONS.get(start[:2], "io")
    try:
        return _tar_entries(archive, import_module(module).open, quota, stack)
    except ImportError:
        cause = f"this Python lacks the module {module}"
        raise _RefusedError(f"cannot be unpacked, as {cause}; pack it as a zip") from None


def _zip_entries(archive: Path, stack: ExitStack) -> Iterator[_Entry]:
    zipped = stack.enter_context(zipfile.ZipFile(archive))
    for member in zipped.infolist():
        name, mode = member.filename, member.external_attr >> 16
        if member.flag_bits & 1:
            raise _RefusedError("needs a password; pack it without one")
        if not member.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        if name.endswith(("/", "\\")):
            yield _Entry(_parts(name))
        elif stat.S_ISLNK(mode):
            with zipped.open(member) as link:
                yield _Entry(_parts(name), link=os.fsdecode(link.read(1024)))
        else:
            opener = partial(zipped.open, member)
            yield _Entry(_parts(name), member.file_size, opener, bool(mode & 0o100))


def _tar_entries(
    archive: Path, opener: Callable[..., Any], quota: Quota, stack: ExitStack
) -> Iterator[_Entry]:
    # Decompressed first, under the limit: a tar's headers alone can be of any size.
    plain = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    with opener(archive, "rb") as packed:
        _copy(packed, plain, quota.size, quota)
    plain.seek(0)
    tar = stack.enter_context(tarfile.open(fileobj=plain, mode="r:"))  # noqa: SIM115
    for member in tar:
        if member.isdir() or member.issym():
            yield _Entry(_parts(member.name), link=member.linkname if member.issym() else None)
        elif member.isfile() or member.islnk():
            if member.islnk():
                _parts(member.linkname)
            reader = partial(tar.extractfile, member)
            yield _Entry(_parts(member.name), member.size, reader, bool(member.mode & 0o100))
        else:
            raise _RefusedError(f"{one_line(member.name, 80)} is a device or a pipe")


def _without(entries: list[_Entry], names: set[str]) -> list[_Entry]:
    """Leaves out whatever bears one of the names, and virtual environments of any name."""
    environments = {it.parts[:-1] for it in entries if it.parts[1:][-1:] == ("pyvenv.cfg",)}
    return [
        it
        for it in entries
        if it.parts
        and names.isdisjoint(it.parts)
        and not it.parts[-1].startswith("._")
        and environments.isdisjoint(it.parts[:end] for end in range(1, MAX_DEPTH))
    ]


def _excess(entries: list[_Entry], quota: Quota) -> str | None:
    if len(entries) > quota.files:
        return f"holds more than the limit of {quota.files:,} files; leave out build output"
    if any(len(it.parts) > MAX_DEPTH for it in entries):
        return f"has folders nested deeper than the limit of {MAX_DEPTH}"
    return quota.too_large if sum(it.size for it in entries) > quota.size else None


def _extract(entries: list[_Entry], target: Path, quota: Quota) -> list[Path]:
    """Returns the links that it made."""
    room = quota.size
    links: dict[Path, str] = {}
    for entry in entries:
        path = target.joinpath(*entry.parts)
        path.parent.mkdir(parents=True, exist_ok=True)
        if entry.link is not None:
            links[path] = entry.link
        elif entry.open and (source := entry.open()):
            with source, path.open("wb") as copy:
                room -= _copy(source, copy, room, quota)
            path.chmod(0o755 if entry.runnable else 0o644)
    # Links come last, so that nothing is written through one.
    for path, link in links.items():
        path.symlink_to(link)
    return list(links)


def _refuse_links_out(links: list[Path], target: Path) -> None:
    for path in links:
        if not Path(os.path.realpath(path)).is_relative_to(target.resolve()):
            name = one_line(path.relative_to(target).as_posix(), 80)
            raise _RefusedError(f"{name} is a link that points out of the archive")


def _parts(name: str) -> tuple[str, ...]:
    parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", "."))
    if name.startswith(("/", "\\")) or any(it == ".." or re.match("[A-Za-z]:", it) for it in parts):
        raise _RefusedError(f"the entry {one_line(name, 80)} would escape the bot's folder")
    return parts[: MAX_DEPTH + 1]


def _copy(source: IO[bytes], target: IO[bytes], room: int, quota: Quota) -> int:
    copied = 0
    while chunk := source.read(2**20):
        if (copied := copied + len(chunk)) > room:
            raise _RefusedError(quota.too_large)
        target.write(chunk)
    return copied

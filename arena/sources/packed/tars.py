"""The entries of a tar file. `tarfile` reads them from a stream that holds it to the quota."""

import os
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from time import thread_time
from typing import IO, cast

from arena.model.text import one_line
from arena.sources.packed.entry import Entry, Quota, RefusedError, safe_path
from arena.sources.packed.streams import PIECE

_MAX_HEADERS = 2**13
"""The most bytes that may describe one entry. `tarfile` loads them whole."""
_SECONDS_PER_ENTRY = 0.0004
"""Several times the usual CPU time. A header can be made so that `tarfile` takes far longer."""
_MAX_PADDING = 2**22


class _BoundedStream:
    """A file that is decompressed into `copy` only as far as it is read."""

    def __init__(self, pieces: Iterator[bytes], copy: IO[bytes], quota: Quota) -> None:
        self._pieces = pieces
        self._copy = copy
        self._quota = quota
        self.seek, self.tell = copy.seek, copy.tell
        self.header_bytes = 0

    def read(self, size: int) -> bytes:
        """Only `tarfile` calls this, and only for headers."""
        self.header_bytes += size
        if size < 0 or self.header_bytes > _MAX_HEADERS:
            raise RefusedError(f"has a header larger than the limit of {_MAX_HEADERS:,} bytes")
        return self.read_at(self.tell(), size)

    def read_at(self, start: int, size: int) -> bytes:
        self.fill(start + size)
        self._copy.seek(start)
        return self._copy.read(size)

    def fill(self, end: int) -> None:
        length = self._copy.seek(0, os.SEEK_END)
        while length < end and (piece := next(self._pieces, None)):
            length += self._copy.write(piece)
            if length > self._quota.size:
                raise RefusedError(self._quota.too_large)


def tar_entries(pieces: Iterator[bytes], quota: Quota, stack: ExitStack) -> Iterator[Entry]:
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    stream = _BoundedStream(pieces, copy, quota)
    files: dict[str, Entry] = {}
    for member in _members(stream, quota):
        path = safe_path(member.name)
        if member.isdir():
            yield Entry(path, "folder")
        elif member.issym():
            target = member.linkname.encode(errors="surrogateescape")
            yield Entry(path, "link", len(target), partial(iter, [target]))
        elif member.islnk():
            if (original := files.get(safe_path(member.linkname))) is None:
                raise RefusedError(f"{one_line(path, 80)} is a link to a file that it lacks")
            yield original._replace(path=path)
        elif member.isfile():
            read = partial(_content, stream, member.offset_data, member.size)
            if member.issparse():
                read = partial(_refuse_sparse, path)
            files[path] = Entry(path, "file", member.size, read, bool(member.mode & 0o100))
            yield files[path]
        else:
            raise RefusedError(f"{one_line(path, 80)} is a device or a pipe")


def _members(stream: _BoundedStream, quota: Quota) -> Iterator[tarfile.TarInfo]:
    tar = tarfile.TarFile(fileobj=cast(IO[bytes], stream), encoding="utf-8")
    listing_size, seconds_left, began = 0, 1.0, thread_time()
    while member := tar.next():
        seconds_left += _SECONDS_PER_ENTRY - (thread_time() - began)
        if seconds_left < 0:
            raise RefusedError("has headers that take too long to read; pack it as a zip")
        if member.size < 0:
            raise RefusedError("is damaged: a header states a size below zero")
        if tar.offset > quota.size:
            raise RefusedError(quota.too_large)
        if (listing_size := listing_size + len(member.name + member.linkname)) > quota.listing_size:
            raise RefusedError(quota.listing_too_large)
        yield member
        # It would keep every member, each with a copy of all the global headers.
        tar.members, tar.pax_headers = [], {}  # type: ignore[attr-defined]
        stream.fill(tar.offset + _MAX_HEADERS)
        stream.header_bytes, began = 0, thread_time()
    # It takes a header that it cannot read for the end.
    rest = stream.read_at(tar.offset, _MAX_PADDING + 1)
    if len(rest) > _MAX_PADDING:
        raise RefusedError("holds more than its headers state")
    if any(rest[: tarfile.BLOCKSIZE]):
        raise RefusedError("is damaged: a header cannot be read")


def _content(stream: _BoundedStream, start: int, size: int) -> Iterator[bytes]:
    for done in range(0, size, PIECE):
        yield stream.read_at(start + done, min(PIECE, size - done))


def _refuse_sparse(path: str) -> Iterator[bytes]:
    """Some tars store build output like that unasked, which is no fault if it is left out."""
    raise RefusedError(f"{one_line(path, 80)} is stored as a sparse file; pack the bot as a zip")

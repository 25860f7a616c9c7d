"""The entries of a tar file, plain or compressed.

`tarfile` reads each header here, but does not walk the archive. It would load an extended header of
any size, and take quadratic time and memory to parse it.
"""

import io
import os
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO, Any

from arena.model.text import one_line
from arena.sources.packed.entry import Entry, Quota, RefusedError, safe_path
from arena.sources.packed.streams import MAX_WINDOW, PIECE, decompressed, library, pieces_of

_DECOMPRESSORS: dict[bytes, Callable[[], Any]] = {
    b"\x1f\x8b": lambda: library("zlib").decompressobj(31),
    b"BZ": lambda: library("bz2").BZ2Decompressor(),
    b"\xfd7": lambda: library("lzma").LZMADecompressor(memlimit=MAX_WINDOW + 2**20),
}
"""They are keyed by a file's first bytes."""
_LONG_NAMES = {tarfile.GNUTYPE_LONGNAME: b"path", tarfile.GNUTYPE_LONGLINK: b"linkpath"}
_EXTENSIONS = {*_LONG_NAMES, tarfile.XHDTYPE, tarfile.XGLTYPE, tarfile.SOLARIS_XHDTYPE}
_SPARSE_NAME = b"GNU.sparse.name"
_LEAST_COST = 32
"""A detail counts as this many bytes of the listing, or more, so that their number is bounded."""
_MAX_PADDING = 2**22


def is_plain_tar(start: bytes) -> bool:
    """A plain tar starts with a name, which may look like another format. Its checksum tells."""
    try:
        _header(start)
    except tarfile.HeaderError:
        return False
    return True


def tar_entries(archive: Path, start: bytes, quota: Quota, stack: ExitStack) -> Iterator[Entry]:
    file = stack.enter_context(archive.open("rb"))
    is_packed = start[:2] in _DECOMPRESSORS and not is_plain_tar(start)
    pieces = _all_streams(file, start[:2]) if is_packed else pieces_of(file)
    contents = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    return _Tar(pieces, contents, quota).entries()


def _header(block: bytes) -> tarfile.TarInfo:
    return tarfile.TarInfo.frombuf(block, "utf-8", "surrogateescape")


def _all_streams(file: IO[bytes], magic: bytes) -> Iterator[bytes]:
    """A compressor that uses several cores writes one stream after another."""
    while file.read(len(magic)) == magic:
        file.seek(-len(magic), os.SEEK_CUR)
        decompressor = _DECOMPRESSORS[magic]()
        yield from decompressed(file, decompressor)
        if not decompressor.eof:
            raise RefusedError("is cut off")
        file.seek(-len(decompressor.unused_data), os.SEEK_CUR)


class _Tar:
    """It is decompressed only as far as its headers account for. `contents` keeps its files."""

    def __init__(self, pieces: Iterator[bytes], contents: IO[bytes], quota: Quota) -> None:
        self._pieces = pieces
        self._piece = io.BytesIO()
        self._contents = contents
        self._quota = quota
        self._room = quota.size
        self._listing_room = quota.listing_size
        self._files: dict[str, Entry] = {}

    def entries(self) -> Iterator[Entry]:
        details: dict[bytes, bytes] = {}
        extensions = 0
        while (block := self._read(tarfile.BLOCKSIZE)).strip(b"\0"):
            header = _header(block)
            if header.type not in _EXTENSIONS:
                yield self._entry(header, details)
                details = {}
            elif (extensions := extensions + 1) > 2 * self._quota.entries:
                raise RefusedError(self._quota.too_many)
            else:
                details |= self._details(header)
        if len(self._read(_MAX_PADDING + 1)) > _MAX_PADDING:
            raise RefusedError("holds more than its headers state")

    def _entry(self, header: tarfile.TarInfo, details: dict[bytes, bytes]) -> Entry:
        name = details.get(_SPARSE_NAME) or details.get(b"path")
        path = safe_path(name.decode(errors="surrogateescape") if name else header.name)
        target = details.get(b"linkpath") or header.linkname.encode(errors="surrogateescape")
        if header.isdir():
            return Entry(path, "folder")
        if header.issym():
            return Entry(path, "link", len(target), partial(iter, [target]))
        if header.islnk():
            original = self._files.get(safe_path(target.decode(errors="surrogateescape")))
            if original is None:
                raise RefusedError(f"{one_line(path, 80)} is a link to a file that it lacks")
            return original._replace(path=path)
        if header.type == tarfile.GNUTYPE_SPARSE:
            raise _sparse(path)
        if not header.isfile():
            raise RefusedError(f"{one_line(path, 80)} is a device or a pipe")
        size, start = int(details.get(b"size", header.size)), self._contents.tell()
        self._contents.writelines(self._body(size))
        is_sparse = any(key.startswith(b"GNU.sparse.") for key in details)
        read = partial(_refuse_sparse, path) if is_sparse else partial(self._kept, start, size)
        self._files[path] = Entry(path, "file", size, read, bool(header.mode & 0o100))
        return self._files[path]

    def _details(self, header: tarfile.TarInfo) -> dict[bytes, bytes]:
        """Reads an extended header, which describes the next entry."""
        self._count_listing(header.size)
        body = b"".join(self._body(header.size))
        if header.type in _LONG_NAMES:
            return {_LONG_NAMES[header.type]: body.partition(b"\0")[0]}
        details, at = {}, 0
        while at < len(body) and body[at]:  # A record is "LENGTH KEY=VALUE\n".
            space = body.index(b" ", at, at + 20)
            if (end := at + int(body[at:space])) <= space:
                raise RefusedError("is damaged: an extended header has a wrong length")
            key, _, value = body[space + 1 : end - 1].partition(b"=")
            self._count_listing(max(0, _LEAST_COST - (end - at)))
            details[key], at = value, end
        return {} if header.type == tarfile.XGLTYPE else details

    def _count_listing(self, size: int) -> None:
        self._listing_room -= size
        if self._listing_room < 0:
            raise RefusedError(self._quota.listing_too_large)

    def _body(self, size: int) -> Iterator[bytes]:
        if size < 0:
            raise RefusedError("is damaged: a header states a size below zero")
        if size > self._room:
            raise RefusedError(self._quota.too_large)
        for done in range(0, size, PIECE):
            wanted = min(PIECE, size - done)
            if len(piece := self._read(wanted)) < wanted:
                raise RefusedError("is cut off")
            yield piece
        self._read(-size % tarfile.BLOCKSIZE)

    def _read(self, size: int) -> bytes:
        data = self._piece.read(size)
        while len(data) < size and (piece := next(self._pieces, None)):
            self._piece = io.BytesIO(piece)
            data += self._piece.read(size - len(data))
        self._room -= len(data)
        if self._room < 0:
            raise RefusedError(self._quota.too_large)
        return data

    def _kept(self, start: int, size: int) -> Iterator[bytes]:
        self._contents.seek(start)
        return (self._contents.read(min(PIECE, size - done)) for done in range(0, size, PIECE))


def _sparse(path: str) -> RefusedError:
    return RefusedError(f"{one_line(path, 80)} is stored as a sparse file; pack the bot as a zip")


def _refuse_sparse(path: str) -> Iterator[bytes]:
    """Some tars store build output like that unasked, which is no fault if it is left out."""
    raise _sparse(path)

"""The entries of a zip file."""

import copy
import io
import stat
import struct
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any
from zlib import crc32

from arena.model.text import counted, one_line
from arena.sources.packed.entry import Entry, Quota, RefusedError, safe_path
from arena.sources.packed.streams import MAX_WINDOW, PIECE, decompressed, library, pieces_of

_LISTED_ENTRY = b"PK\x01\x02"
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


class _Metered(io.BufferedReader):
    """`zipfile` reads the whole list of entries at once, whatever number the archive states."""

    quota: Quota | None = None

    def read(self, size: int | None = -1) -> bytes:
        if self.quota and size and size > PIECE:
            self._check_listing(size, self.quota)
        return super().read(size)

    def _check_listing(self, size: int, quota: Quota) -> None:
        start, entries = self.tell(), 0
        for _ in range(min(size, quota.listing_size) // PIECE + 1):
            entries += super().read(PIECE).count(_LISTED_ENTRY)
            if entries > quota.entries:
                raise RefusedError(quota.too_many)
        if size > quota.listing_size:
            raise RefusedError(quota.listing_too_large)
        self.seek(start)


def zip_entries(archive: Path, quota: Quota, stack: ExitStack) -> Iterator[Entry]:
    file = stack.enter_context(_Metered(io.FileIO(archive)))
    file.quota = quota
    zipped = stack.enter_context(zipfile.ZipFile(file))
    file.quota = None
    if sum(it.compress_size for it in zipped.infolist()) > archive.stat().st_size:
        raise RefusedError("is damaged: its entries overlap, or run past its end")
    for member in zipped.infolist():
        name, mode = member.filename, member.external_attr >> 16
        if member.flag_bits & _ENCRYPTED:
            raise RefusedError("needs a password; pack it without one")
        if not (member.flag_bits & _UTF8_NAME or name.isascii()):
            with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
                name = name.encode("cp437").decode()
        if name.endswith(("/", "\\")):
            yield Entry(safe_path(name), "folder")
        else:
            yield Entry(
                safe_path(name),
                "link" if stat.S_ISLNK(mode) else "file",
                member.file_size,
                partial(_content, zipped, member),
                bool(mode & 0o100),
            )


def _content(zipped: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """`zipfile` bounds its output only for deflate, so it is asked for the packed bytes."""
    name, size, checksum = one_line(member.filename, 80), 0, 0
    packed = copy.copy(member)
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, member.compress_size
    del packed.CRC  # It is that of the unpacked bytes.
    with zipped.open(packed) as source:
        for piece in _unpacked(source, member):
            if (size := size + len(piece)) > member.file_size:
                stated = counted(member.file_size, "byte")
                raise RefusedError(f"{name} holds more than the {stated} that its header states")
            checksum = crc32(piece, checksum)
            yield piece
    if (size, checksum) != (member.file_size, member.CRC):
        raise RefusedError(f"is damaged: {name} does not match its checksum")


def _unpacked(source: IO[bytes], member: zipfile.ZipInfo) -> Iterator[bytes]:
    match member.compress_type:
        case zipfile.ZIP_STORED:
            return pieces_of(source)
        case zipfile.ZIP_DEFLATED:
            return decompressed(source, library("zlib").decompressobj(-15))
        case zipfile.ZIP_BZIP2:
            return decompressed(source, library("bz2").BZ2Decompressor())
        case zipfile.ZIP_LZMA:
            return decompressed(source, _lzma_decompressor(source, member.file_size))
    raise RefusedError("uses a compression that arena cannot read; pack it as an ordinary zip")


def _lzma_decompressor(source: IO[bytes], size: int) -> Any:
    """Reads the entry's own header: a version, the length of the rest, and LZMA's properties."""
    lzma = library("lzma")
    _, _, bits, window = struct.unpack("<HHBL", source.read(9))
    if (window := min(window, size)) > MAX_WINDOW:
        raise RefusedError("needs too much memory to unpack; pack it as an ordinary zip")
    options = {"lc": bits % 9, "lp": bits // 9 % 5, "pb": bits // 45, "dict_size": window}
    return lzma.LZMADecompressor(lzma.FORMAT_RAW, filters=[{"id": lzma.FILTER_LZMA1, **options}])

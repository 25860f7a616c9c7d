"""Decompressing in small pieces, so that a limit can act before the memory is taken."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from typing import IO, Any

from arena.sources.packed.entry import RefusedError

PIECE = 2**18
MAX_WINDOW = 2**26
"""The most that LZMA may keep of its output. The strongest preset of xz needs this much."""
_READ = 2**14
_DECOMPRESSORS: dict[str, Callable[[], Any]] = {
    "gz": lambda: library("zlib").decompressobj(31),
    "bz2": lambda: library("bz2").BZ2Decompressor(),
    "xz": lambda: library("lzma").LZMADecompressor(memlimit=MAX_WINDOW + 2**20),
}
"""`gzip.open` and its like would do, but they take no limit on memory."""


def library(name: str) -> Any:
    """Some builds of Python lack bz2 or lzma."""
    try:
        return import_module(name)
    except ImportError:
        cause = f"this Python lacks the module {name}"
        raise RefusedError(f"cannot be unpacked, as {cause}; pack it as an ordinary zip") from None


def pieces_of(source: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: source.read(PIECE), b"")


def decompressed(source: IO[bytes], decompressor: Any) -> Iterator[bytes]:
    """Yields one stream, or as much of it as there is. It takes zlib's, bz2's or lzma's object."""
    waiting = b""
    while not decompressor.eof:
        piece = decompressor.decompress(waiting, PIECE)
        waiting = getattr(decompressor, "unconsumed_tail", b"")  # Only zlib hands input back.
        if piece:
            yield piece
        elif not (decompressor.eof or waiting or (waiting := source.read(_READ))):
            return


def compression_of(start: bytes) -> str | None:
    """Names the decompressor that takes these first bytes of a file, if there is one."""
    for compression, new_decompressor in _DECOMPRESSORS.items():
        with suppress(Exception):  # Each library has an error of its own.
            new_decompressor().decompress(start[:6])
            return compression
    return None


def all_streams(file: IO[bytes], compression: str) -> Iterator[bytes]:
    """A compressor that uses several cores writes one stream after another. Zeros may follow."""
    while any(file.read(1)):
        file.seek(-1, os.SEEK_CUR)
        decompressor = _DECOMPRESSORS[compression]()
        yield from decompressed(file, decompressor)
        if not decompressor.eof:
            raise RefusedError("is cut off")
        file.seek(-len(decompressor.unused_data), os.SEEK_CUR)

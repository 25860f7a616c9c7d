"""Decompressing in small pieces, so that a limit can act before the memory is taken."""

from collections.abc import Iterator
from importlib import import_module
from typing import IO, Any

from arena.sources.packed.entry import RefusedError

PIECE = 2**18
MAX_WINDOW = 2**26
"""The most that LZMA may keep of its output. The strongest preset of xz needs this much."""
_READ = 2**14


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

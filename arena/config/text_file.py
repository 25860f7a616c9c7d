"""Reading text files as editors really save them."""

import os
from math import inf
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from arena.model.errors import InputError
from arena.model.listener import Listener

MAX_BYTES = 2**20

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def _decoded(data: bytes) -> CharsetMatch | None:
    # The library's own ranking takes some short UTF-8 files for UTF-16, so ours comes first.
    return min(
        from_bytes(data, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False),
        key=lambda it: ("\0" in str(it), it.encoding != "utf_8", it.encoding != "cp1252"),
        default=None,
    )


def read_text(path: Path, shown: str | None = None, listener: Listener | None = None) -> str:
    """Returns the file's text with plain line feeds. `shown` is its name in messages.

    Windows-1252 can only be guessed, so it is taken only where there is a listener to warn.
    """
    shown = shown or str(path)
    if not os.path.isfile(path):
        what = "is a folder, not a file" if os.path.isdir(path) else "no such file"
        raise InputError(f"{shown}: {what}")
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{shown}: cannot be read: {error.strerror}") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{shown}: is larger than the limit of {MAX_BYTES // 2**20} MiB")
    text = _decoded(data)
    if listener and text and text.encoding == "cp1252":
        listener.warn(f"{shown}: is not UTF-8, so it is read as Windows-1252; check the accents")
    elif text is None or (text.encoding != "utf_8" and b"\0" not in data):
        line = data.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
        raise InputError(f"{shown}, line {line}: is not valid UTF-8; save the file as UTF-8")
    # Some DOS tools end a file with Ctrl-Z.
    return str(text).lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def encode_like(original: bytes, text: str) -> bytes:
    """Encodes text with the encoding, byte order mark and line ends that a file had."""
    old = _decoded(original)
    text = text.replace("\n", "\r\n") if "\r\n" in str(old) else text
    encoding = old.encoding if old else "utf_8"
    return text.encode("utf_8_sig" if old and old.bom and encoding == "utf_8" else encoding)

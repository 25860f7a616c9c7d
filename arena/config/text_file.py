"""Text as editors really save it."""

import codecs
import os
from pathlib import Path

from arena.model.errors import InputError

MAX_BYTES = 2**20

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]


def read_text(path: Path, shown: str | None = None) -> str:
    """The file's text with plain line feeds. `shown` is its name in messages."""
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
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        cause = f"is not valid {encoding.upper()}; save the file as UTF-8"
        raise InputError(f"{shown}, line {line}: {cause}") from error
    # Some DOS tools end a file with Ctrl-Z.
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data[:2].count(0) == 1:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8"


def encode_like(original: bytes, text: str) -> bytes:
    """With the encoding, byte order mark and line ends that the file had."""
    encoding = _encoding(original)
    if "\r\n" in original.decode(encoding, errors="replace"):
        text = text.replace("\n", "\r\n")
    return text.encode("utf-8-sig" if original.startswith(codecs.BOM_UTF8) else encoding)

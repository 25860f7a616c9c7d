"""Reading text files as editors and spreadsheets save them."""

import os
from pathlib import Path

import webencodings

from arena.model.errors import InputError
from arena.model.listener import Listener

MAX_BYTES = 2**20
MAX_SPREADSHEET_BYTES = 32 * 2**20
"""Moodle's worksheet holds all that the students have typed in."""


def read_text(path: Path, shown: str | None = None) -> str:
    """Reads UTF-8, or what a byte order mark states. `shown` is the file's name in messages."""
    shown = shown or str(path)
    try:
        text, _ = webencodings.decode(_read_bytes(path, shown, MAX_BYTES), "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        cause = f"is not valid {error.encoding.upper()}; save the file as UTF-8"
        raise InputError(f"{shown}, line {line}: {cause}") from None
    return _plain(text, shown)


def read_spreadsheet_text(path: Path, listener: Listener) -> str:
    """Also reads Excel's Windows-1252. That can only be guessed, so it gives a warning."""
    from bs4.dammit import UnicodeDammit  # It is slow to load, and few commands need it.

    if not (data := _read_bytes(path, str(path), MAX_SPREADSHEET_BYTES)):
        return ""
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    encoding = decoded.original_encoding or ""
    if encoding == "windows-1252":
        listener.warn(f"{path}: is not UTF-8, so it is read as Windows-1252; check the accents")
    elif decoded.contains_replacement_characters or not encoding.startswith("utf"):
        raise InputError(f"{path}: is neither UTF-8 nor Windows-1252; save the file as UTF-8")
    return _plain(decoded.unicode_markup or "", str(path))


def encode_like(original: bytes, text: str) -> bytes:
    """Encodes text with the encoding, byte order mark and line ends that a file had."""
    old_text, encoding = webencodings.decode(original, "utf-8")
    mark = original.removesuffix(old_text.encode(encoding.name))
    text = text.replace("\n", "\r\n") if "\r\n" in old_text else text
    return mark + text.encode(encoding.name)


def _read_bytes(path: Path, shown: str, most: int) -> bytes:
    if not os.path.isfile(path):
        what = "is a folder, not a file" if os.path.isdir(path) else "no such file"
        raise InputError(f"{shown}: {what}")
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise InputError(f"{shown}: cannot be read: {error.strerror}") from error
    if len(data) > most:
        raise InputError(f"{shown}: is larger than the limit of {most // 2**20} MiB")
    return data


def _plain(text: str, shown: str) -> str:
    """Gives plain line feeds, and drops the Ctrl-Z with which some DOS tools end a file."""
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{shown}, line {line}: holds a NUL character; save the file as UTF-8")
    return text

"""Keeping other people's text harmless."""

import re
from collections.abc import Sequence

# Control characters but tab and line feed, the marks that reorder text, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with everything that could steer a terminal spelled out as an escape."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def last_lines(text: str, count: int) -> str:
    return "\n".join(text.rstrip().splitlines()[-count:])


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def one_line(text: str, width: int) -> str:
    line = " ".join(printable(text[: 4 * width]).split())
    return line if len(line) <= width else f"{line[: width - 3]}..."


def abridged(message: str) -> str:
    """Cuts the middle out of a word, a line or a whole text that is too long for anyone to read."""
    words = re.sub(r"\S+", lambda word: _ends_of(word[0], 500), message)
    return _ends_of("\n".join(_ends_of(line, 2000) for line in words.split("\n")), 30_000)


def _ends_of(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 4]}[...]{text[-most // 4 :]}"


def listed(names: Sequence[str], most: int = 5) -> str:
    """Joins names as in a sentence, and counts those beyond the first few."""
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else names
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else shown[0]


def span(numbers: Sequence[int]) -> str:
    low, high = min(numbers), max(numbers)
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def cut_to(text: str, size: int) -> str:
    """Keeps so many bytes, and marks a cut."""
    kept = first_bytes(text, size)
    return kept if len(kept) == len(text) else first_bytes(kept, size - 3) + "…"


def first_bytes(text: str, size: int) -> str:
    return text[:size].encode(errors="replace")[:size].decode(errors="ignore")

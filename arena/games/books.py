"""Books in a game's own notation. One may have millions of entries, so a run takes a sample."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from random import Random
from typing import IO

from arena.games.interface.notation import Notation
from arena.games.rules import Rules
from arena.model.errors import InputError
from arena.model.settings import Openings
from arena.model.text import listed, one_line

FEWEST_SAMPLED, MOST_SAMPLED = 2000, 100_000
MAX_LINE = 2**16
MAX_BYTES = 2**32
_MOST_REMARKS = 5

_Entry = tuple[int, str]


def is_in_notation(path: Path, notation: Notation) -> bool:
    return path.suffix.lower() in (*notation.book_suffixes, ".zip")


def read_book(path: Path, rules: Rules, deals: int, seed: int | str | None) -> Openings:
    """Samples an entry for each deal at least. Without a seed, nobody can know which."""
    notation = rules.game.notation
    assert notation
    size = min(MOST_SAMPLED, max(FEWEST_SAMPLED, deals))
    try:
        with _opened(path, notation.book_suffixes) as (suffix, file):
            sample = _sample(notation.entries(suffix, _lines(path, file)), size, Random(seed))
        with path.open("rb") as whole:
            digest = hashlib.file_digest(whole, "sha256").hexdigest()
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{path}: cannot be unpacked: {error}") from error
    except OSError as error:
        cause = "no such file" if isinstance(error, FileNotFoundError) else error.strerror or error
        raise InputError(f"{path}: {cause}") from error
    rows: dict[tuple[str, ...], None] = {}
    flaws = []
    for line, entry in sample:
        try:
            found = notation.openings(suffix, entry, rules.options)
            rows |= dict.fromkeys((it.position, *it.labels) for it in found)
        except ValueError as error:
            flaws.append(f"line {line}: {one_line(str(error), 200)}")
    if len(flaws) >= len(sample) / 2 and (len(flaws) > 1 or not rows):
        raise InputError(f"{path}, {flaws[0]}" if flaws else f"{path}: holds no openings")
    remarks = [f"an opening is left out, at {it}" for it in flaws[:_MOST_REMARKS]]
    if more := len(flaws) - len(remarks):
        remarks.append(f"{more:,} more are left out, of the {len(sample):,} that were read")
    return Openings(book=tuple(rows)[:MOST_SAMPLED], digest=digest, remarks=tuple(remarks))


@contextmanager
def _opened(path: Path, suffixes: Sequence[str]) -> Iterator[tuple[str, IO[bytes]]]:
    with ExitStack() as stack:
        if path.suffix.lower() != ".zip":
            yield path.suffix.lower(), stack.enter_context(path.open("rb"))
            return
        archive = stack.enter_context(zipfile.ZipFile(path))
        names = [Path(it) for it in archive.namelist()]
        books = [it for it in names if it.suffix.lower() in suffixes and it.name[0] != "."]
        if len(books) != 1:
            found = listed([it.name for it in books]) if books else "none"
            raise InputError(f"{path}: expected one {' or '.join(suffixes)} file, and has {found}")
        yield books[0].suffix.lower(), stack.enter_context(archive.open(books[0].as_posix()))


def _lines(path: Path, file: IO[bytes]) -> Iterator[str]:
    """Moves are ASCII, so a name in another encoding does no harm."""
    text, size = io.TextIOWrapper(file, "utf-8-sig", errors="replace"), 0
    for number, line in enumerate(iter(partial(text.readline, MAX_LINE), ""), 1):
        size += len(line)
        if len(line) == MAX_LINE or "\0" in line:
            cause = "holds a NUL character" if "\0" in line else f"has over {MAX_LINE:,} characters"
            raise InputError(f"{path}, line {number}: {cause}; save the book as UTF-8 text")
        if size > MAX_BYTES:
            raise InputError(f"{path}: is larger than the limit of {MAX_BYTES // 2**30} GiB")
        yield line


def _sample(entries: Iterator[_Entry], size: int, rng: Random) -> list[_Entry]:
    """Reservoir sampling gives each entry the same chance, in memory for the sample alone."""
    kept: list[_Entry] = []
    for seen, entry in enumerate(entries, 1):
        if seen <= size:
            kept.append(entry)
        elif (at := int(rng.random() * seen)) < size:
            kept[at] = entry
    return sorted(kept)

"""An entry of an archive, and the limits on all of them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from arena.model.text import one_line

_LISTING_BYTES_PER_ENTRY = 256


class RefusedError(Exception):
    """The message is worded to follow the archive's name."""


@dataclass(frozen=True)
class Quota:
    files: int
    """The most files, and also the most folders."""
    mb: int
    entries: int
    """The most that may be listed, with those that are left out."""

    @property
    def size(self) -> int:
        return self.mb * 2**20

    @property
    def listing_size(self) -> int:
        """The most bytes that the names and other details of all the entries may take."""
        return max(2**20, self.entries * _LISTING_BYTES_PER_ENTRY)

    @property
    def too_large(self) -> str:
        return f"unpacks to more than the limit of {self.mb:,} MB; leave out build output"

    @property
    def too_many(self) -> str:
        return f"lists more than the limit of {self.entries:,} entries"

    @property
    def listing_too_large(self) -> str:
        return f"has a list of entries larger than the limit of {self.listing_size:,} bytes"


class Entry(NamedTuple):
    path: str
    """It is relative, with slashes, and empty for the archive's top."""
    kind: Literal["file", "folder", "link"]
    size: int = 0
    read: Callable[[], Iterator[bytes]] = lambda: iter(())
    """This yields `size` bytes in pieces, or raises. A link's content is its target."""
    runnable: bool = False


def safe_path(name: str) -> str:
    slashed = name.replace("\\", "/")
    if re.search(r"^/|(^|/)(\.\.(/|\Z)|[A-Za-z]:)", slashed):
        raise RefusedError(f"the entry {one_line(name, 80)} would escape the bot's folder")
    return "/".join(part for part in slashed.split("/") if part not in ("", "."))

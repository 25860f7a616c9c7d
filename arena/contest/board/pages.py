"""The public pages of a contest, held in memory and ready to send."""

import gzip
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import PurePosixPath
from typing import Any, Literal

Phase = Literal["open", "closed", "final", "finished"]

_MEDIA_TYPES = {
    "": "application/json",
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".zip": "application/zip",
}


@dataclass(frozen=True)
class Page:
    media_type: str
    etag: str
    body: bytes
    gzipped: bytes

    @classmethod
    def of(cls, path: str, content: str | bytes) -> "Page":
        body = content.encode() if isinstance(content, str) else content
        etag = f'W/"{blake2b(body, digest_size=12).hexdigest()}"'
        return cls(_MEDIA_TYPES[PurePosixPath(path).suffix], etag, body, gzip.compress(body, 6))


@dataclass(frozen=True)
class BoardUpdate:
    phase: Phase
    rows: Mapping[str, Mapping[str, Any]]
    """The rows of the public ranking, by the bot's name."""
    paths: Collection[str]
    changed: Mapping[str, Page]
    """The pages that differ from those of the update before."""


class Board:
    """The current pages. One thread updates them, and any thread may read them."""

    def __init__(self) -> None:
        self.latest: BoardUpdate | None = None
        self.pages: Mapping[str, Page] = {}

    def update(self, update: BoardUpdate) -> None:
        self.pages = {path: update.changed.get(path) or self.pages[path] for path in update.paths}
        self.latest = update

"""The public pages of a contest, held in memory and ready to send."""

import gzip
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import PurePosixPath
from typing import Any, Literal

from arena.contest.play.health import StallTimer

Phase = Literal["open", "closed", "final", "finished"]

_MEDIA_TYPES = {
    "": "application/json",
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".toml": "application/toml",
    ".whl": "application/zip",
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
class Activity:
    played: int
    waiting: int
    """The games that are still to be played, or the most that there can be."""
    is_due: bool
    """Whether play should be going on."""
    position: object
    """It changes whenever a game is stored."""


@dataclass(frozen=True)
class BoardUpdate:
    phase: Phase
    activity: Activity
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
        self.stall = StallTimer()

    def update(self, update: BoardUpdate) -> None:
        self.pages = {path: update.changed.get(path) or self.pages[path] for path in update.paths}
        self.latest = update
        self.stall.note(update.activity.position, is_due=update.activity.is_due)

"""What entrants have sent, and how far each has come."""

import math
import os
import shutil
import sqlite3
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import IO, Literal

import msgspec

from arena.contest.db import ContestDb
from arena.contest.deadline import deadline_in, timestamp
from arena.contest.upload_limits import KEPT_SOURCES, UploadLimits
from arena.model.errors import ArenaError
from arena.model.text import counted
from arena.model.verdict import Verdict
from arena.store.rows import to_json

State = Literal["queued", "building", "checking", "playing", "rejected", "replaced"]
PENDING = ("queued", "building", "checking")

_HOUR = 3600
_REPEAT_SECONDS = 30
_IS_PENDING = f"state IN {PENDING}"
_IS_BEING_CHECKED = "state IN ('building', 'checking')"


class ClosedError(ArenaError):
    """The deadline has passed."""


class TooOftenError(ArenaError):
    def __init__(self, upload_limits: UploadLimits, seconds: int) -> None:
        limit, wait = counted(upload_limits.uploads_per_hour, "submission"), math.ceil(seconds / 60)
        super().__init__(f"the limit is {limit} an hour; try again in {counted(wait, 'minute')}")
        self.seconds = seconds


@dataclass(frozen=True)
class Submission:
    id: int
    entrant: str
    version: int
    """The submission's number among those of its entrant."""
    received: float
    suffix: str
    size: int
    state: State
    has_source: bool
    verdicts: list[Verdict]

    @property
    def is_pending(self) -> bool:
        return self.state in PENDING


def _select(db: sqlite3.Connection, rest: str, *values: object) -> list[Submission]:
    query = f"""SELECT id, entrant, version, received, suffix, size, state,
        id IN (SELECT id FROM sources), verdicts FROM submissions AS it WHERE {rest}"""
    rows = ([*row, msgspec.json.decode(verdicts)] for *row, verdicts in db.execute(query, values))
    names = [field.name for field in fields(Submission)]
    return [
        msgspec.convert(dict(zip(names, row, strict=True)), Submission, strict=False)
        for row in rows
    ]


def _in_play(db: sqlite3.Connection) -> list[Submission]:
    return _select(db, "state = 'playing' ORDER BY id")


def _waiting(db: sqlite3.Connection) -> int:
    return int(db.execute(f"SELECT count(*) FROM submissions WHERE {_IS_PENDING}").fetchone()[0])


class Submissions:
    def __init__(self, contest_db: ContestDb) -> None:
        self._db = contest_db

    def check_room(self, entrant: str, upload_limits: UploadLimits) -> None:
        """Raises what `accept` would, for whoever has not read the upload yet."""
        with self._db.reading() as db:
            _check_room(db, entrant, upload_limits)

    def accept(
        self,
        entrant: str,
        suffix: str,
        content: IO[bytes],
        upload_limits: UploadLimits,
        *,
        once: bool = False,
    ) -> Submission:
        """Raises ClosedError and TooOftenError. What it returns is on the disk, and in time.

        With `once`, a file that the entrant has only just sent makes no second version.
        """
        size = content.seek(0, os.SEEK_END)
        content.seek(0)
        with self._db.changing() as db:
            now = time.time()
            if once and (same := _just_sent(db, entrant, content, now)):
                return same
            _check_room(db, entrant, upload_limits)
            query = """INSERT INTO submissions (entrant, version, received, suffix, size)
                SELECT ?, count(*) + 1, ?, ?, ? FROM submissions WHERE entrant = ?"""
            number = db.execute(query, [entrant, now, suffix, size, entrant]).lastrowid or 0
            db.execute("INSERT INTO sources VALUES (?, zeroblob(?))", [number, size])
            with db.blobopen("sources", "content", number) as blob:
                shutil.copyfileobj(content, blob)
            return _select(db, "id = ?", number)[0]

    def find(self, number: int) -> Submission | None:
        with self._db.reading() as db:
            return next(iter(_select(db, "id = ?", number)), None)

    def latest(
        self, entrant: str | None, count: int, before: int | None = None
    ) -> list[Submission]:
        """Returns an entrant's submissions, the newest first. With None, it returns everyone's."""
        rest = "entrant = coalesce(?, entrant) AND id < ? ORDER BY id DESC LIMIT ?"
        with self._db.reading() as db:
            return _select(db, rest, entrant, before or math.inf, count)

    def in_play(self) -> list[Submission]:
        with self._db.reading() as db:
            return _in_play(db)

    def waiting(self) -> int:
        with self._db.reading() as db:
            return _waiting(db)

    def save_source(self, submission: Submission, folder: Path) -> Path:
        path = folder / f"bot{submission.suffix}"
        with (
            self._db.reading() as db,
            db.blobopen("sources", "content", submission.id, readonly=True) as blob,
            path.open("wb") as file,
        ):
            shutil.copyfileobj(blob, file)
        return path

    def take_next(self) -> Submission | None:
        """Takes a submission of the entrant who has waited longest and has none being checked."""
        rest = f"""state = 'queued'
            AND entrant NOT IN (SELECT entrant FROM submissions WHERE {_IS_BEING_CHECKED})
            ORDER BY (SELECT max(examined) FROM submissions WHERE entrant = it.entrant), id
            LIMIT 1"""
        with self._db.changing() as db:
            for submission in _select(db, rest):
                query = "UPDATE submissions SET state = 'building', examined = ? WHERE id = ?"
                db.execute(query, [time.time(), submission.id])
                return submission
        return None

    def advance(self, submission: Submission, state: State, verdicts: Sequence[Verdict]) -> None:
        entrant = submission.entrant
        with self._db.changing() as db:
            if state == "playing":
                query = "UPDATE submissions SET state = 'replaced' WHERE entrant = ? AND state = ?"
                db.execute(query, [entrant, state])
            query = "UPDATE submissions SET state = ?, verdicts = ? WHERE id = ?"
            db.execute(query, [state, to_json(verdicts), submission.id])
            query = """DELETE FROM sources WHERE id IN (SELECT id FROM submissions
                WHERE entrant = ? AND version <= ? AND state IN ('rejected', 'replaced'))"""
            db.execute(query, [entrant, submission.version - KEPT_SOURCES])

    def requeue(self, *, sparing: Collection[int]) -> None:
        """Queues again every submission whose check has begun and not ended."""
        spared = ",".join(map(str, sparing))
        query = f"""UPDATE submissions SET state = 'queued', verdicts = '[]'
            WHERE {_IS_BEING_CHECKED} AND id NOT IN ({spared})"""
        with self._db.changing() as db:
            db.execute(query)

    @contextmanager
    def while_idle(self) -> Iterator[list[Submission] | None]:
        """Holds off uploads. It gives those in play, or None while any awaits a verdict."""
        with self._db.changing() as db:
            yield None if _waiting(db) else _in_play(db)

    def begin_final(self, at_least: int) -> bool:
        """Closes the contest for good if time is up, no upload waits, and enough bots play."""
        with self._db.changing() as db:
            deadline = deadline_in(db)
            if deadline.passed and not _waiting(db) and len(_in_play(db)) >= at_least:
                db.execute("UPDATE contest SET closed = TRUE")
                return True
            return deadline.final_begun


def _just_sent(
    db: sqlite3.Connection, entrant: str, content: IO[bytes], now: float
) -> Submission | None:
    for last in _select(db, "entrant = ? ORDER BY id DESC LIMIT 1", entrant):
        if last.has_source and now - last.received < _REPEAT_SECONDS:
            with db.blobopen("sources", "content", last.id, readonly=True) as blob:
                pairs = iter(lambda: (blob.read(2**16), content.read(2**16)), (b"", b""))
                is_same = all(stored == sent for stored, sent in pairs)
            content.seek(0)
            return last if is_same else None
    return None


def _check_room(db: sqlite3.Connection, entrant: str, upload_limits: UploadLimits) -> None:
    if (deadline := deadline_in(db)).passed:
        raise ClosedError(f"submissions closed at {timestamp(deadline.at or 0)}")
    query = "SELECT received FROM submissions WHERE entrant = ? ORDER BY id DESC LIMIT 1 OFFSET ?"
    for (received,) in db.execute(query, [entrant, upload_limits.uploads_per_hour - 1]):
        if (wait := received + _HOUR - time.time()) > 0:
            raise TooOftenError(upload_limits, math.ceil(wait))

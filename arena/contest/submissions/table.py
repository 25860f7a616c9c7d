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
from arena.contest.people.bans import check_not_banned
from arena.contest.refusals import ClosedError, TooOftenError
from arena.contest.submissions.limits import KEPT_SOURCES, UploadLimits
from arena.model.errors import InputError
from arena.model.text import counted
from arena.model.verdict import Verdict
from arena.store.rows import to_json

State = Literal["queued", "building", "checking", "playing", "rejected", "replaced"]
PENDING = ("queued", "building", "checking")

_HOUR = 3600
_REPEAT_SECONDS = 30
_IS_PENDING = f"state IN {PENDING}"
_IS_BEING_CHECKED = "state IN ('building', 'checking')"
_LAST_GOOD = """SELECT id FROM submissions AS good
    WHERE entrant = :entrant AND state = 'replaced' AND id IN (SELECT id FROM sources)
    AND coalesce(copy_of, version) NOT IN (SELECT coalesce(copy_of, version) FROM submissions
        WHERE entrant = :entrant AND (state = 'playing' OR disqualified NOT NULL))
    ORDER BY id DESC LIMIT 1"""
"""The latest replaced version that is not the one in play, and was never disqualified."""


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
    sender: str | None
    """The member of the team who sent it."""
    copy_of: int | None
    """The version that this one has put back in play."""
    automatic: bool
    """Whether arena made this copy, because a later version was disqualified."""
    disqualified: str | None
    """The reason, once a version that was disqualified in play has given way to another."""
    verdicts: list[Verdict]

    @property
    def can_return(self) -> bool:
        return self.state == "replaced" and self.has_source

    @property
    def is_pending(self) -> bool:
        return self.state in PENDING


def _select(db: sqlite3.Connection, rest: str, *values: object) -> list[Submission]:
    query = f"""SELECT id, entrant, version, received, suffix, size, state,
        id IN (SELECT id FROM sources), sender, copy_of, automatic, disqualified, verdicts
        FROM submissions AS it WHERE {rest}"""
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


class SubmissionTable:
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
        sender: str | None = None,
        once: bool = False,
    ) -> Submission:
        """Raises one of the refusals. What it returns is on the disk, and in time.

        With `once`, a file that the entrant has only just sent makes no second version.
        """
        size = content.seek(0, os.SEEK_END)
        content.seek(0)
        with self._db.changing() as db:
            now = time.time()
            if once and (same := _just_sent(db, entrant, content, now)):
                return same
            _check_room(db, entrant, upload_limits)
            number = _insert(db, entrant, suffix, size, sender)
            db.execute("INSERT INTO sources VALUES (?, zeroblob(?))", [number, size])
            with db.blobopen("sources", "content", number) as blob:
                shutil.copyfileobj(content, blob)
            return _select(db, "id = ?", number)[0]

    def put_back(self, earlier: Submission, sender: str, upload_limits: UploadLimits) -> Submission:
        """Queues a copy of an earlier version. It gets new deals, so luck cannot be kept."""
        with self._db.changing() as db:
            if not any(it.can_return for it in _select(db, "id = ?", earlier.id)):
                cause = "only a version that has passed and been replaced can go back in play"
                raise ClosedError(f"{cause}, and only while its source is kept")
            original = earlier.copy_of or earlier.version
            for last in _select(db, "entrant = ? ORDER BY id DESC LIMIT 1", earlier.entrant):
                if last.copy_of == original and last.is_pending:  # The form was sent twice.
                    return last
            _check_room(db, earlier.entrant, upload_limits)
            return _copy(db, earlier, sender)

    def has_fallback(self, entrant: str) -> bool:
        with self._db.reading() as db:
            return bool(db.execute(_LAST_GOOD, {"entrant": entrant}).fetchone())

    def fall_back(self, failed: Submission, reason: str) -> Submission | None:
        """Puts a copy of the last good version in play, unless the entrant has sent a new one."""
        entrant = failed.entrant
        with self._db.changing() as db:
            if _select(db, f"entrant = ? AND {_IS_PENDING}", entrant) or failed not in _in_play(db):
                return None
            for (number,) in db.execute(_LAST_GOOD, {"entrant": entrant}).fetchall():
                query = "UPDATE submissions SET disqualified = ? WHERE id = ?"
                db.execute(query, [reason, failed.id])
                (good,) = _select(db, "id = ?", number)
                copy = _copy(db, good, None)
                db.execute("UPDATE submissions SET automatic = TRUE WHERE id = ?", [copy.id])
                _advance(db, copy, "playing", good.verdicts)
                return copy
        return None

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

    def newest(self) -> list[Submission]:
        """Returns each entrant's latest submission."""
        with self._db.reading() as db:
            return _select(db, "id IN (SELECT max(id) FROM submissions GROUP BY entrant)")

    def in_play(self) -> list[Submission]:
        with self._db.reading() as db:
            return _in_play(db)

    def waiting(self) -> int:
        with self._db.reading() as db:
            return _waiting(db)

    def save_source(self, submission: Submission, folder: Path) -> Path:
        path = folder / f"bot{submission.suffix}"
        with self._db.reading() as db:
            if not db.execute("SELECT 1 FROM sources WHERE id = ?", [submission.id]).fetchone():
                raise InputError("its source is no longer kept")
            blob = db.blobopen("sources", "content", submission.id, readonly=True)
            with blob, path.open("wb") as file:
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
        with self._db.changing() as db:
            if _select(db, "id = ?", submission.id):  # It may have been erased meanwhile.
                _advance(db, submission, state, verdicts)

    def requeue(self, *, sparing: Collection[int]) -> None:
        """Queues again every submission whose check has begun and not ended."""
        spared = ",".join(map(str, sparing))
        query = f"""UPDATE submissions SET state = 'queued', verdicts = '[]'
            WHERE {_IS_BEING_CHECKED} AND id NOT IN ({spared})"""
        with self._db.changing() as db:
            db.execute(query)

    @contextmanager
    def while_idle(self) -> Iterator[list[Submission] | None]:
        """Holds off uploads. It gives those in play, or None while anything may be building."""
        with self._db.changing() as db:
            practising = db.execute("SELECT 1 FROM practice WHERE state = 'playing'").fetchone()
            yield None if _waiting(db) or practising else _in_play(db)

    def begin_final(self, expected: Sequence[Submission]) -> bool:
        """Closes the contest for good if time is up, no upload waits, and these are in play."""
        with self._db.changing() as db:
            deadline = deadline_in(db)
            if deadline.passed and not _waiting(db) and _in_play(db) == expected:
                db.execute("UPDATE contest SET closed = TRUE")
                return True
            return deadline.final_begun


def _insert(
    db: sqlite3.Connection, entrant: str, suffix: str, size: int, sender: str | None
) -> int:
    query = """INSERT INTO submissions (entrant, version, received, suffix, size, sender)
        SELECT ?, count(*) + 1, ?, ?, ?, ? FROM submissions WHERE entrant = ?"""
    return db.execute(query, [entrant, time.time(), suffix, size, sender, entrant]).lastrowid or 0


def _copy(db: sqlite3.Connection, earlier: Submission, sender: str | None) -> Submission:
    number = _insert(db, earlier.entrant, earlier.suffix, earlier.size, sender)
    original = earlier.copy_of or earlier.version
    db.execute("UPDATE submissions SET copy_of = ? WHERE id = ?", [original, number])
    query = "INSERT INTO sources SELECT ?, content FROM sources WHERE id = ?"
    db.execute(query, [number, earlier.id])
    return _select(db, "id = ?", number)[0]


def _advance(
    db: sqlite3.Connection, submission: Submission, state: State, verdicts: Sequence[Verdict]
) -> None:
    entrant = submission.entrant
    if state == "playing":
        query = "UPDATE submissions SET state = 'replaced' WHERE entrant = ? AND state = ?"
        db.execute(query, [entrant, state])
    query = "UPDATE submissions SET state = ?, verdicts = ? WHERE id = ?"
    db.execute(query, [state, to_json(verdicts), submission.id])
    query = f"""DELETE FROM sources WHERE id NOT IN ({_LAST_GOOD}) AND id IN (
        SELECT id FROM submissions
        WHERE entrant = :entrant AND version <= :old AND state IN ('rejected', 'replaced'))"""
    db.execute(query, {"entrant": entrant, "old": submission.version - KEPT_SOURCES})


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
    check_not_banned(db, entrant)
    if (deadline := deadline_in(db)).passed:
        raise ClosedError(f"submissions closed at {timestamp(deadline.at or 0)}")
    limit = upload_limits.uploads_per_hour
    query = """SELECT received FROM submissions WHERE entrant = ? AND NOT automatic
        ORDER BY id DESC LIMIT 1 OFFSET ?"""
    for (received,) in db.execute(query, [entrant, limit - 1]):
        if (wait := received + _HOUR - time.time()) > 0:
            raise TooOftenError(f"{counted(limit, 'submission')} an hour", wait)

"""When submissions close."""

import sqlite3
import time
from dataclasses import dataclass
from datetime import UTC, datetime

from arena.contest.db import ContestDb
from arena.model.errors import InputError

_EXPECTED = "expected a day and a time such as 2027-05-01T17:00+02:00, or now, or never"
_FORMS = [
    f"%Y-%m-%d{gap}{hour}{zone}"
    for gap in ("T", " ")
    for hour in ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I%p", "%I %p", "%I:%M%p", "%I:%M %p")
    for zone in ("", "%z", " %z")
]
"""A parser that guesses the form would take 17.30 for 17:00, and UTC+2 for two hours behind."""


@dataclass(frozen=True)
class Deadline:
    at: float | None
    final_begun: bool

    @property
    def passed(self) -> bool:
        return self.final_begun or (self.at is not None and time.time() >= self.at)


def deadline_in(db: sqlite3.Connection) -> Deadline:
    at, closed = db.execute("SELECT deadline, closed FROM contest").fetchone()
    return Deadline(at, bool(closed))


def read_deadline(contest_db: ContestDb) -> Deadline:
    with contest_db.reading() as db:
        return deadline_in(db)


def move_deadline(db: sqlite3.Connection, typed: str) -> Deadline | None:
    """Returns the new deadline, if it differs. A past one is refused: a final cannot be undone."""
    word, old = typed.strip().lower(), deadline_in(db)
    at = time.time() if word == "now" else None if word == "never" else _parse(typed)
    if at == old.at or (word == "now" and old.passed):
        return None
    if old.final_begun:
        raise InputError("the final has begun, so the deadline stays as it was", about="deadline")
    if at is not None and word != "now" and at < time.time():
        cause = f"{timestamp(at)} is in the past; to close at once, give the word now"
        raise InputError(cause, about="deadline")
    db.execute("UPDATE contest SET deadline = ?", [at])
    return deadline_in(db)


def _parse(typed: str) -> float:
    text = typed.strip().upper().replace("UTC", "Z")
    for form in _FORMS:
        try:
            moment = datetime.strptime(text, form)
            at, other = (moment.replace(fold=it).astimezone(UTC).timestamp() for it in (0, 1))
        except (ValueError, OverflowError, OSError):
            continue
        if at != other:
            cause = "is skipped or repeated when the clocks change; add its zone, such as +02:00"
            raise InputError(f"'{typed}' {cause}", about="deadline")
        return at
    raise InputError(f"{_EXPECTED}, got '{typed}'", about="deadline")


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

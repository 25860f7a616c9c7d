"""When submissions close."""

import sqlite3
import time
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo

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

    @property
    def in_words(self) -> str:
        return (
            "There is no deadline." if self.at is None else f"The deadline is {timestamp(self.at)}."
        )


def deadline_in(db: sqlite3.Connection) -> Deadline:
    at, closed = db.execute("SELECT deadline, closed FROM contest").fetchone()
    return Deadline(at, bool(closed))


def read_deadline(contest_db: ContestDb) -> Deadline:
    with contest_db.reading() as db:
        return deadline_in(db)


def normal_form(typed: str, zone: tzinfo | None = None) -> str:
    """Returns now, never or a timestamp. Without a `zone`, a bare time is in the machine's."""
    word = typed.strip().lower()
    return word if word in ("now", "never") else timestamp(_parse(typed, zone))


def move_deadline(db: sqlite3.Connection, normal: str) -> Deadline | None:
    """Returns the new deadline, if it differs. A past one is refused: a final cannot be undone."""
    old = deadline_in(db)
    at = time.time() if normal == "now" else None if normal == "never" else _parse(normal, UTC)
    if at == old.at or (normal == "now" and old.passed):
        return None
    if old.final_begun:
        raise InputError("the final has begun, so the deadline stays as it was", about="deadline")
    if at is not None and normal != "now" and at < time.time():
        cause = f"{normal} is in the past; to close at once, give the word now"
        raise InputError(cause, about="deadline")
    db.execute("UPDATE contest SET deadline = ?", [at])
    return deadline_in(db)


def _parse(typed: str, zone: tzinfo | None) -> float:
    text = typed.strip().upper().replace("UTC", "Z")
    for form in _FORMS:
        try:
            moment = datetime.strptime(text, form)
            moment = moment.replace(tzinfo=moment.tzinfo or zone)
            at, other = (moment.replace(fold=it).astimezone(UTC).timestamp() for it in (0, 1))
        except (ValueError, OverflowError, OSError):
            continue
        if at != other:
            remedy = "choose another time" if zone else "add its zone, such as +02:00"
            cause = f"is skipped or repeated when the clocks change; {remedy}"
            raise InputError(f"'{typed}' {cause}", about="deadline")
        return at
    raise InputError(f"{_EXPECTED}, got '{typed}'", about="deadline")


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds").replace("+00:00", "Z")

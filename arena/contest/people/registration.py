"""Joining a contest with its invitation code, alone or as a team."""

import sqlite3
import time
from dataclasses import dataclass
from typing import NamedTuple

from arena.contest.db import ContestDb
from arena.contest.deadline import deadline_in
from arena.contest.people.users import (
    bots_in_the_runs,
    hashed,
    issue_token,
    names_beside,
    new_secret,
    user_called,
)
from arena.contest.refusals import ClosedError, ForbiddenError, TooOftenError, UnusableError
from arena.model.errors import InputError
from arena.model.text import counted

MOST_PLACES = 1000
_HOUR = 3600


@dataclass(frozen=True)
class Invitation:
    places: int
    """The entrants that may still register."""
    per_hour: int
    """The most new entrants and new members in any hour."""


class Admitted(NamedTuple):
    name: str
    token: str


def set_invitation(db: sqlite3.Connection, invitation: Invitation | None) -> str | None:
    """Ends the earlier code, and returns the new one."""
    db.execute("DELETE FROM invitation")
    if invitation is None:
        return None
    row = [hashed(code := new_secret("join")), invitation.places, invitation.per_hour]
    db.execute("INSERT INTO invitation VALUES (?, ?, ?)", row)
    return code


def _invitation_in(db: sqlite3.Connection) -> Invitation | None:
    row = db.execute("SELECT places, per_hour FROM invitation").fetchone()
    return Invitation(*row) if row and not deadline_in(db).passed else None


class Registration:
    def __init__(self, contest_db: ContestDb) -> None:
        self._db = contest_db

    def invitation(self) -> Invitation | None:
        """Returns None while nobody can register."""
        with self._db.reading() as db:
            return _invitation_in(db)

    def register(self, code: str, name: str) -> Admitted:
        with self._db.reading() as db:  # Someone without the code must not hold up any writer.
            _check_code(db, code)
        bots = bots_in_the_runs(self._db)
        with self._db.changing() as db:
            _check_code(db, code)
            if not db.execute("UPDATE invitation SET places = places - 1 WHERE places").rowcount:
                raise ClosedError("the contest is full")
            return _admit(db, name, bots, None)

    def add_member(self, team: str, name: str) -> Admitted:
        with self._db.changing() as db:
            if user_called(db, team) is None:
                raise ForbiddenError("your team is no longer in the contest")
            return _admit(db, name, [], team)


def _check_open(db: sqlite3.Connection) -> Invitation:
    if invitation := _invitation_in(db):
        return invitation
    raise ClosedError("registration is closed; ask the organiser for a token")


def _check_code(db: sqlite3.Connection, code: str) -> None:
    _check_open(db)
    if not db.execute("SELECT 1 FROM invitation WHERE code = ?", [hashed(code.lower())]).fetchone():
        raise ForbiddenError("that is not the contest's invitation code")


def _admit(db: sqlite3.Connection, typed: str, bots: list[str], team: str | None) -> Admitted:
    per_hour, now = _check_open(db).per_hour, time.time()
    db.execute("DELETE FROM registrations WHERE at < ?", [now - _HOUR])
    recent, oldest = db.execute("SELECT count(*), min(at) FROM registrations").fetchone()
    if recent >= per_hour:
        raise TooOftenError(f"{counted(per_hour, 'registration')} an hour", oldest + _HOUR - now)
    # Only a server registers people, and this needs its extra.
    from arena.contest.people.new_names import new_name

    name = new_name(typed, [*names_beside(db, team), *([team] if team else bots)])
    db.execute("INSERT INTO registrations VALUES (?)", [now])
    try:
        return Admitted(name, issue_token(db, name, set(), team=team))
    except InputError as error:
        raise UnusableError(str(error)) from error

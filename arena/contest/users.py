"""Entrants and organisers, with their tokens and their sessions in a browser."""

import secrets
import sqlite3
import time
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

from arena.contest.db import Ledger
from arena.model.errors import InputError, suggestion
from arena.model.names import STORE_NAME, folded
from arena.store.reader import read_run

SESSION_SECONDS = 7 * 86_400
MAX_SESSIONS = 10


@dataclass(frozen=True)
class Person:
    name: str
    is_organiser: bool = False
    has_token: bool = True

    @property
    def role(self) -> str:
        return "organiser" if self.is_organiser else "entrant"

    def may_see(self, entrant: str) -> bool:
        return self.is_organiser or self.name == entrant


def _new_secret() -> str:
    """It starts with a letter, so that no spreadsheet or shell takes it for anything but text."""
    return f"arena_{secrets.token_hex(20)}"


def _hashed(secret: str) -> bytes:
    """160 random bits need no salt and no slow hash."""
    return sha256(secret.strip().encode(errors="replace")).digest()


def _people(db: sqlite3.Connection, condition: str, *values: object) -> list[Person]:
    query = f"SELECT name, organiser, token NOT NULL FROM people WHERE {condition} ORDER BY folded"
    return [Person(name, bool(role), bool(has)) for name, role, has in db.execute(query, values)]


class People:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def all(self) -> list[Person]:
        with self._ledger.reading() as db:
            return _people(db, "TRUE")

    def issue(self, names: Iterable[str], *, organiser: bool = False) -> dict[str, str]:
        """A new token for each, which ends an earlier one. For all of them, or for none."""
        taken = self._bots_in_the_run()
        tokens = {}
        with self._ledger.changing() as db:
            for name in names:
                known = next(iter(_people(db, "folded = ?", folded(name))), None)
                if known is None:
                    if folded(name) in taken:
                        raise InputError(f"'{name}' is the name of a bot in the tournament file")
                    db.execute(
                        "INSERT INTO people VALUES (?, ?, ?, NULL)", [name, folded(name), organiser]
                    )
                elif known.is_organiser != organiser:
                    raise InputError(f"'{known.name}' is an {known.role}; choose another name")
                tokens[name] = _new_secret()
                _set_token(db, known.name if known else name, _hashed(tokens[name]))
        return tokens

    def _bots_in_the_run(self) -> set[str]:
        if not (self._ledger.folder / STORE_NAME).exists():
            return set()
        with read_run(self._ledger.folder) as run:
            return set(map(folded, run.bots))

    def revoke(self, names: Iterable[str]) -> None:
        """For all of them, or for none."""
        with self._ledger.changing() as db:
            known = {folded(it.name): it.name for it in _people(db, "TRUE")}
            for name in names:
                if folded(name) not in known:
                    hint = suggestion(name, known.values())
                    raise InputError(f"{self._ledger.folder}: has no entrant '{name}'; {hint}")
                _set_token(db, known[folded(name)], None)

    def with_token(self, token: str) -> Person | None:
        with self._ledger.reading() as db:
            return next(iter(_people(db, "token = ?", _hashed(token))), None)

    def in_session(self, secret: str) -> Person | None:
        condition = "name = (SELECT name FROM sessions WHERE secret = ? AND expires > ?)"
        with self._ledger.reading() as db:
            return next(iter(_people(db, condition, _hashed(secret), time.time())), None)

    def sign_in(self, token: str) -> str | None:
        """The secret of a new session. Other ports of a host get its cookies, so it is no token."""
        secret = _new_secret()
        with self._ledger.changing() as db:
            for person in _people(db, "token = ?", _hashed(token)):
                row = [_hashed(secret), person.name, time.time() + SESSION_SECONDS]
                db.execute("INSERT INTO sessions VALUES (?, ?, ?)", row)
                surplus = """DELETE FROM sessions WHERE secret IN (SELECT secret FROM sessions
                    WHERE name = ? ORDER BY expires DESC LIMIT -1 OFFSET ?)"""
                db.execute(surplus, [person.name, MAX_SESSIONS])
                return secret
        return None

    def sign_out(self, secret: str) -> None:
        with self._ledger.changing() as db:
            db.execute("DELETE FROM sessions WHERE secret = ?", [_hashed(secret)])


def _set_token(db: sqlite3.Connection, name: str, hashed: bytes | None) -> None:
    db.execute("UPDATE people SET token = ? WHERE name = ?", [hashed, name])
    db.execute("DELETE FROM sessions WHERE name = ?", [name])

"""Entrants and organisers, with their tokens and their sessions in a browser."""

import secrets
import sqlite3
import time
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

from arena.contest.db import ContestDb
from arena.model.errors import InputError, suggestion
from arena.model.names import STORE_NAME, folded
from arena.store.reader import read_run

SESSION_SECONDS = 7 * 86_400
MAX_SESSIONS = 10


@dataclass(frozen=True)
class User:
    name: str
    is_organiser: bool = False
    has_token: bool = True

    @property
    def role(self) -> str:
        return "organiser" if self.is_organiser else "entrant"

    def may_see(self, entrant: str) -> bool:
        return self.is_organiser or self.name == entrant


def _new_secret() -> str:
    """Makes a token. It starts with a letter, so that a spreadsheet takes it for text."""
    return f"arena_{secrets.token_hex(20)}"


def _hashed(secret: str) -> bytes:
    """160 random bits need no salt and no slow hash."""
    return sha256(secret.strip().encode(errors="replace")).digest()


def _users(db: sqlite3.Connection, condition: str, *values: object) -> list[User]:
    query = f"SELECT name, organiser, token NOT NULL FROM people WHERE {condition} ORDER BY folded"
    return [User(name, bool(role), bool(has)) for name, role, has in db.execute(query, values)]


class Users:
    def __init__(self, contest_db: ContestDb) -> None:
        self._db = contest_db

    def all(self) -> list[User]:
        with self._db.reading() as db:
            return _users(db, "TRUE")

    def issue(self, names: Iterable[str], *, organiser: bool = False) -> dict[str, str]:
        """Gives each name a new token, which ends its earlier one. On an error, nobody gets one."""
        taken = self._bots_in_the_run()
        tokens = {}
        with self._db.changing() as db:
            for name in names:
                known = next(iter(_users(db, "folded = ?", folded(name))), None)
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
        if not (self._db.folder / STORE_NAME).exists():
            return set()
        with read_run(self._db.folder) as run:
            return set(map(folded, run.bots))

    def revoke(self, names: Iterable[str]) -> None:
        """Ends the tokens of these names. On an error, all keep theirs."""
        with self._db.changing() as db:
            known = {folded(it.name): it.name for it in _users(db, "TRUE")}
            for name in names:
                if folded(name) not in known:
                    hint = suggestion(name, known.values())
                    raise InputError(f"{self._db.folder}: has no entrant '{name}'; {hint}")
                _set_token(db, known[folded(name)], None)

    def with_token(self, token: str) -> User | None:
        with self._db.reading() as db:
            return next(iter(_users(db, "token = ?", _hashed(token))), None)

    def in_session(self, secret: str) -> User | None:
        condition = "name = (SELECT name FROM sessions WHERE secret = ? AND expires > ?)"
        with self._db.reading() as db:
            return next(iter(_users(db, condition, _hashed(secret), time.time())), None)

    def sign_in(self, token: str) -> str | None:
        """Returns a new session's secret. It is no token, as other ports also get cookies."""
        secret = _new_secret()
        with self._db.changing() as db:
            for user in _users(db, "token = ?", _hashed(token)):
                row = [_hashed(secret), user.name, time.time() + SESSION_SECONDS]
                db.execute("INSERT INTO sessions VALUES (?, ?, ?)", row)
                surplus = """DELETE FROM sessions WHERE secret IN (SELECT secret FROM sessions
                    WHERE name = ? ORDER BY expires DESC LIMIT -1 OFFSET ?)"""
                db.execute(surplus, [user.name, MAX_SESSIONS])
                return secret
        return None

    def sign_out(self, secret: str) -> None:
        with self._db.changing() as db:
            db.execute("DELETE FROM sessions WHERE secret = ?", [_hashed(secret)])


def _set_token(db: sqlite3.Connection, name: str, hashed: bytes | None) -> None:
    db.execute("UPDATE people SET token = ? WHERE name = ?", [hashed, name])
    db.execute("DELETE FROM sessions WHERE name = ?", [name])

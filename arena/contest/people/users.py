"""Entrants and organisers, with their tokens and their sessions in a browser."""

import secrets
import sqlite3
import time
from collections.abc import Iterable, Set
from dataclasses import dataclass
from hashlib import sha256

from arena.contest.db import ContestDb
from arena.model.errors import InputError, suggestion
from arena.model.names import folded, same_name
from arena.store.reader import read_run

SESSION_SECONDS = 7 * 86_400
MAX_SESSIONS = 10
MAX_MEMBERS = 8


@dataclass(frozen=True)
class User:
    name: str
    is_organiser: bool = False
    has_token: bool = True
    team: str | None = None

    @property
    def role(self) -> str:
        return "organiser" if self.is_organiser else "entrant"

    @property
    def entrant(self) -> str:
        """The name of the bot that this user works on."""
        return self.team or self.name

    def may_see(self, entrant: str) -> bool:
        return self.is_organiser or self.entrant == entrant


def new_secret(kind: str = "arena") -> str:
    """Makes a token. It starts with a letter, so that a spreadsheet takes it for text."""
    return f"{kind}_{secrets.token_hex(20)}"


def hashed(secret: str) -> bytes:
    """160 random bits need no salt and no slow hash."""
    return sha256(secret.strip().encode(errors="replace")).digest()


def _users(db: sqlite3.Connection, condition: str, *values: object) -> list[User]:
    query = f"""SELECT name, organiser, token NOT NULL, team FROM people
        WHERE {condition} ORDER BY folded"""
    rows = db.execute(query, values)
    return [User(name, bool(role), bool(has), team) for name, role, has, team in rows]


def user_called(db: sqlite3.Connection, name: str) -> User | None:
    return next(iter(_users(db, "folded = ?", folded(name))), None)


def issue_token(
    db: sqlite3.Connection,
    name: str,
    bots: Set[str],
    *,
    organiser: bool = False,
    team: str | None = None,
) -> str:
    """Adds the user and the team where they are new. `bots` has the folded names in the run."""
    if team is not None:
        if same_name(name, team):
            raise InputError(f"'{name}' cannot be both a team and its member")
        team = _enrol(db, team, bots, organiser=False, team=None).name
        if len(_users(db, "team = ? AND folded != ?", team, folded(name))) >= MAX_MEMBERS:
            raise InputError(f"'{team}' has {MAX_MEMBERS} members, which is the limit")
    elif known := user_called(db, name):
        team = known.team
    user = _enrol(db, name, bots, organiser=organiser, team=team)
    _set_token(db, user.name, hashed(token := new_secret()))
    return token


def _enrol(
    db: sqlite3.Connection, name: str, bots: Set[str], *, organiser: bool, team: str | None
) -> User:
    if (known := user_called(db, name)) is None:
        if folded(name) in bots:
            raise InputError(f"'{name}' is the name of a bot in the tournament file")
        query = "INSERT INTO people (name, folded, organiser, team) VALUES (?, ?, ?, ?)"
        db.execute(query, [name, folded(name), organiser, team])
        return User(name, organiser, False, team)
    if (known.is_organiser, known.team) != (organiser, team):
        role = f"a member of '{known.team}'" if known.team else f"an {known.role}"
        raise InputError(f"'{known.name}' is {role}; choose another name")
    return known


def bots_in_the_runs(contest_db: ContestDb) -> list[str]:
    names: list[str] = []
    for folder in contest_db.runs():
        with read_run(folder, inspect=False) as run:
            names += run.bots
    return list(dict.fromkeys(names))


class Users:
    def __init__(self, contest_db: ContestDb) -> None:
        self._db = contest_db

    def all(self) -> list[User]:
        """A team is among them too, and may have no token of its own."""
        with self._db.reading() as db:
            return _users(db, "TRUE")

    def issue(
        self, names: Iterable[str], *, organiser: bool = False, team: str | None = None
    ) -> dict[str, str]:
        """Gives each name a new token, which ends its earlier one. On an error, nobody gets one."""
        bots = set(map(folded, bots_in_the_runs(self._db)))
        with self._db.changing() as db:
            return {it: issue_token(db, it, bots, organiser=organiser, team=team) for it in names}

    def revoke(self, names: Iterable[str]) -> None:
        """Ends the tokens of these names, and of their members. On an error, all keep theirs."""
        with self._db.changing() as db:
            known = {folded(it.name): it.name for it in _users(db, "TRUE")}
            for name in names:
                if folded(name) not in known:
                    hint = suggestion(name, known.values())
                    raise InputError(f"{self._db.folder}: has no entrant '{name}'; {hint}")
                for user in _users(db, "? IN (name, team)", known[folded(name)]):
                    _set_token(db, user.name, None)

    def with_token(self, token: str) -> User | None:
        with self._db.reading() as db:
            return next(iter(_users(db, "token = ?", hashed(token))), None)

    def in_session(self, secret: str) -> User | None:
        condition = "name = (SELECT name FROM sessions WHERE secret = ? AND expires > ?)"
        with self._db.reading() as db:
            return next(iter(_users(db, condition, hashed(secret), time.time())), None)

    def sign_in(self, token: str) -> str | None:
        """Returns a new session's secret. It is no token, as other ports also get cookies."""
        secret = new_secret()
        with self._db.changing() as db:
            for user in _users(db, "token = ?", hashed(token)):
                row = [hashed(secret), user.name, time.time() + SESSION_SECONDS]
                db.execute("INSERT INTO sessions VALUES (?, ?, ?)", row)
                surplus = """DELETE FROM sessions WHERE secret IN (SELECT secret FROM sessions
                    WHERE name = ? ORDER BY expires DESC LIMIT -1 OFFSET ?)"""
                db.execute(surplus, [user.name, MAX_SESSIONS])
                return secret
        return None

    def sign_out(self, secret: str) -> None:
        with self._db.changing() as db:
            db.execute("DELETE FROM sessions WHERE secret = ?", [hashed(secret)])


def _set_token(db: sqlite3.Connection, name: str, token_hash: bytes | None) -> None:
    db.execute("UPDATE people SET token = ? WHERE name = ?", [token_hash, name])
    db.execute("DELETE FROM sessions WHERE name = ?", [name])

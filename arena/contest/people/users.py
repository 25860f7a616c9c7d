"""Entrants and organisers, with their tokens and their sessions in a browser."""

import secrets
import sqlite3
import time
from collections.abc import Iterable, Set
from dataclasses import dataclass
from hashlib import sha256

from arena.contest.db import ContestDb
from arena.contest.refusals import UnusableError
from arena.model.errors import InputError, suggestion
from arena.model.names import folded, same_name
from arena.model.text import listed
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

    @property
    def key(self) -> str:
        """The name of the user's row. No name holds a line break, so teams can share a name."""
        return f"{self.team}\n{self.name}" if self.team else self.name

    def may_see(self, entrant: str) -> bool:
        return self.is_organiser or self.entrant == entrant


def new_secret(kind: str = "arena") -> str:
    """Makes a token. It starts with a letter, so that a spreadsheet takes it for text."""
    return f"{kind}_{secrets.token_hex(20)}"


def hashed(secret: str) -> bytes:
    """160 random bits need no salt and no slow hash."""
    return sha256(secret.strip().encode(errors="replace")).digest()


def _users(db: sqlite3.Connection, condition: str, *values: object) -> list[User]:
    query = f"SELECT name, organiser, token NOT NULL, team FROM people WHERE {condition}"
    rows = db.execute(query, values)
    users = (
        User(key.split("\n")[-1], bool(role), bool(has), team) for key, role, has, team in rows
    )
    return sorted(users, key=lambda it: (folded(it.name), folded(it.team or "")))


def _folded_key(name: str, team: str | None) -> str:
    return f"{folded(team)}\n{folded(name)}" if team else folded(name)


def user_called(db: sqlite3.Connection, name: str, team: str | None = None) -> User | None:
    """Without a team, it finds no member."""
    return next(iter(_users(db, "folded = ?", _folded_key(name, team))), None)


def find_user(db: sqlite3.Connection, name: str, team: str | None = None) -> User | None:
    """A member's team may be left out where nobody else has that name."""
    if (exact := user_called(db, name, team)) or team:
        return exact
    members = [it for it in _users(db, "team NOT NULL") if same_name(it.name, name)]
    if len(members) > 1:
        teams = listed([f"'{it.team}'" for it in members])
        raise InputError(f"{teams} each have a member '{name}'; name one of them", about="team")
    return members[0] if members else None


def names_beside(db: sqlite3.Connection, team: str | None) -> list[str]:
    """Returns the names in this team, or without one, those of all who are no members."""
    return [it.name for it in _users(db, "team IS ?", team)]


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
        if sum(not same_name(it, name) for it in names_beside(db, team)) >= MAX_MEMBERS:
            raise InputError(f"'{team}' has {MAX_MEMBERS} members, which is the limit")
    user = _enrol(db, name, bots, organiser=organiser, team=team)
    _set_token(db, user, hashed(token := new_secret()))
    return token


def _enrol(
    db: sqlite3.Connection, name: str, bots: Set[str], *, organiser: bool, team: str | None
) -> User:
    if (user := user_called(db, name, team)) is None:
        if team is None and folded(name) in bots:
            raise InputError(f"'{name}' is the name of a bot in the tournament file")
        user = User(name, organiser, False, team)
        query = "INSERT INTO people (name, folded, organiser, team) VALUES (?, ?, ?, ?)"
        db.execute(query, [user.key, _folded_key(name, team), organiser, team])
    if user.is_organiser != organiser:
        raise InputError(f"'{user.name}' is an {user.role}; choose another name")
    return user


def remove_member(db: sqlite3.Connection, member: User) -> None:
    db.execute("DELETE FROM sessions WHERE name = ?", [member.key])
    db.execute("DELETE FROM people WHERE name = ?", [member.key])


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
        tokens = {}
        with self._db.changing() as db:
            for name in names:
                known = None if organiser else find_user(db, name, team)
                own = known.team if known else team
                tokens[name] = issue_token(db, name, bots, organiser=organiser, team=own)
        return tokens

    def renew(self, name: str, team: str | None) -> str:
        """Returns a new token for someone who is known, which ends their earlier one."""
        with self._db.changing() as db:
            _set_token(db, _known(db, name, team), hashed(token := new_secret()))
            return token

    def remove_member(self, name: str, team: str) -> None:
        with self._db.changing() as db:
            remove_member(db, _known(db, name, team))

    def revoke(self, names: Iterable[str], team: str | None = None) -> None:
        """Ends the tokens of these names, and of their members. On an error, all keep theirs."""
        with self._db.changing() as db:
            for name in names:
                if (known := find_user(db, name, team)) is None:
                    hint = suggestion(name, {it.name for it in _users(db, "TRUE")})
                    raise InputError(f"{self._db.folder}: has no entrant '{name}'; {hint}")
                for user in _users(db, "? IN (name, team)", known.key):
                    _set_token(db, user, None)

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
                row = [hashed(secret), user.key, time.time() + SESSION_SECONDS]
                db.execute("INSERT INTO sessions VALUES (?, ?, ?)", row)
                surplus = """DELETE FROM sessions WHERE secret IN (SELECT secret FROM sessions
                    WHERE name = ? ORDER BY expires DESC LIMIT -1 OFFSET ?)"""
                db.execute(surplus, [user.key, MAX_SESSIONS])
                return secret
        return None

    def sign_out(self, secret: str) -> None:
        with self._db.changing() as db:
            db.execute("DELETE FROM sessions WHERE secret = ?", [hashed(secret)])


def _known(db: sqlite3.Connection, name: str, team: str | None) -> User:
    if user := user_called(db, name, team):
        return user
    raise UnusableError(f"your team has no member '{name}'")


def _set_token(db: sqlite3.Connection, user: User, token_hash: bytes | None) -> None:
    db.execute("UPDATE people SET token = ? WHERE name = ?", [token_hash, user.key])
    db.execute("DELETE FROM sessions WHERE name = ?", [user.key])

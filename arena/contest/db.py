"""A contest's own SQLite file, beside its run. Any process may write to it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from arena.model.errors import HarnessError, InputError
from arena.model.names import CONTEST_DB_NAME, STORE_NAME
from arena.store.database import damaged, too_new

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"ArnC")

# Times are seconds since 1970. Tokens and sessions are kept as their SHA-256.
_SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE contest (deadline REAL, closed INTEGER NOT NULL);
INSERT INTO contest VALUES (NULL, FALSE);
CREATE TABLE people (
    name TEXT PRIMARY KEY, folded TEXT NOT NULL UNIQUE, organiser INTEGER NOT NULL,
    token BLOB UNIQUE
);
CREATE TABLE sessions (secret BLOB PRIMARY KEY, name TEXT NOT NULL, expires REAL NOT NULL);
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, entrant TEXT NOT NULL, version INTEGER NOT NULL,
    received REAL NOT NULL, suffix TEXT NOT NULL, size INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued', verdicts TEXT NOT NULL DEFAULT '[]',
    examined REAL NOT NULL DEFAULT 0,
    UNIQUE (entrant, version)
);
CREATE INDEX submissions_by_state ON submissions (state);
CREATE TABLE sources (id INTEGER PRIMARY KEY, content BLOB NOT NULL)
"""


@dataclass(frozen=True)
class ContestDb:
    folder: Path

    @classmethod
    def open(cls, folder: Path, *, create: bool = False) -> "ContestDb":
        """Refuses, untouched, a file that is newer or not ours."""
        contest_db = cls(folder)
        if create and not contest_db.path.exists():
            if (folder / STORE_NAME).exists():
                raise InputError(
                    f"{folder}: holds a tournament's run; a contest needs a folder of its own",
                    out="names another",
                )
            folder.mkdir(parents=True, exist_ok=True)
            contest_db.path.touch(mode=0o600)
        elif not contest_db.path.is_file():
            raise InputError(f"{folder}: is not a contest: it holds no {CONTEST_DB_NAME}")
        with contest_db.changing() as db:
            if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
                for statement in _SCHEMA.split(";"):
                    db.execute(statement)
            contest_db._check_format(db)
        return contest_db

    @property
    def path(self) -> Path:
        return self.folder / CONTEST_DB_NAME

    def _check_format(self, db: sqlite3.Connection) -> None:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if db.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
            raise damaged(self.path, "it is not an arena contest")
        if version > FORMAT:
            raise too_new(self.path, version, FORMAT)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._transaction("DEFERRED") as db:
            yield db

    @contextmanager
    def changing(self) -> Iterator[sqlite3.Connection]:
        """Alone among writers. When the block ends, its changes are on the disk."""
        with self._transaction("IMMEDIATE") as db:
            yield db

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[sqlite3.Connection]:
        uri = f"{self.path.resolve().as_uri()}?mode=rw"
        try:
            with closing(sqlite3.connect(uri, uri=True, timeout=60, isolation_level=None)) as db:
                db.execute("PRAGMA synchronous = EXTRA")  # also syncs the journal's removal
                db.execute(f"BEGIN {kind}")
                yield db
                db.execute("COMMIT")
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise damaged(self.path, error) from error
            raise HarnessError(f"{self.path}: {error}") from error

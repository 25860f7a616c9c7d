"""Opening a run's SQLite file, and refusing one that must not be touched."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from arena.model.errors import HarnessError, InputError
from arena.model.names import STORE_NAME

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"Arna")

_SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE run (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE bots (name TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    number INTEGER NOT NULL, table_key TEXT NOT NULL, rotation INTEGER NOT NULL,
    deal BLOB NOT NULL, bots TEXT NOT NULL, scores TEXT NOT NULL, places TEXT NOT NULL,
    absent TEXT NOT NULL, forfeited TEXT NOT NULL, decisions INTEGER NOT NULL,
    actions BLOB NOT NULL, move_times BLOB NOT NULL, faults TEXT NOT NULL,
    seal BLOB NOT NULL, retired INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX schedule ON games (number, table_key, rotation) WHERE NOT retired;
CREATE TABLE voids (
    number INTEGER NOT NULL, table_key TEXT NOT NULL, rotation INTEGER NOT NULL,
    reason TEXT NOT NULL
);
CREATE INDEX voids_of_table ON voids (table_key, rotation);
CREATE TABLE output (bot TEXT NOT NULL, version INTEGER NOT NULL, chunk BLOB NOT NULL);
CREATE TABLE sittings (
    id INTEGER PRIMARY KEY, began TEXT NOT NULL, sandbox TEXT NOT NULL,
    seconds REAL NOT NULL DEFAULT 0, starts INTEGER NOT NULL DEFAULT 0
);
"""
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}


def store_files(folder: Path) -> list[Path]:
    return [folder / f"{STORE_NAME}{suffix}" for suffix in ("", "-wal", "-shm")]


def create(folder: Path, fill: Callable[[sqlite3.Connection], None]) -> None:
    """The store appears whole or not at all."""
    draft = folder / f"{STORE_NAME}.new"
    for stale in [draft, *store_files(folder)[1:]]:
        stale.unlink(missing_ok=True)
    draft.touch(mode=0o600)  # it holds the seed
    with closing(sqlite3.connect(draft)) as connection:
        connection.executescript(f"PRAGMA journal_mode = OFF; BEGIN; {_SCHEMA} COMMIT;")
        with connection:
            fill(connection)
        connection.execute("PRAGMA journal_mode = WAL")
    draft.replace(folder / STORE_NAME)


def connect(folder: Path, *, write: bool, inspect: bool = True) -> sqlite3.Connection:
    """Inspecting reads the whole file, so whoever opens a run again and again does it once."""
    path, log, _ = store_files(folder)
    if not path.is_file():
        cause = f"holds no {STORE_NAME}" if folder.is_dir() else "no such folder"
        raise InputError(f"{folder}: is not a run: {cause}")
    # Without a log there is no writer, and `immutable` reads without leaving any file behind.
    resting = not log.exists()
    try:
        if inspect:
            _inspect(path, "immutable=1" if resting else "mode=ro")
    except (InputError, sqlite3.DatabaseError):
        if not (resting and log.exists()):
            raise
        _inspect(path, "mode=ro")
    if write:
        connection = _open(path, "mode=rw")
        connection.execute("PRAGMA synchronous = NORMAL")
        return connection
    connection = _open(
        path, "immutable=1" if resting and not os.access(folder, os.W_OK) else "mode=ro"
    )
    connection.execute("BEGIN")  # one snapshot, whatever is written meanwhile
    return connection


def _open(path: Path, mode: str) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?{mode}", uri=True, timeout=30)


def _inspect(path: Path, mode: str) -> None:
    with closing(_open(path, mode)) as connection:
        (owner,) = connection.execute("PRAGMA application_id").fetchone()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise too_new(path, version, FORMAT)
        if owner != APPLICATION_ID or version < 1:
            raise damaged(path, "it is not an arena store")
        (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise damaged(path, verdict.splitlines()[-1])


def too_new(path: Path, version: int, known: int) -> InputError:
    return InputError(
        f"{path}: was written by a newer arena, in format {version}; this one reads up to "
        f"format {known}. Upgrade arena. The file is untouched."
    )


def damaged(path: Path, cause: object) -> InputError:
    return InputError(f"{path}: is damaged ({cause}). It is untouched; restore it from a copy.")


@contextmanager
def plain_errors(folder: Path) -> Iterator[None]:
    path = folder / STORE_NAME
    try:
        yield
    except msgspec.DecodeError as error:
        raise damaged(path, error) from error
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
        if code in _DAMAGE:
            raise damaged(path, error) from error
        raise HarnessError(
            f"{path}: {error}. The stored games are safe: if the disk is full, make room, "
            "then give the same command again."
        ) from error

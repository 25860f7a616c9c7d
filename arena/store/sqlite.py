"""Opening one of arena's SQLite files in the current format, or refusing it untouched."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from urllib.parse import quote

import msgspec

from arena.model.errors import HarnessError, InputError

_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}


class Schema:
    """One kind of file. Its format is the number of the migrations that have been applied to it."""

    def __init__(
        self, noun: str, application_id: bytes, migrations: Path, **functions: Callable[[str], int]
    ) -> None:
        """The migrations may call the `functions`, for what SQL cannot work out."""
        self._functions = functions
        self._noun = noun
        self._application_id = int.from_bytes(application_id)
        self._migrations = sorted(migrations.glob("[0-9][0-9][0-9]_*.sql"))
        self.format = len(self._migrations)

    def open(
        self, path: Path, mode: str, *, may_be_blank: bool = False, copy: bool = False
    ) -> sqlite3.Connection:
        """Migrates an older file: in place with "mode=rw", and else in a temporary copy."""
        db = connect(path, mode)
        try:
            is_older = self.format_of(db, path, may_be_blank=may_be_blank) < self.format
            if copy or (is_older and mode != "mode=rw"):
                with closing(db) as original:
                    original.backup(db := sqlite3.connect(""))
            if is_older:
                self._migrate(db, path)
        except BaseException:
            db.close()
            raise
        return db

    def format_of(self, db: sqlite3.Connection, path: Path, *, may_be_blank: bool = False) -> int:
        """Raises InputError for a file that is newer or not ours. A blank one has format 0."""
        query = """SELECT *, NOT EXISTS (SELECT 1 FROM sqlite_master)
            FROM pragma_application_id, pragma_user_version"""
        owner, version, is_blank = db.execute(query).fetchone()
        if is_blank and may_be_blank:
            return 0
        if owner != self._application_id or version < 1:
            raise damaged(path, f"it is not an arena {self._noun}")
        if version > self.format:
            raise InputError(
                f"{path}: was written by a newer arena, in format {version}; this one reads up to "
                f"format {self.format}. Upgrade arena. The file is untouched."
            )
        return int(version)

    def _migrate(self, db: sqlite3.Connection, path: Path) -> None:
        for name, function in self._functions.items():
            db.create_function(name, 1, function)
        with db:
            db.execute("BEGIN IMMEDIATE")  # Another process may be about to do the same.
            for migration in self._migrations[self.format_of(db, path, may_be_blank=True) :]:
                statement = ""  # Not executescript, which would end the transaction.
                for line in migration.read_text(encoding="utf-8").splitlines(keepends=True):
                    if sqlite3.complete_statement(statement := statement + line):
                        db.execute(statement)
                        statement = ""
            db.execute(f"PRAGMA application_id = {self._application_id}")
            db.execute(f"PRAGMA user_version = {self.format}")


def connect(path: Path, mode: str) -> sqlite3.Connection:
    return sqlite3.connect(f"{uri_of(path.resolve())}?{mode}", uri=True, timeout=60)


def uri_of(path: PurePath) -> str:
    """SQLite takes no host in a URI, so the server of a Windows share goes into the path."""
    slashed = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{'' if slashed.startswith('/') else '/'}{slashed}"


def damaged(path: Path, cause: object) -> InputError:
    return InputError(f"{path}: is damaged ({cause}). It is untouched; restore it from a copy.")


@contextmanager
def plain_errors(path: Path) -> Iterator[None]:
    """Turns a failure to read or write this file into a message for the user."""
    try:
        yield
    except msgspec.DecodeError as error:
        raise damaged(path, error) from error
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF in _DAMAGE:
            raise damaged(path, error) from error
        raise HarnessError(
            f"{path}: {error}. What is stored is safe: if the disk is full, make room, "
            "then give the same command again."
        ) from error

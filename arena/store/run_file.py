"""Creating and opening a run's SQLite file."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec

from arena.games.random_play import draws_chance
from arena.model.errors import ArenaError, HarnessError, InputError
from arena.model.names import STORE_NAME
from arena.model.text import listed
from arena.store.journal import choose_journal, has_write_ahead_log
from arena.store.records import Definition
from arena.store.sqlite import Schema, connect, damaged, plain_errors


def _draws_chance(definition: str) -> bool:
    """Where the rules are not installed, the game is taken to draw none, which claims less."""
    with suppress(ArenaError):
        return draws_chance(msgspec.json.decode(definition, type=Definition).rules())
    return False


SCHEMA = Schema(
    "store", b"Arna", Path(__file__).with_name("migrations"), draws_chance=_draws_chance
)


def store_files(folder: Path) -> list[Path]:
    return [folder / f"{STORE_NAME}{suffix}" for suffix in ("", "-wal", "-shm", "-journal")]


def create_store(
    folder: Path, fill: Callable[[sqlite3.Connection], None], *, in_use: bool = True
) -> None:
    """The store appears whole or not at all. Unless it is `in_use`, it stays a single file."""
    draft = folder / f"{STORE_NAME}.new"
    for stale in [draft, draft.with_suffix(".new-journal"), *store_files(folder)[1:]]:
        stale.unlink(missing_ok=True)
    draft.touch(mode=0o600)  # It holds the seed.
    with plain_errors(draft), closing(SCHEMA.open(draft, "mode=rw", may_be_blank=True)) as db:
        with db:
            fill(db)
        if in_use:
            choose_journal(db, folder)
    draft.replace(folder / STORE_NAME)


def move_store(folder: Path, target: Path) -> None:
    """The store is whole in one place or the other, whenever this is cut off."""
    with open_store(folder, write=True) as db:
        empty_log(db, folder)
    target.mkdir(parents=True, exist_ok=True)
    path, *logs = store_files(folder)
    path.rename(target / STORE_NAME)
    for log in logs:
        log.unlink(missing_ok=True)


def empty_log(db: sqlite3.Connection, folder: Path) -> None:
    """Moves all that the write-ahead log holds into the store. It waits for readers."""
    if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise HarnessError(f"{folder}: another command has been reading this run for a minute")


@contextmanager
def open_store(folder: Path, *, write: bool, inspect: bool = True) -> Iterator[sqlite3.Connection]:
    """Opens the store. Inspecting reads the whole file, so a frequent reader does it once."""
    path, log, _, journal = store_files(folder)
    if not path.is_file():
        cause = f"holds no {STORE_NAME}" if folder.is_dir() else "no such folder"
        if within := sorted(str(it.parent) for it in folder.glob(f"*/{STORE_NAME}")):
            cause += f"; it has the runs {listed(within)}"
        raise InputError(f"{folder}: is not a run: {cause}")
    # Without a log or a journal there is no writer, and `immutable` leaves no file behind.
    resting = not (log.exists() or journal.exists())
    # Only a connection that may write can undo the half commit of a writer that was killed.
    reading = "mode=rw" if journal.exists() else "mode=ro"
    with plain_errors(path):
        try:
            if inspect:
                _inspect(path, "immutable=1" if resting else reading)
        except (InputError, sqlite3.DatabaseError):
            if not (resting and (log.exists() or journal.exists())):
                raise
            _inspect(path, "mode=ro")
        if resting and not os.access(folder, os.W_OK):
            reading = "immutable=1"
        with closing(_writer(path) if write else _reader(path, reading)) as db:
            yield db


def _writer(path: Path) -> sqlite3.Connection:
    db = SCHEMA.open(path, "mode=rw")
    try:
        choose_journal(db, path.parent)
    except BaseException:
        db.close()
        raise
    return db


def _reader(path: Path, mode: str) -> sqlite3.Connection:
    """A reader keeps one snapshot, whatever is written meanwhile."""
    with closing(connect(path, mode)) as db:
        # Without a write-ahead log, a writer would have to wait for as long as this one reads.
        must_copy = mode != "immutable=1" and not has_write_ahead_log(db)
    db = SCHEMA.open(path, mode, copy=must_copy)
    db.execute("BEGIN")
    return db


def _inspect(path: Path, mode: str) -> None:
    with closing(connect(path, mode)) as db:
        SCHEMA.format_of(db, path)
        (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise damaged(path, verdict.splitlines()[-1])

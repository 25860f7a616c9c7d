"""Copying a run, a cup or a whole contest, also while it is being written."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from arena.contest.db import ContestDb
from arena.contest.organising.queue import Command, commands_of
from arena.model.errors import HarnessError
from arena.model.names import CONTEST_DB_NAME, CUP_NAME, STORE_NAME
from arena.store.copies import new_folder
from arena.store.run_file import open_store
from arena.store.sqlite import connect, plain_errors


def back_up(folder: Path, out: Path) -> None:
    """A backup that fails leaves `out` empty."""
    with new_folder(out) as draft:
        if (folder / CONTEST_DB_NAME).exists():
            _copy_contest(ContestDb(folder), draft)
        elif (folder / CUP_NAME).exists():
            for store in folder.glob(f"*/{STORE_NAME}"):
                _copy_run(store.parent, draft / store.parent.name)
            shutil.copy(folder / CUP_NAME, draft)
        else:
            _copy_run(folder, draft)


def _copy_contest(contest_db: ContestDb, target: Path) -> None:
    """A later file may know more than an earlier one, just as it may after a crash."""
    folder, moves = contest_db.folder, _moves(contest_db)
    for run in reversed(contest_db.runs_of_all_seasons()):
        _copy_run(run, target / run.relative_to(folder))
    with plain_errors(contest_db.path), closing(connect(contest_db.path, "mode=rw")) as db:
        _copy_file(db, target / CONTEST_DB_NAME)
    if moves != _moves(contest_db) or not all(it.done for it in moves):
        cause = "a new season or an erasure is under way; back up again once that is done"
        raise HarnessError(f"{folder}: {cause}")


def _moves(contest_db: ContestDb) -> list[Command]:
    """Returns the commands that change several files, which a copy must not catch half done."""
    return [it for it in commands_of(contest_db) if it.action in ("season", "erase")]


def _copy_run(folder: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    with open_store(folder, write=False) as db:
        db.rollback()
        _copy_file(db, target / STORE_NAME)


def _copy_file(db: sqlite3.Connection, target: Path) -> None:
    """This reads one snapshot. A backup in steps would begin again at every commit."""
    target.touch(mode=0o600)
    db.execute("VACUUM INTO ?", [str(target.absolute())])

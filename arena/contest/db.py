"""A contest's own SQLite file, beside its run. Any process may write to it."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from arena.model.errors import InputError
from arena.model.names import CONTEST_DB_NAME, FINAL_NAME, PLAYOFF_NAME, SEASONS_NAME, STORE_NAME
from arena.store.reader import read_run
from arena.store.sqlite import Schema, plain_errors


class _ContestSchema(Schema):
    def _migrate(self, db: sqlite3.Connection, path: Path) -> None:
        """SQLite cannot attach the ladder's run within a transaction, so that is read first."""
        bans = json.dumps(_bans_in_run(path.parent))
        db.create_function("bans_of_the_ladder", 0, lambda: bans)
        super()._migrate(db, path)


def _bans_in_run(folder: Path) -> dict[str, str]:
    if not (folder / STORE_NAME).exists():
        return {}
    with read_run(folder, inspect=False) as run:
        bans = {bot.name: bot.ban for bot in run.bots.values() if bot.erased_at is None}
    return {name: ban.reason for name, ban in bans.items() if ban and ban.by == "organiser"}


SCHEMA = _ContestSchema("contest", b"ArnC", Path(__file__).with_name("migrations"))


@dataclass(frozen=True)
class ContestDb:
    folder: Path

    @classmethod
    def open(cls, folder: Path, *, create: bool = False) -> "ContestDb":
        """Opens the folder's contest. A file that is newer or not ours is refused untouched."""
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
        with contest_db.reading():
            return contest_db

    @property
    def path(self) -> Path:
        return self.folder / CONTEST_DB_NAME

    @property
    def final_folder(self) -> Path:
        return self.folder / FINAL_NAME

    @property
    def playoff_folder(self) -> Path:
        return self.folder / PLAYOFF_NAME

    def runs(self) -> list[Path]:
        """Returns the folders of this season's ladder, final and playoff, as far as begun."""
        folders = (self.folder, self.final_folder, self.playoff_folder)
        return [it for it in folders if (it / STORE_NAME).exists()]

    def past_seasons(self) -> dict[int, Path]:
        """Returns the folder of each one's ladder, the earliest first."""
        folders = (it.parent for it in (self.folder / SEASONS_NAME).glob(f"*/{STORE_NAME}"))
        return dict(sorted((int(it.name), it) for it in folders if it.name.isdecimal()))

    def runs_of_all_seasons(self) -> list[Path]:
        earlier = sorted((self.folder / SEASONS_NAME).rglob(STORE_NAME))
        return [*self.runs(), *(it.parent for it in earlier)]

    def server_lock(self) -> BaseFileLock:
        return FileLock(self.folder / f"{CONTEST_DB_NAME}.lock")

    def is_served(self) -> bool:
        with suppress(Timeout), self.server_lock().acquire(timeout=0):
            return False
        return True

    def compact(self) -> None:
        """Rewrites the file, so that nothing which was deleted lingers in it."""
        with plain_errors(self.path), closing(SCHEMA.open(self.path, "mode=rw")) as db:
            db.execute("VACUUM")

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._transaction("DEFERRED")

    def changing(self) -> AbstractContextManager[sqlite3.Connection]:
        """Keeps other writers out. When the block ends, its changes are on the disk."""
        return self._transaction("IMMEDIATE")

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[sqlite3.Connection]:
        path = self.path
        with plain_errors(path), closing(SCHEMA.open(path, "mode=rw", may_be_blank=True)) as db:
            db.execute("PRAGMA synchronous = EXTRA")  # It also syncs the journal's removal.
            db.execute("PRAGMA secure_delete = ON")
            db.execute(f"BEGIN {kind}")
            yield db
            db.commit()

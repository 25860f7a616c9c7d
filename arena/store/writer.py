"""Writing a run. Only the holder of its lock does."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from arena.model.errors import InputError
from arena.model.keys import seed_key
from arena.model.names import STORE_NAME
from arena.model.results import GameRecord, Slot
from arena.store import database, rows
from arena.store.reader import Run
from arena.store.records import Ban, Definition, Protection, StoredBot

_PLACES = ",".join("?" * (rows.COLUMNS.count(",") + 2))


class RunWriter(Run):
    """Nothing is stored before `commit`."""

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        super().__init__(folder, connection)
        self._key = seed_key(self.definition.seed)
        self._orders = count(self.last_order + 1)
        self._sitting: int | None = None
        sizes = connection.execute(
            "SELECT bot, version, sum(length(chunk)) FROM output GROUP BY 1, 2"
        )
        self._output_sizes = Counter({(bot, version): size for bot, version, size in sizes})

    def commit(self) -> None:
        self._db.commit()

    def remember(self, key: str, value: object) -> None:
        _remember(self._db, key, value)

    def extend_to(self, deals: int) -> None:
        self.definition = replace(self.definition, deals=deals)
        self.remember("definition", self.definition)

    def put_provisional(self, provisional: Mapping[str, int]) -> None:
        self.remember("newcomers", provisional)

    def put_bot(self, bot: StoredBot) -> None:
        self.bots[bot.name] = bot
        self._db.execute("REPLACE INTO bots VALUES (?, ?)", [bot.name, rows.to_json(bot)])

    def ban(self, name: str, ban: Ban) -> None:
        self.put_bot(replace(self.bots[name], ban=ban))

    def pardon(self, name: str) -> None:
        self.put_bot(replace(self.bots[name], ban=None, pardoned_at=self.last_order))

    def retire_games_of(self, name: str) -> None:
        """They stay in the store, but no longer count, and their slots are open again."""
        query = """UPDATE games SET retired = 1
            WHERE NOT retired AND EXISTS (SELECT 1 FROM json_each(games.bots) WHERE value = ?)"""
        self._db.execute(query, [name])

    def retire_games_missed(self) -> None:
        """Those in which the substitute sat for a bot that is now back in."""
        query = "SELECT id, bots, absent FROM games WHERE NOT retired AND absent != '[]'"
        banned = self.banned
        missed = [
            [order]
            for order, bots, absent in self._db.execute(query)
            if any(json.loads(bots)[seat] not in banned for seat in json.loads(absent))
        ]
        self._db.executemany("UPDATE games SET retired = 1 WHERE id = ?", missed)

    def begin_sitting(self, sandbox: Protection) -> None:
        began = datetime.now(UTC).isoformat(timespec="seconds")
        query = "INSERT INTO sittings (began, sandbox) VALUES (?, ?)"
        self._sitting = self._db.execute(query, [began, sandbox]).lastrowid

    def update_sitting(self, seconds: float, more_starts: int) -> None:
        query = "UPDATE sittings SET seconds = ?, starts = starts + ? WHERE id = ?"
        self._db.execute(query, [seconds, more_starts, self._sitting])

    def add_games(self, records: Iterable[GameRecord]) -> None:
        new = [rows.row_of(next(self._orders), record) for record in records]
        self._db.executemany(
            f"INSERT INTO games ({rows.COLUMNS}, seal) VALUES ({_PLACES})",
            [(*row, rows.seal_of(self._key, row)) for row in new],
        )

    def add_voids(self, slots: Iterable[Slot], reason: str) -> None:
        new = [(*rows.slot_key(slot), reason) for slot in slots]
        self._db.executemany("INSERT INTO voids VALUES (?, ?, ?, ?)", new)

    def add_output(self, output: Mapping[str, bytes]) -> None:
        for name, chunk in output.items():
            owner = (name, self.bots[name].version)
            if kept := chunk[: self.definition.limits.log_kb * 1024 - self._output_sizes[owner]]:
                self._output_sizes[owner] += len(kept)
                self._db.execute("INSERT INTO output VALUES (?, ?, ?)", [*owner, kept])


def _remember(connection: sqlite3.Connection, key: str, value: object) -> None:
    if value is None:
        connection.execute("DELETE FROM run WHERE key = ?", [key])
    else:
        connection.execute("REPLACE INTO run VALUES (?, ?)", [key, rows.to_json(value)])


class RunFolder:
    """A folder whose lock we hold."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def has_store(self) -> bool:
        return (self.path / STORE_NAME).exists()

    def create(self, definition: Definition) -> None:
        with database.plain_errors(self.path):
            database.create(self.path, lambda db: _remember(db, "definition", definition))

    @contextmanager
    def open(self) -> Iterator[RunWriter]:
        folder = self.path
        with database.plain_errors(folder), closing(database.connect(folder, write=True)) as db:
            run = RunWriter(folder, db)
            yield run
            run.commit()

    def set_aside(self) -> Path:
        path = self.path.resolve()
        names = (path.with_name(f"{path.name}.old-{number}") for number in count(1))
        aside = next(name for name in names if not name.exists())
        aside.mkdir()
        for file in database.store_files(path):
            if file.exists():
                file.rename(aside / file.name)
        return aside


@contextmanager
def locked(path: Path, patience: float = 0) -> Iterator[RunFolder]:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError, PermissionError) as error:
        raise InputError(f"{path}: cannot be a run's folder: {error.strerror}") from error
    lock = FileLock(path / f"{STORE_NAME}.lock")
    try:
        lock.acquire(timeout=patience)
    except Timeout:
        raise InputError(f"{path}: another arena command is writing this run") from None
    try:
        yield RunFolder(path)
    finally:
        lock.release()


@contextmanager
def write_run(path: Path) -> Iterator[RunWriter]:
    """For a run that exists."""
    with database.plain_errors(path):
        database.connect(path, write=False).close()
    with locked(path) as folder, folder.open() as run:
        yield run

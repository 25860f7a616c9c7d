"""Writing a run. Only the holder of its lock does."""

import json
import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from itertools import count, groupby
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from arena.model.errors import HarnessError, InputError
from arena.model.masking import Mask
from arena.model.names import STORE_NAME
from arena.model.results import GameRecord, Printed, Slot, Table, Usage
from arena.store import rows
from arena.store.begun_games import BegunGames
from arena.store.deal_counts import DealCounts
from arena.store.erasing import ERASED, erase_rows
from arena.store.notes import NotedGame, NoteKeeper
from arena.store.reader import CHANGE_KEY, Run
from arena.store.records import (
    WITHDRAWN,
    Ban,
    Change,
    Course,
    Definition,
    Fingerprint,
    Protection,
    RunState,
    StoredBot,
)
from arena.store.run_file import create_store, empty_log, open_store, store_files

_PLACES = ",".join("?" * (rows.COLUMNS.count(",") + 2))


class RunWriter(Run):
    """A run that can be changed. Nothing is stored before `commit`."""

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        super().__init__(folder, connection)
        self._path = folder.absolute() / STORE_NAME
        self._file = self._path.stat()
        self._orders = count(self.last_order + 1)
        self._playing: int | None = None
        self.on_retire: Callable[[rows.GameSummary], None] = lambda game: None
        """Is told of each game that stops counting."""
        self._deals: DealCounts | None = None
        self.begun = BegunGames(connection)
        sizes = connection.execute(
            f"""SELECT bot, version, sum(length(chunk) + max(0, length(games) - {rows.FREE_LABEL}))
            FROM output GROUP BY 1, 2"""
        )
        self._output_sizes = Counter({(bot, version): size for bot, version, size in sizes})

    def commit(self) -> None:
        """SQLite would go on writing to a file that has been deleted, so this checks."""
        self._db.commit()
        with suppress(OSError):
            if os.path.samestat(self._path.stat(), self._file):
                return
        raise HarnessError(f"{self.folder}: was deleted or moved while the run was being written")

    def put_state(self, state: RunState) -> None:
        if state != self.state:
            self.state, self.definition = state, replace(self.definition, deals=state.deals)
            _put(self._db, "definition", self.definition)
            _put(self._db, "horizon", state.counted_deals)
            _put(self._db, "closed", state.closed)
            _put(self._db, "newcomers", state.provisional)
            _put(self._db, "budget", state.budget)

    def redefine(self, **keys: Any) -> None:
        """Takes settings that choose or judge the games, and that change none of them."""
        self.definition = replace(self.definition, **keys)
        _put(self._db, "definition", self.definition)

    def rank_as(self, wanted: Definition) -> None:
        self.redefine(
            **{it: getattr(wanted, it) for it in ("format", "objective", "top", "score_range")}
        )

    def record_change(self, kind: Any, **facts: Any) -> None:
        when = datetime.now(UTC).isoformat(timespec="seconds")
        number = self._number("SELECT count(*) FROM run WHERE key GLOB 'change *'")
        _put(self._db, CHANGE_KEY.format(number), Change(kind, when, self.last_order, **facts))

    def _record_change_of(
        self, old: StoredBot, new: StoredBot, kind: str, detail: str = ""
    ) -> None:
        seats = [(it, it.bots.index(old.name)) for it in self.results_of(old.name)]
        won = [it.places[at] == 1 < max(it.places) for it, at in seats if at not in it.absent]
        facts = {"games": len(won), "wins": sum(won), "detail": detail}
        self.record_change(kind, bot=old.name, versions=(old.version, new.version), **facts)

    @property
    def deal_set(self) -> int:
        """The set of shared deals for an entrant who comes now."""
        return self._value("deal_set", int) or 0

    def begin_deal_set(self) -> None:
        _put(self._db, "deal_set", self.deal_set + 1)

    def put_course(self, course: Course) -> None:
        if course != self.course:
            self.course = course
            _put(self._db, "course", course)

    def cache_aggregate(self, aggregate: object) -> None:
        _put(self._db, "tally", aggregate)

    def put_bot(self, bot: StoredBot) -> None:
        """Every ban passes through here, so that none goes unrecorded."""
        old = self.bots.get(bot.name)
        if old and (old.ban and old.ban.by) != (bot.ban and bot.ban.by):
            if bot.ban:
                self._record_change_of(old, bot, "out", bot.ban.by)
            elif old.version == bot.version:
                self._record_change_of(old, bot, "back")
        self.bots[bot.name] = bot
        self._db.execute("REPLACE INTO bots VALUES (?, ?)", [bot.name, rows.to_json(bot)])

    def ban(self, name: str, ban: Ban) -> None:
        self.put_bot(replace(self.bots[name], ban=ban))

    def pardon(self, name: str) -> None:
        self.put_bot(replace(self.bots[name], ban=None, pardoned_at=self.last_order))

    def _deal_counts(self) -> DealCounts:
        """Only this writer changes the games, so it reads them once and then keeps count."""
        self._deals = self._deals or DealCounts(super().rotations_stored())
        return self._deals

    def rotations_stored(self) -> dict[Table, dict[int, int]]:
        return self._deal_counts().by_table()

    def results_of(self, bot: str) -> Iterator[rows.GameSummary]:
        """Reads no game of other bots, so a new version costs the same in a run of any size."""
        query = f"""SELECT {rows.SUMMARY_COLUMNS} FROM games
            WHERE NOT retired AND number = ? AND table_key = ? ORDER BY rotation"""
        for number, table in self._deal_counts().deals_of(bot):
            found = self._db.execute(query, [number, rows.table_key(table)]).fetchall()
            yield from map(rows.summary_from, found)

    def add_version(self, bot: StoredBot) -> None:
        if old := self.bots.get(bot.name):
            self._record_change_of(old, bot, "replaced")
            self.retire(game.order for game in self.results_of(bot.name))
        elif self.last_order or bot.version > 1:
            self.record_change("entered", bot=bot.name, versions=(bot.version, bot.version))
        self.put_bot(bot)

    def erase(self, name: str, alias: str) -> None:
        """Leaves a bot called `alias` in its seats, whose games count if the bot's did."""
        bot = self.bots[name]
        games = groupby(self.results_of(name), lambda it: (it.number, sorted(it.bots)))
        deals = (list(same) for _, same in games)
        # The rest of such a deal could only be dealt from the name.
        self.retire(it.order for deal in deals if len(deal) < len(deal[0].bots) for it in deal)
        erase_rows(self._db, self._key, name, alias)
        self.begun.forget_all()  # They may hold its notes.
        del self.bots[name]
        self._deals = None
        vars(self).pop("_note_keeper", None)
        ban = bot.ban
        if ban and ban != WITHDRAWN:
            ban = Ban("build" if bot.is_unbuilt else "organiser", ERASED)
        stand_in = StoredBot(alias, Fingerprint({}), version=bot.version, ban=ban)
        self.put_bot(replace(stand_in, erased_at=self.last_order, has_left=not ban))
        provisional = {alias if it == name else it: at for it, at in self.state.provisional.items()}
        self.put_state(replace(self.state, provisional=provisional))
        self.definition = self.definition.renamed(lambda it: alias if it == name else it)
        _put(self._db, "definition", self.definition)
        for number, change in enumerate(self.changes()):
            if change.bot == name:
                _put(self._db, CHANGE_KEY.format(number), replace(change, bot=alias))

    def compact(self) -> None:
        """Commits, and rewrites the file so that nothing which was deleted lingers in it."""
        self.commit()
        self._db.execute("VACUUM")
        empty_log(self._db, self.folder)

    def make_provisional(self, name: str) -> None:
        others = {it: order for it, order in self.state.provisional.items() if it != name}
        self.put_state(replace(self.state, provisional=others | {name: self.last_order}))

    def retire_games_missed(self) -> None:
        """Retires the games in which the substitute sat for a bot that is now back in."""
        query = "SELECT id, bots, absent FROM games WHERE NOT retired AND absent != '[]'"
        banned = self.banned
        missed = [
            order
            for order, bots, absent in self._db.execute(query)
            if any(json.loads(bots)[seat] not in banned for seat in json.loads(absent))
        ]
        self.retire(missed)

    def retire(self, orders: Iterable[int]) -> None:
        """The games stay in the store without their notes, but no longer count."""
        query = f"""SELECT table_key, {rows.SUMMARY_COLUMNS} FROM games
            WHERE id = ? AND NOT retired"""
        for order in list(orders):
            for key, *row in self._db.execute(query, [order]).fetchall():
                game = rows.summary_from(row)
                self._note_keeper.remove(order)
                self._db.execute("UPDATE games SET retired = 1 WHERE id = ?", [order])
                if self._deals:
                    self._deals.add(rows.table_from(key), game.number, -1)
                self.on_retire(game)

    def begin_playing(self, sandbox: Protection, *, crowded: bool) -> None:
        """Opens, once, the row in which this command's playing time is summed."""
        if self._playing is None:
            began = datetime.now(UTC).isoformat(timespec="seconds")
            query = "INSERT INTO sittings (began, sandbox, crowded) VALUES (?, ?, ?)"
            self._playing = self._db.execute(query, [began, sandbox, crowded]).lastrowid

    def add_sandbox_kind(self, kind: str | None) -> None:
        if kind and kind not in self.sandbox_kinds:
            self.sandbox_kinds = [*self.sandbox_kinds, kind]
            _put(self._db, "sandbox_kinds", self.sandbox_kinds)

    def add_usage(self, name: str, version: int, usage: Usage) -> None:
        bot = self.bots.get(name)
        if bot and bot.version == version:
            self.put_bot(replace(bot, usage=(bot.usage or Usage()) + usage))
        # A student must not be able to stop the run by making up a cost.
        if usage.cost and all(it.bot != name for it in self.course.submissions):
            self.spent += usage.cost
            _put(self._db, "spent", self.spent)

    def add_playing_time(self, seconds: float, lag: float, starts: int) -> None:
        query = """UPDATE sittings SET seconds = seconds + ?, lag = lag + ?, starts = starts + ?
            WHERE id = ?"""
        self._db.execute(query, [seconds, lag, starts, self._playing])

    def add_games(self, records: Iterable[GameRecord], *, retired: bool = False) -> None:
        records = list(records)
        new = [rows.row_of(next(self._orders), record) for record in records]
        self._db.executemany(
            f"INSERT INTO games ({rows.COLUMNS}, seal, retired) VALUES ({_PLACES}, ?)",
            [(*row, rows.seal_of(self._key, row), retired) for row in new],
        )
        for row, record in zip(new, records, strict=True):
            if self._deals and not retired:
                self._deals.add(record.slot.table, record.slot.number, 1)
            if record.outcome.notes and not retired:
                self._add_notes(row[0], record)

    def _add_notes(self, order: int, record: GameRecord) -> None:
        masked = []
        for bot, notes in zip(record.bots, record.outcome.notes, strict=True):
            mask = Mask(self.bots[bot].fingerprint.entry.get("env", {}))
            masked.append({step: mask.text(note) for step, note in notes.items()})
        self._note_keeper.add(NotedGame(order, rows.slot_key(record.slot), record.bots, masked))

    @cached_property
    def _note_keeper(self) -> NoteKeeper:
        return NoteKeeper(self._db, self.definition.limits.notes_mb)

    def add_voids(self, slots: Iterable[Slot], reason: str) -> None:
        new = [(*rows.slot_key(slot), reason) for slot in slots]
        self._db.executemany("INSERT INTO voids VALUES (?, ?, ?, ?)", new)

    def withdraw_voids(self, slots: Iterable[Slot], reason: str) -> None:
        """Takes back the latest void of each slot that was added for this reason."""
        query = """DELETE FROM voids WHERE rowid = (SELECT max(rowid) FROM voids
            WHERE number = ? AND table_key = ? AND rotation = ? AND reason = ?)"""
        self._db.executemany(query, [(*rows.slot_key(slot), reason) for slot in slots])

    def add_output(self, output: Mapping[tuple[str, int], Sequence[Printed]]) -> None:
        """Takes what each bot printed, by its name and version."""
        limit, sizes = self.definition.limits.log_kb * 1024, self._output_sizes
        for owner, parts in output.items():
            for moments, text in parts:
                if kept := text[: max(0, limit - sizes[owner])]:
                    sizes[owner] += rows.size_of_output(Printed(moments, kept))
                    query = "INSERT INTO output VALUES (?, ?, ?, ?)"
                    self._db.execute(query, [*owner, kept, moments])


def _put(connection: sqlite3.Connection, key: str, value: object) -> None:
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
        create_store(self.path, lambda db: _put(db, "definition", definition))

    @contextmanager
    def open(self) -> Iterator[RunWriter]:
        with open_store(self.path, write=True) as db:
            run = RunWriter(self.path, db)
            yield run
            run.commit()

    def set_aside(self) -> Path:
        path = self.path.resolve()
        names = (path.with_name(f"{path.name}.old-{number}") for number in count(1))
        aside = next(name for name in names if not name.exists())
        aside.mkdir()
        for file in store_files(path):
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
    """Locks and opens a run that exists already."""
    with open_store(path, write=False):
        pass  # Refuses a folder without a sound run, before a lock file appears in it.
    with locked(path) as folder, folder.open() as run:
        yield run

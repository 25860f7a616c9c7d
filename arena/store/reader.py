"""Reading a run, also while it is being written."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from arena.model.errors import InputError, suggestion
from arena.model.keys import seed_key
from arena.model.names import STORE_NAME, same_name
from arena.model.results import FaultKind, GameRecord, Printed, Slot, Table
from arena.model.settings import Clock
from arena.schedules.ladder import quota_for
from arena.schedules.schedule import Schedule, is_playable
from arena.schedules.seating import Dealer
from arena.store import rows
from arena.store.records import (
    UNREPORTED,
    Change,
    Course,
    Definition,
    Protection,
    RunState,
    StoredBot,
)
from arena.store.run_file import open_store
from arena.store.sqlite import damaged
from arena.store.voids import LEFT_OUT, SET_ASIDE, Breakage, LeftOut

T = TypeVar("T")

CHANGE_KEY = "change {:09d}"
"""Each change is a value of its own, as a contest's ladder has thousands."""
_IN_ORDER = "ORDER BY number, table_key, rotation"
_IS_LEFT_OUT = f"instr(reason, '{LEFT_OUT}') = 1"


class Run:
    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self._db = connection
        definition = self._value("definition", Definition)
        if definition is None:
            raise damaged(folder / STORE_NAME, "its settings are missing")
        self.definition = definition
        self._key = seed_key(definition.seed)
        self.state = RunState(
            definition.deals,
            self._value("horizon", int),
            bool(self._value("closed", bool)),
            self._value("newcomers", dict[str, int]) or {},
            self._value("budget", int),
        )
        self.sandbox_kinds = self._value("sandbox_kinds", list[str]) or []
        self.spent = self._value("spent", float) or 0.0
        """The cost that the organiser's bots have reported, in all their versions."""
        self.course = self._value("course", Course) or Course()
        self.bots = {
            name: msgspec.json.decode(record, type=StoredBot)
            for name, record in self._db.execute("SELECT name, record FROM bots ORDER BY name")
        }

    def _value(self, key: str, kind: type[T]) -> T | None:
        row = self._db.execute("SELECT value FROM run WHERE key = ?", [key]).fetchone()
        return None if row is None else msgspec.json.decode(row[0], type=kind)

    def _number(self, query: str) -> Any:
        return self._db.execute(query).fetchone()[0] or 0

    def cached_aggregate(self, kind: type[T]) -> T | None:
        with suppress(msgspec.ValidationError):  # Another version of arena left it.
            return self._value("tally", kind)
        return None

    def changes(self) -> list[Change]:
        """Returns them all, the earliest first."""
        query = "SELECT value FROM run WHERE key GLOB 'change *' ORDER BY key"
        return [msgspec.json.decode(it, type=Change) for (it,) in self._db.execute(query)]

    @property
    def counted_deals(self) -> int:
        """The number of deals that count."""
        return self.state.deals if self.state.counted_deals is None else self.state.counted_deals

    @property
    def seconds(self) -> float:
        return float(self._number("SELECT sum(seconds) FROM sittings"))

    @property
    def lag_seconds(self) -> float:
        """The time by which a busy machine made moves late."""
        return float(self._number("SELECT sum(lag) FROM sittings"))

    @property
    def was_crowded(self) -> bool:
        """Whether any games were played with more workers than cores."""
        return bool(self._number("SELECT max(crowded) FROM sittings"))

    @property
    def starts(self) -> int:
        """How many bot processes were started."""
        return int(self._number("SELECT sum(starts) FROM sittings"))

    @property
    def protection(self) -> Protection:
        used = {it for (it,) in self._db.execute("SELECT sandbox FROM sittings")}
        return "off" if used <= {"off"} else "on" if used == {"on"} else "partial"

    @property
    def last_order(self) -> int:
        """How many games were ever stored."""
        return int(self._number("SELECT max(seq) FROM sqlite_sequence WHERE name = 'games'"))

    @property
    def revision(self) -> object:
        """A value that changes whenever the games, the bots or the state do."""
        voids = self._number(f"SELECT count(*) FROM voids WHERE {_IS_LEFT_OUT}")
        return self.last_order, self.bots, self.state, self.definition.ties, voids

    @property
    def game_count(self) -> int:
        return int(self._number("SELECT count(*) FROM games WHERE NOT retired"))

    @property
    def void_count(self) -> int:
        query = f"""SELECT count(*) FROM voids
            WHERE reason NOT IN ('{UNREPORTED}', '{SET_ASIDE}') AND NOT {_IS_LEFT_OUT}"""
        return int(self._number(query))

    @property
    def held_back(self) -> int:
        """The number of stored games that lie beyond the deals that count."""
        query = f"SELECT count(*) FROM games WHERE NOT retired AND number >= {self.counted_deals:d}"
        return int(self._number(query))

    @property
    def banned(self) -> frozenset[str]:
        return frozenset(name for name, bot in self.bots.items() if bot.ban)

    @property
    def seatless(self) -> frozenset[str]:
        return frozenset(name for name, bot in self.bots.items() if bot.is_seatless)

    @property
    def live(self) -> frozenset[str]:
        """The bots that still play."""
        return frozenset(name for name, bot in self.bots.items() if not (bot.ban or bot.has_left))

    @property
    def baselines(self) -> list[str]:
        return sorted(name for name, bot in self.bots.items() if bot.baseline)

    def roles_of(self, names: Iterable[str]) -> dict[str, str]:
        """It is empty unless the bots are ranked by role."""
        return {name: role for name in names if (role := self.bots[name].fingerprint.role)}

    @property
    def quota(self) -> int | None:
        """The games that each bot is to play, if this is a ladder that has outgrown its budget."""
        return self.quota_among(len(self.live))

    def quota_among(self, field: int) -> int | None:
        if (budget := self.state.budget) is None:
            return None
        return quota_for(
            budget, len(self.bots), field, self.definition.table_size, self.state.deals
        )

    def dealer(self, table: Table | None = None) -> Dealer:
        """Returns the dealer for the bots as they are now: for all, or for those of one table."""
        versions = {name: self.bots[name].version for name in table or self.bots}
        remote = frozenset(name for name in versions if self.bots[name].remote)
        shared = self.definition.shared_deals
        sharing = frozenset(name for name in versions if shared and self.bots[name].baseline)
        teams, roles = self.definition.teams, self.definition.roles
        role_of, sets = self.roles_of(versions), {it: self.bots[it].deal_set for it in versions}
        single = self.definition.single_deals
        return Dealer(self._key, versions, remote, sharing, teams, roles, role_of, sets, single)

    def _counting(self, columns: str, condition: str = "TRUE") -> sqlite3.Cursor:
        query = f"SELECT {columns} FROM games WHERE NOT retired AND number < ? AND {condition}"
        return self._db.execute(f"{query} {_IN_ORDER}", [self.counted_deals])

    def results(self, first_deal: int = 0) -> Iterator[rows.GameSummary]:
        found = self._counting(rows.SUMMARY_COLUMNS, f"number >= {first_deal:d}")
        return map(rows.summary_from, found)

    def results_of(self, bot: str) -> Iterator[rows.GameSummary]:
        query = f"""SELECT {rows.SUMMARY_COLUMNS} FROM games
            WHERE NOT retired AND instr(table_key, ?) {_IN_ORDER}"""
        found = map(rows.summary_from, self._db.execute(query, [bot]))
        return (game for game in found if bot in game.bots)

    def orders_after(self, order: int) -> dict[Table, list[int]]:
        """Returns, by table, the games that were stored after this one and are not retired."""
        rest = f"AND id > {order:d}" if order else _IN_ORDER  # Each finds its own index.
        orders = defaultdict(list)
        for it, key in self._db.execute(
            f"SELECT id, table_key FROM games WHERE NOT retired {rest}"
        ):
            orders[key].append(it)
        return {rows.table_from(key): it for key, it in orders.items()}

    def timed_results(self, orders: Iterable[int]) -> list[rows.TimedGame]:
        """Returns these games in schedule order, retired or not."""
        query = f"""SELECT retired, move_times, {rows.SUMMARY_COLUMNS} FROM games
            WHERE id IN (SELECT value FROM json_each(?)) {_IN_ORDER}"""
        return list(map(rows.timed_from, self._db.execute(query, [rows.to_json(list(orders))])))

    def rotations_stored(self) -> dict[Table, dict[int, int]]:
        """Returns how many games each table has of each deal number."""
        query = """SELECT table_key, number, count(*) FROM games WHERE NOT retired
            GROUP BY number, table_key"""
        tables: defaultdict[str, dict[int, int]] = defaultdict(dict)
        for key, number, games in self._db.execute(query):
            tables[key][number] = games
        return {rows.table_from(key): it for key, it in tables.items()}

    def games(
        self, *, only_with_faults: bool = False, before: int | None = None
    ) -> Iterator[GameRecord]:
        """`before` goes by the order of storing."""
        condition = "forfeited != '[]'" if only_with_faults else "TRUE"
        condition += "" if before is None else f" AND id < {before:d}"
        return map(rows.noted_record_from, self._counting(rows.NOTED_COLUMNS, condition))

    def tables_since(self, order: int) -> Iterator[tuple[int, Table]]:
        """Yields the order and table of each later game, retired or not, without an absent bot."""
        query = "SELECT id, table_key FROM games WHERE id > ? AND absent = '[]' ORDER BY id"
        return ((it, rows.table_from(key)) for it, key in self._db.execute(query, [order]))

    def first_open_game(self, bot: str) -> int | None:
        """Returns the order of the bot's first game whose deal still has a rotation to come."""
        query = """SELECT min(id), table_key FROM games WHERE NOT retired AND instr(table_key, ?)
            GROUP BY number, table_key HAVING count(*) < ? ORDER BY 1"""
        banned, seatless = self.banned, self.seatless
        for order, key in (
            () if self.state.closed else self._db.execute(query, [bot, self.definition.rotations])
        ):
            table = rows.table_from(key)
            if bot in table and is_playable(table, banned, seatless):
                return int(order)
        return None

    def last_forfeits(self, bots: Iterable[str]) -> list[GameRecord]:
        """Returns the last game that each of these bots forfeited, in schedule order."""
        wanted, orders = set(bots), []
        query = """SELECT id, bots, forfeited FROM games
            WHERE NOT retired AND number < ? AND forfeited != '[]'
            ORDER BY number DESC, table_key DESC, rotation DESC"""
        for order, *row in self._db.execute(query, [self.counted_deals]) if wanted else ():
            if found := wanted & rows.forfeiters_from(*row):
                orders.append(order)
                wanted -= found
                if not wanted:
                    break
        return [self.game(order) for order in reversed(orders)]

    def failed_starts(self) -> list[tuple[int, Slot, set[str]]]:
        """Returns the order and slot of each game for which bots did not start, and those bots."""
        query = f"SELECT {rows.COLUMNS} FROM games WHERE NOT retired AND forfeited != '[]'"
        found = []
        for row in self._db.execute(query):
            game = rows.record_from(row)
            faults = (it for it in game.outcome.faults if it.failure.kind is FaultKind.START)
            if bots := {game.bots[it.seat] for it in faults}:
                found.append((row[0], game.slot, bots))
        return found

    def move_times(self) -> dict[str, dict[float, int]]:
        """Returns, for each bot, how many of its moves took each time, in seconds."""
        codes: defaultdict[str, Counter[int]] = defaultdict(Counter)
        for row in self._counting("bots, move_times"):
            for bot, moves in rows.time_codes_from(*row):
                codes[bot].update(moves)
        return {
            bot: {rows.TIME_SCALE[code]: count for code, count in codes[bot].items()}
            for bot in self.bots
        }

    def raw_games(self) -> Iterator[tuple[tuple[Any, ...], bytes, bool]]:
        """Yields every row in schedule order, with its seal and whether it is retired."""
        query = f"SELECT {rows.COLUMNS}, seal, retired FROM games {_IN_ORDER}, id"
        return ((row[:-2], row[-2], bool(row[-1])) for row in self._db.execute(query))

    def missing(self, table: Table, rotation: int, numbers: range) -> list[int]:
        """Returns those of the deal numbers that have no game, and are not left out."""
        query = f"""SELECT number FROM games WHERE NOT retired AND table_key = ? AND rotation = ?
            AND number IN ({",".join(map(str, numbers))})"""
        played = {it for (it,) in self._db.execute(query, [rows.table_key(table), rotation])}
        settled = played | self.left_out_among(table, numbers).keys()
        return [number for number in numbers if number not in settled]

    def left_out(self) -> list[LeftOut]:
        """Returns the deals in which the rules broke, in order. Their games are retired."""
        return self._left_out("TRUE")

    def left_out_among(self, table: Table, numbers: Iterable[int]) -> dict[int, LeftOut]:
        """Returns those of these deals of one table, by number."""
        condition = f"table_key = ? AND number IN ({','.join(map(str, numbers))})"
        return {it.number: it for it in self._left_out(condition, rows.table_key(table))}

    def games_left_out_of(self, schedule: Schedule, numbers: range) -> int:
        """Counts the games of these deals, at the schedule's tables, that will never be stored."""
        found = self._left_out(f"number BETWEEN {numbers.start:d} AND {numbers.stop - 1:d}")
        tables = set(schedule.tables()) if found else set()
        return schedule.rotations * sum(it.table in tables for it in found)

    def games_left_out(self) -> Counter[str]:
        """Counts each bot's games that are left out, at tables whose bots are all still in."""
        banned, rotations = self.banned, self.definition.rotations
        tables = (it.table for it in self.left_out() if banned.isdisjoint(it.table))
        return Counter(bot for table in tables for bot in table * rotations)

    def _left_out(self, condition: str, *values: str) -> list[LeftOut]:
        query = f"""SELECT number, table_key, rotation, reason FROM voids
            WHERE {condition} AND {_IS_LEFT_OUT} {_IN_ORDER}"""
        found = []
        for number, key, rotation, reason in self._db.execute(query, values):
            slot = Slot(number, rows.table_from(key), rotation)
            breakage = Breakage.from_reason(reason)
            if breakage.versions == self.version_sum(slot.table):
                found.append(LeftOut(slot, breakage, self._bot_in(slot, breakage.seat)))
        return found

    def _bot_in(self, slot: Slot, seat: int | None) -> str | None:
        """The seats follow from the names, so they cannot be told once a name is erased."""
        if seat is None or any(self.bots[it].erased_at is not None for it in slot.table):
            return None
        return self.dealer(slot.table).seats(slot)[seat]

    def version_sum(self, table: Table) -> int:
        return sum(self.bots[name].version for name in table)

    def was_set_aside(self, slot: Slot) -> bool:
        """Whether a game in this slot may be retired, though none of its bots was replaced."""
        query = f"""SELECT 1 FROM voids WHERE number = ? AND table_key = ?
            AND (rotation = ? AND reason = '{SET_ASIDE}' OR {_IS_LEFT_OUT})"""
        return self._db.execute(query, rows.slot_key(slot)).fetchone() is not None

    def orders_of_deal(self, table: Table, number: int) -> list[int]:
        query = "SELECT id FROM games WHERE NOT retired AND number = ? AND table_key = ?"
        return [it for (it,) in self._db.execute(query, [number, rows.table_key(table)])]

    def voids(self, table: Table, rotation: int) -> dict[int, int]:
        """Returns, by deal number, how often the game was void."""
        query = "SELECT number, count(*) FROM voids WHERE table_key = ? AND rotation = ? GROUP BY 1"
        return dict(self._db.execute(query, [rows.table_key(table), rotation]))

    def output(self, bot: str) -> list[Printed]:
        query = "SELECT games, chunk FROM output WHERE bot = ? AND version = ? ORDER BY rowid"
        return list(map(Printed._make, self._db.execute(query, [bot, self.bots[bot].version])))

    def own_clocks(self, names: Iterable[str]) -> dict[str, Clock]:
        """Returns the clocks of those of these bots that have one of their own."""
        given = {name: self.bots[name].fingerprint.entry.get("clock") for name in names}
        return {name: replace(self.definition.clock, **it) for name, it in given.items() if it}

    def find_bot(self, typed: str) -> StoredBot:
        for name, bot in self.bots.items():
            if same_name(name, typed):
                return bot
        raise InputError(f"{self.folder}: has no bot '{typed}'; {suggestion(typed, self.bots)}")

    def game_keys(self) -> Iterator[tuple[int, bytes, int]]:
        """Yields the order, deal and rotation of each game, in the order of the export."""
        return self._counting("id, deal, rotation")

    def game(self, order: int) -> GameRecord:
        query = f"SELECT {rows.NOTED_COLUMNS} FROM games WHERE id = ?"
        return rows.noted_record_from(self._db.execute(query, [order]).fetchone())


@contextmanager
def read_run(folder: Path, *, inspect: bool = True) -> Iterator[Run]:
    with open_store(folder, write=False, inspect=inspect) as db:
        yield Run(folder, db)

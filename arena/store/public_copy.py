"""A copy of a closed run that anyone may have: all that verifying needs, and nothing else.

It is a new file into which only what is named here is written. So a later addition to the store
stays private, and no free page holds a remnant.
"""

import secrets
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from random import SystemRandom
from typing import Any

import msgspec

from arena.model.keys import chance_seed, seed_key
from arena.model.names import STORE_NAME, folded
from arena.model.results import Failure, Fault, Slot, Table
from arena.store import rows
from arena.store.copies import new_folder
from arena.store.reader import CHANGE_KEY, Run
from arena.store.records import UNREPORTED, Ban, Fingerprint, StoredBot
from arena.store.run_file import create_store, open_store
from arena.store.voids import LEFT_OUT, SET_ASIDE, Breakage

PRIVATE = "the details are not in a public copy"

_PUBLIC_VALUES = ("horizon", "closed", "budget")
_PUBLIC_ENTRY = ("builtin", "role", "clock")
_ORGANISERS_OWN = {"builtin", "command", "address"}
_BANNED_FOR = {"build": "could not be read or built", "faults": "was put out for its faults"}
_NAMES = rows.COLUMNS.split(", ")


def write_public_copy(
    folder: Path, out: Path, aliases: dict[str, str] | None = None
) -> dict[str, str]:
    """Returns the name in the copy of each student's bot. Runs of one field share their aliases."""
    with open_store(folder, write=False) as source, new_folder(out) as draft:
        run = Run(folder, source)
        copier = _Copier(run, source, aliases_for([run]) if aliases is None else aliases)
        create_store(draft, copier.fill, in_use=False)
        (draft / STORE_NAME).chmod(0o644)
    return copier.aliases


def aliases_for(runs: Iterable[Run]) -> dict[str, str]:
    """In a class, a bot is called by its student's id, or by the name of their group."""
    bots = {name: bot for run in runs if run.course.system for name, bot in run.bots.items()}
    students = [
        it.name
        for it in bots.values()
        if not it.baseline and _ORGANISERS_OWN.isdisjoint(it.fingerprint.entry)
    ]
    taken = set(map(folded, bots))
    names = (name for it in count(1) if (name := f"student {it}") not in taken)
    free = [next(names) for _ in students]
    SystemRandom().shuffle(free)
    return dict(zip(students, free, strict=True))


class _Copier:
    def __init__(self, run: Run, source: sqlite3.Connection, aliases: dict[str, str]) -> None:
        self.aliases = aliases
        self._run, self._source = run, source
        self._key = seed_key(run.definition.seed)
        self._dealer = dealer = run.dealer()
        self._new_dealer = replace(
            dealer,
            versions={self._name(it): version for it, version in dealer.versions.items()},
            deal_sets={self._name(it): number for it, number in dealer.deal_sets.items()},
        )

    def _name(self, name: str) -> str:
        return self.aliases.get(name, name)

    def _table(self, table: Table) -> Table:
        return tuple(sorted(map(self._name, table)))

    def fill(self, db: sqlite3.Connection) -> None:
        self._copy_values(db)
        bots = sorted(map(self._bot, self._run.bots.values()), key=lambda it: it.name)
        db.executemany(
            "INSERT INTO bots VALUES (?, ?)", [(it.name, rows.to_json(it)) for it in bots]
        )
        self._copy_games(db)
        self._copy_voids(db)
        columns = "began, sandbox, seconds, starts, lag, crowded"
        sittings = self._source.execute(f"SELECT {columns} FROM sittings")
        db.executemany(f"INSERT INTO sittings ({columns}) VALUES (?, ?, ?, ?, ?, ?)", sittings)

    def _copy_values(self, db: sqlite3.Connection) -> None:
        provisional = self._run.state.provisional
        values = {
            "definition": rows.to_json(self._run.definition.renamed(self._name)),
            "newcomers": rows.to_json({self._name(it): at for it, at in provisional.items()}),
        }
        changes = [replace(it, bot=it.bot and self._name(it.bot)) for it in self._run.changes()]
        if self.aliases:  # Those of one command were made in the order of the students' ids.
            changes.sort(key=lambda it: (it.when, it.bot or ""))
        values |= {CHANGE_KEY.format(at): rows.to_json(it) for at, it in enumerate(changes)}
        # The stored table is full of the bots' names.
        public = _PUBLIC_VALUES if self.aliases else (*_PUBLIC_VALUES, "tally")
        stored = self._source.execute("SELECT key, value FROM run")
        values |= {key: value for key, value in stored if key in public}
        db.executemany("INSERT INTO run VALUES (?, ?)", values.items())

    def _bot(self, bot: StoredBot) -> StoredBot:
        is_student = bot.name in self.aliases
        entry = {key: it for key, it in bot.fingerprint.entry.items() if key in _PUBLIC_ENTRY}
        # Only shared deals do not follow from the student's name.
        is_underived = is_student and not self._run.definition.shared_deals
        return StoredBot(
            self._name(bot.name),
            Fingerprint(entry, digest=None if is_student else bot.fingerprint.digest),
            author="" if self._run.course.submissions else bot.author,
            version=bot.version,
            remote=bot.remote,
            baseline=bot.baseline,
            unbatched=bot.unbatched,
            ban=bot.ban and _public_ban(bot.ban, is_student),
            erased_at=self._run.last_order if is_underived else bot.erased_at,
            has_left=bot.has_left,
            deal_set=bot.deal_set,
            usage=bot.usage,
        )

    def _copy_games(self, db: sqlite3.Connection) -> None:
        orders = [it for (it,) in self._source.execute("SELECT id FROM games ORDER BY id")]
        taken = orders.copy()
        if self.aliases:  # The games were stored in the order of the students' ids.
            SystemRandom().shuffle(taken)
        read = f"SELECT {rows.COLUMNS}, seal, retired FROM games WHERE id = ?"
        places = ", ".join("?" * (len(_NAMES) + 2))
        write = f"INSERT INTO games ({rows.COLUMNS}, seal, retired) VALUES ({places})"
        for order, old_order in zip(orders, taken, strict=True):
            *old, seal, retired = self._source.execute(read, [old_order]).fetchone()
            new = self._game(order, old)
            if seal == rows.seal_of(self._key, old):  # An altered row must not get a good seal.
                seal = rows.seal_of(self._key, new)
            db.execute(write, [*new, seal, retired])
        # This count shows a game that was deleted.
        db.execute("DELETE FROM sqlite_sequence")
        db.execute("INSERT INTO sqlite_sequence VALUES ('games', ?)", [self._run.last_order])

    def _game(self, order: int, row: Sequence[Any]) -> list[Any]:
        game, slot = dict(zip(_NAMES, row, strict=True)), rows.slot_from(row)
        faults = msgspec.json.decode(game["faults"], type=list[Fault])
        game["faults"] = rows.to_json(list(map(_public_fault, faults)))
        game["id"] = order
        if not self.aliases.keys().isdisjoint(slot.table):
            bots = msgspec.json.decode(game["bots"], type=Table)
            game["bots"] = rows.to_json(list(map(self._name, bots)))
            game["table_key"] = rows.table_key(self._table(slot.table))
            if self._run.definition.shared_deals:
                game["deal"] = self._shared_deal(slot, game["deal"])
        return list(game.values())

    def _shared_deal(self, slot: Slot, deal: bytes) -> bytes:
        """Keeps the deal's luck, and replaces the part that a student's name gave."""
        if deal == self._dealer.deal(slot):
            return self._new_dealer.deal(slot._replace(table=self._table(slot.table)))
        luck = chance_seed(deal)
        return luck + secrets.token_bytes(len(deal) - len(luck))

    def _copy_voids(self, db: sqlite3.Connection) -> None:
        stored = self._source.execute("SELECT number, table_key, rotation, reason FROM voids")
        voids = [
            (number, rows.table_key(self._table(rows.table_from(key))), rotation, _public_void(why))
            for number, key, rotation, why in stored
        ]
        db.executemany("INSERT INTO voids VALUES (?, ?, ?, ?)", sorted(voids))


def _public_fault(fault: Fault) -> Fault:
    """A reason may quote the bot, as its output does."""
    return replace(fault, failure=Failure(fault.failure.kind, PRIVATE, timing=fault.failure.timing))


def _public_ban(ban: Ban, is_student: bool) -> Ban:
    """The organiser's reason is shown with the ranking, but it may name a student."""
    if ban.by == "organiser":
        return Ban(ban.by, PRIVATE if is_student else ban.reason)
    return ban if ban.is_by_hand else Ban(ban.by, _BANNED_FOR[ban.by])


def _public_void(reason: str) -> str:
    if reason.startswith(LEFT_OUT):
        return replace(Breakage.from_reason(reason), cause=PRIVATE).as_reason()
    return reason if reason in (UNREPORTED, SET_ASIDE) else PRIVATE

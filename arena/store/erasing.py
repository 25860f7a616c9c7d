"""Rewriting a run's rows, so that they keep nothing of a bot but its moves and results."""

import sqlite3
from dataclasses import replace
from typing import Any

import msgspec

from arena.model.results import Failure, Fault, Table
from arena.store import rows

ERASED = "erased on request"
_NAMES = rows.COLUMNS.split(", ")


def erase_rows(db: sqlite3.Connection, key: bytes, name: str, alias: str) -> None:
    query = f"SELECT {rows.COLUMNS}, seal FROM games WHERE instr(table_key, ?)"
    for *row, seal in db.execute(query, [name]).fetchall():
        if name in rows.table_from(row[_NAMES.index("table_key")]):
            _erase_game(db, key, row, seal, name, alias)
    query = "SELECT DISTINCT table_key FROM voids WHERE instr(table_key, ?)"
    for (old,) in db.execute(query, [name]).fetchall():
        new = _table_key(old, name, alias)
        db.execute("UPDATE voids SET table_key = ? WHERE table_key = ?", [new, old])
    db.execute("DELETE FROM output WHERE bot = ?", [name])
    db.execute("DELETE FROM bots WHERE name = ?", [name])


def renamed(names: Table, name: str, alias: str) -> Table:
    return tuple(alias if it == name else it for it in names)


def _table_key(key: str, name: str, alias: str) -> str:
    return rows.table_key(tuple(sorted(renamed(rows.table_from(key), name, alias))))


def _erase_game(
    db: sqlite3.Connection, key: bytes, row: list[Any], seal: bytes, name: str, alias: str
) -> None:
    game = dict(zip(_NAMES, row, strict=True))
    bots = msgspec.json.decode(game["bots"], type=Table)
    faults = [
        replace(it, failure=Failure(it.failure.kind, ERASED)) if bots[it.seat] == name else it
        for it in msgspec.json.decode(game["faults"], type=list[Fault])
    ]
    game["table_key"] = _table_key(game["table_key"], name, alias)
    game["bots"], game["faults"] = rows.to_json(renamed(bots, name, alias)), rows.to_json(faults)
    # A row that had been altered before must not get a good seal.
    game["seal"] = rows.seal_of(key, [*game.values()]) if seal == rows.seal_of(key, row) else seal
    query = """UPDATE games SET table_key = :table_key, bots = :bots, faults = :faults, seal = :seal
        WHERE id = :id"""
    db.execute(query, game)
    for (packed,) in db.execute("SELECT notes FROM notes WHERE game = :id", game).fetchall():
        notes = [{} if bots[at] == name else it for at, it in enumerate(rows.notes_from(packed))]
        query = "UPDATE notes SET notes = ? WHERE game = ?"
        db.execute(query, [msgspec.msgpack.encode(notes), game["id"]])

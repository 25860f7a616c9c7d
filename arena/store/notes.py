"""Keeping each bot's notes within `notes_mb`, alike in whatever order the games end."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import inf
from typing import NamedTuple

import msgspec

from arena.store import rows

NOTES_DROPPED = "(its notes have passed notes_mb)"

_Place = tuple[float, str, int]
"""A game's deal number, table and rotation, which sort in schedule order."""
_END: _Place = (inf, "", 0)


class NotedGame(NamedTuple):
    order: int
    place: _Place
    bots: Sequence[str]
    notes: Sequence[Mapping[int, str]]
    """These two go by seat."""

    def _notes_of(self, bot: str) -> list[Mapping[int, str]]:
        return [it for name, it in zip(self.bots, self.notes, strict=True) if name == bot and it]

    def has_dropped(self, bot: str) -> bool:
        return any([*notes.values()] == [NOTES_DROPPED] for notes in self._notes_of(bot))

    def size(self, bot: str) -> int:
        kept = [] if self.has_dropped(bot) else self._notes_of(bot)
        return sum(len(msgspec.msgpack.encode(notes)) for notes in kept)

    def without(self, bot: str) -> "NotedGame":
        seats = zip(self.bots, self.notes, strict=True)
        notes = [{min(it): NOTES_DROPPED} if name == bot and it else it for name, it in seats]
        return self._replace(notes=notes)


class NoteKeeper:
    """Keeps the notes of each bot's first games in schedule order, for as many games as fit."""

    def __init__(self, db: sqlite3.Connection, limit_mb: int) -> None:
        self._db = db
        self._limit = limit_mb * 2**20
        self._sizes: Counter[str] = Counter()
        self._first_dropped: dict[str, _Place] = {}
        for game in self._latest_first("TRUE"):
            for bot in set(game.bots):
                self._sizes[bot] += game.size(bot)
                if game.has_dropped(bot):
                    self._first_dropped[bot] = game.place
        for bot, size in self._sizes.items():
            if size <= self._limit - 2**20:  # The limit has been raised.
                self._first_dropped.pop(bot, None)

    def add(self, game: NotedGame) -> None:
        """The game itself must be stored already."""
        for bot in set(game.bots):
            if game.place > self._first_dropped.get(bot, _END):
                game = game.without(bot)
            self._sizes[bot] += game.size(bot)
        self._put(game)
        for bot in set(game.bots):
            while self._sizes[bot] > self._limit:
                self._drop_last(bot)

    def remove(self, order: int) -> None:
        """Deletes the notes of a game that is about to be retired."""
        for game in list(self._latest_first("id = ?", order)):
            for bot in set(game.bots):
                self._sizes[bot] -= game.size(bot)
                if self._first_dropped.get(bot) == game.place:
                    del self._first_dropped[bot]
        self._db.execute("DELETE FROM notes WHERE game = ?", [order])

    def _drop_last(self, bot: str) -> None:
        earlier = "(number, table_key, rotation) < (?, ?, ?) AND instr(table_key, ?)"
        games = self._latest_first(earlier, *self._first_dropped.get(bot, _END), bot)
        last = next(game for game in games if game.size(bot))
        self._sizes[bot] -= last.size(bot)
        self._first_dropped[bot] = last.place
        self._put(last.without(bot))

    def _latest_first(self, condition: str, *values: object) -> Iterator[NotedGame]:
        query = f"""SELECT id, number, table_key, rotation, bots, notes
            FROM games JOIN notes ON game = id WHERE NOT retired AND {condition}
            ORDER BY number DESC, table_key DESC, rotation DESC"""
        for order, *place, bots, packed in self._db.execute(query, values):
            yield NotedGame(order, tuple(place), json.loads(bots), rows.notes_from(packed))

    def _put(self, game: NotedGame) -> None:
        packed = msgspec.msgpack.encode(game.notes)
        self._db.execute("REPLACE INTO notes VALUES (?, ?)", [game.order, packed])

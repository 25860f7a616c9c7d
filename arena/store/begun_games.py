"""The moves of the games that have begun and are not stored yet. Each is a value of the run."""

import sqlite3
from collections.abc import Mapping, Sequence

import msgspec

from arena.model.results import Move
from arena.store import rows


class BegunGames:
    """A game goes by a key that changes with all that its moves depend on."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.moves: dict[str, list[Move]] = {}
        for key, value in db.execute("SELECT * FROM run WHERE key GLOB 'move *' ORDER BY key"):
            self.moves.setdefault(key.split()[1], []).append(msgspec.json.decode(value, type=Move))

    def add(self, new: Mapping[str, Sequence[Move]]) -> None:
        for game, moves in new.items():
            known = self.moves.setdefault(game, [])
            numbered = enumerate(moves, len(known))
            values = [(f"move {game} {at:09d}", rows.to_json(it)) for at, it in numbered]
            self._db.executemany("INSERT INTO run VALUES (?, ?)", values)
            known += moves

    def forget(self, game: str) -> None:
        if self.moves.pop(game, None):
            self._db.execute("DELETE FROM run WHERE key GLOB ?", [f"move {game} *"])

    def forget_all(self) -> None:
        for game in list(self.moves):
            self.forget(game)

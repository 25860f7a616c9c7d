"""The queue of practice requests, and their finished games."""

import gzip
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from arena.contest.db import ContestDb
from arena.contest.deadline import deadline_in
from arena.contest.people.bans import check_not_banned
from arena.contest.refusals import ClosedError, TooOftenError, UnusableError
from arena.contest.status import status_in
from arena.model.text import counted

MOST_GAMES = 20
"""One request holds at most so many games, or else one deal."""
KEPT_REQUESTS = 5
_DAY = 86_400


class PracticeGame(NamedTuple):
    place: int
    score: float
    forfeited: bool
    page: str


@dataclass(frozen=True)
class Practice:
    id: int
    entrant: str
    rival: str
    games: int
    asked: float
    state: Literal["queued", "playing", "done", "failed"]
    version: int | None
    remark: str


def most_deals(players: int) -> int:
    return max(1, MOST_GAMES // players)


def _select(db: sqlite3.Connection, rest: str, *values: object) -> list[Practice]:
    return [Practice(*row) for row in db.execute(f"SELECT * FROM practice WHERE {rest}", values)]


def _recent(db: sqlite3.Connection, entrant: str) -> list[Practice]:
    """Returns the requests that count against the limit, the newest first."""
    rest = "entrant = ? AND asked > ? AND state != 'failed' ORDER BY id DESC"
    return _select(db, rest, entrant, time.time() - _DAY)


class PracticeQueue:
    def __init__(self, contest_db: ContestDb) -> None:
        self._db = contest_db

    def games_left(self, entrant: str, daily_limit: int) -> int:
        with self._db.reading() as db:
            return max(0, daily_limit - sum(it.games for it in _recent(db, entrant)))

    def ask(self, entrant: str, rival: str, games: int, daily_limit: int) -> None:
        now = time.time()
        with self._db.changing() as db:
            check_not_banned(db, entrant)
            if deadline_in(db).passed or not daily_limit:
                raise ClosedError("the contest has no practice games" + " now" * bool(daily_limit))
            if _select(db, "entrant = ? AND state IN ('queued', 'playing')", entrant):
                raise ClosedError("your last practice games are not over yet")
            limit = f"{counted(daily_limit, 'practice game')} in 24 hours"
            if games > daily_limit:
                raise UnusableError(f"the limit is {limit}")
            recent = _recent(db, entrant)
            left, used = max(0, daily_limit - sum(it.games for it in recent)), games
            for earlier in recent:
                if (used := used + earlier.games) > daily_limit:
                    rest = f"{limit}, and you have {left or 'none'} left"
                    retry = "ask for fewer, or try again" if left else "try again"
                    raise TooOftenError(rest, earlier.asked + _DAY - now, retry)
            query = "INSERT INTO practice (entrant, rival, games, asked) VALUES (?, ?, ?, ?)"
            db.execute(query, [entrant, rival, games, now])

    def take_next(self) -> Practice | None:
        """One request plays at a time, so any that seems to be playing was cut off."""
        with self._db.reading() as db:
            waiting = _select(db, "state IN ('queued', 'playing') ORDER BY id LIMIT 1")
            if not waiting or status_in(db).paused:
                return None
        with self._db.changing() as db:
            db.execute("UPDATE practice SET state = 'playing' WHERE id = ?", [waiting[0].id])
        return waiting[0]

    def finish(
        self, practice: Practice, version: int, games: Sequence[PracticeGame], remark: str
    ) -> None:
        rows = [(practice.id, *it[:3], gzip.compress(it.page.encode())) for it in games]
        with self._db.changing() as db:
            query = "UPDATE practice SET state = 'done', version = ?, remark = ? WHERE id = ?"
            if db.execute(query, [version, remark, practice.id]).rowcount:  # It may be erased.
                db.executemany("INSERT INTO practice_games VALUES (NULL, ?, ?, ?, ?, ?)", rows)
            query = """DELETE FROM practice_games WHERE practice IN (SELECT id FROM practice
                WHERE entrant = ? ORDER BY id DESC LIMIT -1 OFFSET ?)"""
            db.execute(query, [practice.entrant, KEPT_REQUESTS])

    def fail(self, practice: Practice, remark: str) -> None:
        """Such a request does not count against the entrant's limit."""
        with self._db.changing() as db:
            query = "UPDATE practice SET state = 'failed', remark = ? WHERE id = ?"
            db.execute(query, [remark, practice.id])

    def latest(self, entrant: str) -> list[tuple[Practice, list[sqlite3.Row]]]:
        """Returns the requests that are kept, the newest first, each with its games."""
        query = "SELECT id, place, score, forfeited FROM practice_games WHERE practice = ?"
        with self._db.reading() as db:
            db.row_factory = sqlite3.Row
            kept = _select(db, "entrant = ? ORDER BY id DESC LIMIT ?", entrant, KEPT_REQUESTS)
            return [(it, db.execute(query, [it.id]).fetchall()) for it in kept]

    def replay(self, game: int) -> tuple[str, bytes] | None:
        """Returns the entrant whose game it is, and its page."""
        query = """SELECT entrant, page FROM practice_games AS game
            JOIN practice ON practice.id = practice WHERE game.id = ?"""
        with self._db.reading() as db:
            row = db.execute(query, [game]).fetchone()
        return row and (row[0], gzip.decompress(row[1]))

"""The queue of the organiser's commands, which is also the record of who did what.

A command changes the contest's own file in the transaction that queues it. Its part in the runs is
carried out afterwards, and again after a crash, until it is marked as done.
"""

import sqlite3
import time
from dataclasses import dataclass, replace
from typing import Literal

from arena.contest.db import ContestDb

Action = Literal[
    "disqualify",
    "withdraw",
    "undo",
    "reword",
    "deadline",
    "pause",
    "resume",
    "erase",
    "season",
    "invite",
]


@dataclass(frozen=True)
class Command:
    id: int
    given: float
    author: str
    action: Action
    target: str
    detail: str
    done: bool


def enqueue(
    db: sqlite3.Connection,
    author: str,
    action: Action,
    target: str = "",
    detail: str = "",
    *,
    done: bool,
) -> None:
    row = [time.time(), author, action, target, detail, done]
    db.execute("INSERT INTO commands VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)


def commands_of(contest_db: ContestDb) -> list[Command]:
    """Returns all the commands, the earliest first."""
    with contest_db.reading() as db:
        rows = db.execute("SELECT * FROM commands ORDER BY id")
        return [replace(it := Command(*row), done=bool(it.done)) for row in rows]


def count_done(contest_db: ContestDb) -> int:
    with contest_db.reading() as db:
        return int(db.execute("SELECT count(*) FROM commands WHERE done").fetchone()[0])

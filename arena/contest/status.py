"""What the organiser's commands have made of a contest as a whole."""

import sqlite3
from dataclasses import dataclass

from arena.contest.db import ContestDb


@dataclass(frozen=True)
class Status:
    season: int
    paused: bool
    has_commands: bool
    """Whether any command has yet to be carried out in the runs."""


def status_in(db: sqlite3.Connection) -> Status:
    query = "SELECT season, paused, EXISTS (SELECT 1 FROM commands WHERE NOT done) FROM contest"
    season, paused, has_commands = db.execute(query).fetchone()
    return Status(season, bool(paused), bool(has_commands))


def read_status(contest_db: ContestDb) -> Status:
    with contest_db.reading() as db:
        return status_in(db)

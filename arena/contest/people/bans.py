"""The organiser's bans. They belong to the contest, and so outlast versions and seasons."""

import sqlite3

from arena.contest.db import ContestDb
from arena.contest.refusals import ForbiddenError
from arena.store.records import WITHDRAWN, Ban
from arena.store.writer import RunWriter


def ban_for(reason: str) -> Ban:
    """A disqualification always has a reason, and a withdrawal has none."""
    return Ban("organiser", reason) if reason else WITHDRAWN


def read_bans(contest_db: ContestDb) -> dict[str, str]:
    """Returns the reason for each name."""
    with contest_db.reading() as db:
        return dict(db.execute("SELECT name, reason FROM bans"))


def check_not_banned(db: sqlite3.Connection, entrant: str) -> None:
    for (reason,) in db.execute("SELECT reason FROM bans WHERE name = ?", [entrant]):
        done = f"disqualified you: {reason}" if reason else "withdrawn your bot"
        raise ForbiddenError(f"the organiser has {done}")


def apply_bans(contest_db: ContestDb, run: RunWriter) -> None:
    for name, reason in read_bans(contest_db).items():
        if name in run.bots and run.bots[name].ban != (ban := ban_for(reason)):
            run.ban(name, ban)

"""The organiser's bans. They belong to the contest, and so outlast versions and seasons."""

import sqlite3

from arena.contest.db import ContestDb
from arena.contest.refusals import ForbiddenError
from arena.contest.status import status_in
from arena.store.reader import read_run
from arena.store.records import Ban
from arena.store.writer import RunWriter


def read_bans(contest_db: ContestDb) -> dict[str, str]:
    """Returns the reason for each name."""
    with contest_db.reading() as db:
        return dict(db.execute("SELECT name, reason FROM bans"))


def check_not_banned(db: sqlite3.Connection, entrant: str) -> None:
    for (reason,) in db.execute("SELECT reason FROM bans WHERE name = ?", [entrant]):
        raise ForbiddenError(f"the organiser has disqualified you: {reason}")


def apply_bans(contest_db: ContestDb, run: RunWriter) -> None:
    for name, reason in read_bans(contest_db).items():
        if name in run.bots and run.bots[name].ban != (ban := Ban("organiser", reason)):
            run.ban(name, ban)


def take_over_bans(contest_db: ContestDb) -> None:
    """A contest of format 1 has its bans in the ladder's run alone."""
    with contest_db.changing() as db:
        if status_in(db).has_commands or contest_db.folder not in contest_db.runs():
            return
        with read_run(contest_db.folder, inspect=False) as run:
            for bot in run.bots.values():
                if bot.ban and bot.ban.by == "organiser" and bot.erased_at is None:
                    db.execute(
                        "INSERT OR IGNORE INTO bans VALUES (?, ?)", [bot.name, bot.ban.reason]
                    )

"""Taking a person out of the contest's own file."""

import re
import sqlite3
from collections.abc import Iterable

from arena.contest.db import ContestDb
from arena.contest.organising.queue import commands_of
from arena.contest.people.bans import read_bans
from arena.contest.people.users import User, remove_member
from arena.store.reader import read_run

_OWN = "SELECT id FROM submissions WHERE entrant = :name"
_PRACTICE = "SELECT id FROM practice WHERE :name IN (entrant, rival)"
_PEOPLE = "SELECT name FROM people WHERE :name IN (name, team)"


def erase_entrant(db: sqlite3.Connection, name: str) -> None:
    """A rival's practice games against the entrant go too, as their pages hold the name."""
    for table, condition in (
        ("sources", f"id IN ({_OWN})"),
        ("results", f"submission IN ({_OWN})"),
        ("submissions", "entrant = :name"),
        ("practice_games", f"practice IN ({_PRACTICE})"),
        ("practice", f"id IN ({_PRACTICE})"),
        ("sessions", f"name IN ({_PEOPLE})"),
        ("people", f"name IN ({_PEOPLE})"),
        ("bans", "name = :name"),
    ):
        db.execute(f"DELETE FROM {table} WHERE {condition}", {"name": name})


def erase_member(db: sqlite3.Connection, member: User) -> None:
    remove_member(db, member)
    query = "UPDATE submissions SET sender = NULL WHERE entrant = ? AND sender = ?"
    db.execute(query, [member.team, member.name])


def rename_in_the_record(db: sqlite3.Connection, name: str, alias: str) -> None:
    """The reasons of the entrant's bans go too."""
    query = """UPDATE commands SET target = ?, detail = CASE action WHEN 'erase' THEN detail
        ELSE '' END WHERE target = ?"""
    db.execute(query, [alias, name])


def reasons_naming(contest_db: ContestDb, user: User, names: Iterable[str]) -> dict[str, str]:
    """Returns the reasons for others' bans that hold any of the names, each with those left out."""
    bans = [(it.target, it.detail) for it in commands_of(contest_db) if it.action == "disqualify"]
    bans += read_bans(contest_db).items()
    for folder in contest_db.runs_of_all_seasons():
        with read_run(folder, inspect=False) as run:
            found = ((bot.name, bot.ban) for bot in run.bots.values() if bot.erased_at is None)
            bans += [(bot, ban.reason) for bot, ban in found if ban and ban.by == "organiser"]
    pattern = pattern_of(names)
    reasons = (reason for bot, reason in bans if bot != user.key and pattern.search(reason))
    return {reason: pattern.sub("[erased]", reason) for reason in reasons}


def pattern_of(names: Iterable[str]) -> re.Pattern[str]:
    """It finds each name as a word of its own, in any letter case."""
    longest_first = sorted(names, key=len, reverse=True)
    spellings = (r"\s+".join(map(re.escape, name.split())) for name in longest_first)
    return re.compile(rf"(?<![a-z0-9])(?:{'|'.join(spellings)})(?![a-z0-9])", re.IGNORECASE)


def reword(db: sqlite3.Connection, old: str, new: str) -> None:
    db.execute("UPDATE bans SET reason = ? WHERE reason = ?", [new, old])
    query = "UPDATE commands SET detail = ? WHERE action IN ('disqualify', 'reword') AND detail = ?"
    db.execute(query, [new, old])

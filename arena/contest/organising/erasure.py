"""Taking a person out of the contest's own file."""

import sqlite3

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


def erase_member(db: sqlite3.Connection, name: str) -> None:
    db.execute("DELETE FROM sessions WHERE name = ?", [name])
    db.execute("DELETE FROM people WHERE name = ?", [name])
    db.execute("UPDATE submissions SET sender = NULL WHERE sender = ?", [name])


def rename_in_the_record(db: sqlite3.Connection, name: str, alias: str) -> None:
    """The reasons of the entrant's bans go too."""
    query = """UPDATE commands SET target = ?, detail = iif(action = 'erase', detail, '')
        WHERE target = ?"""
    db.execute(query, [alias, name])

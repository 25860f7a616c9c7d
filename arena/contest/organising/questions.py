"""What an organiser is told, and must agree to, before a command that is hard to take back."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import sha256

from arena.contest.db import ContestDb
from arena.contest.deadline import read_deadline
from arena.contest.options import read_options
from arena.contest.organising.erasure import pattern_of, reasons_naming
from arena.contest.people.registration import Registration
from arena.contest.people.users import User, Users
from arena.contest.result import has_result
from arena.contest.status import read_status
from arena.model.text import counted, listed

_ANNOUNCED = "If that changes a finished final, the board says so."


@dataclass(frozen=True)
class Question:
    action: str
    """It is worded as a command, such as "Erase Ada"."""
    consequences: list[str]
    reasons: Mapping[str, str] = field(default_factory=dict)
    """The public reasons that name someone who is to be erased, each with a new wording."""
    is_harmless: bool = False
    """Whether nothing is lost and no result changes, so that a script need not be asked."""

    @property
    def digest(self) -> str:
        return sha256(ascii(self).encode()).hexdigest()[:16]


Confirm = Callable[[Question], Mapping[str, str]]
"""It raises unless the organiser agrees. It returns the question's `reasons` as they want them."""


def about_closing() -> Question:
    final = "The final begins once the last of them is checked. The deadline then cannot be moved."
    return Question("Close submissions now", ["No more submissions are taken.", final])


def about_putting_out(action: str, name: str) -> Question:
    effect = f"The final is ranked without the games of {name}, which can change its winner."
    return Question(f"{action.title()} {name}", [effect, _ANNOUNCED])


def about_undoing(name: str) -> Question:
    effect = f"The final is ranked with {name} again, which can change its winner."
    resumed = f"If {name} has missed games, the final starts again to play them."
    return Question(f"Let {name} back in", [effect, resumed, _ANNOUNCED])


def about_erasing(contest_db: ContestDb, user: User) -> Question:
    members = [it.name for it in Users(contest_db).all() if it.team == user.key]
    names = [user.name, *members]
    if user.team:
        lines = [f"The member's name and token go. {user.team} keeps its bot and its results."]
    else:
        lines = list(_of_erasing_an_entrant(contest_db, user.name, members))
    if pattern_of(names).search(read_options(contest_db).rules or ""):
        lines.append("Your rules hold the name. Take it out, and serve the new rules.")
    reasons = reasons_naming(contest_db, user, names)
    return Question(f"Erase {user.name}", [*lines, "This cannot be undone."], reasons)


def _of_erasing_an_entrant(contest_db: ContestDb, name: str, members: list[str]) -> Iterator[str]:
    yield "The name, sources and logs go from every season. The games still count, under an alias."
    if members:
        yield f"Its members are erased too: {listed(members, len(members))}."
    if contest_db.final_folder in contest_db.runs() and not has_result(contest_db):
        yield "The final is being played, and goes on without this bot and its games."
    if games := _practice_games(contest_db, "rival = ? AND entrant != rival", name):
        yield f"Other entrants lose {counted(games, 'practice game')} against it."


def about_a_new_season(contest_db: ContestDb) -> Question:
    season, deadline = read_status(contest_db).season, read_deadline(contest_db)
    losses = []
    if deadline.passed and contest_db.runs() and not has_result(contest_db):
        losses.append(f"The final of season {season} is not over, and never will be.")
    if games := _practice_games(contest_db, "TRUE"):
        losses.append(f"Entrants lose {counted(games, 'practice game')}.")
    is_open = Registration(contest_db).invitation() is not None
    lines = [
        f"Season {season} ends for good. Its games and rankings can still be browsed.",
        "Everyone's latest version starts afresh, under the tournament file as it is now.",
        *losses,
        f"Registration stays {'open' if is_open else 'closed'}.",
    ]
    return Question(f"Start season {season + 1}", lines, is_harmless=not losses)


def _practice_games(contest_db: ContestDb, condition: str, *values: str) -> int:
    query = f"""SELECT count(*) FROM practice_games
        WHERE practice IN (SELECT id FROM practice WHERE {condition})"""
    with contest_db.reading() as db:
        return int(db.execute(query, values).fetchone()[0])

"""One row for each entrant, as the organiser sees them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from arena.contest.db import ContestDb
from arena.contest.people.bans import ban_for, read_bans
from arena.contest.people.users import Users
from arena.contest.submissions.table import Submission, SubmissionTable
from arena.model.names import folded


@dataclass(frozen=True)
class EntrantRow:
    name: str
    members: list[str]
    has_token: bool
    in_play: Submission | None
    latest: Submission | None
    standing: Mapping[str, Any]
    """The row of the public ranking. It is empty for a bot that is not on the board."""
    ban: str | None
    status: str
    """The word for its ban, if it has one."""
    same_sources: list[str]


FILTERS: dict[str, Callable[[EntrantRow], object]] = {
    "everyone": lambda row: True,
    "sent nothing": lambda row: row.latest is None,
    "no bot in play": lambda row: row.in_play is None,
    "latest rejected": lambda row: row.latest and row.latest.state == "rejected",
    "being checked": lambda row: row.latest and row.latest.is_pending,
    "provisional": lambda row: row.standing.get("provisional") and not row.ban,
    "disqualified": lambda row: row.ban and row.status == "disqualified",
    "identical sources": lambda row: row.same_sources,
}


def entrant_rows(
    contest_db: ContestDb, board: Mapping[str, Mapping[str, Any]], copies: Sequence[Sequence[str]]
) -> list[EntrantRow]:
    """Returns them in the order of rank, and then of name."""
    users, bans, submissions = (
        Users(contest_db).all(),
        read_bans(contest_db),
        SubmissionTable(contest_db),
    )
    in_play = {it.entrant: it for it in submissions.in_play()}
    latest = {it.entrant: it for it in submissions.newest()}
    groups = {name: group for group in copies for name in group}
    rows = [
        EntrantRow(
            name=name,
            members=[it.name for it in users if it.team == name],
            has_token=any(it.has_token for it in users if it.entrant == name),
            in_play=in_play.get(name),
            latest=latest.get(name),
            standing=board.get(name, {}),
            ban=ban_for(bans[name]).reason if name in bans else board.get(name, {}).get("reason"),
            status=ban_for(bans[name]).status if name in bans else "disqualified",
            same_sources=[it for it in groups.get(name, ()) if it != name],
        )
        for name in (it.name for it in users if not (it.is_organiser or it.team))
    ]
    return sorted(rows, key=lambda row: row.standing.get("rank", len(board) + 1))


def matches(row: EntrantRow, show: str, text: str) -> bool:
    names = (folded(it) for it in (row.name, *row.members))
    return bool(FILTERS[show](row)) and any(folded(text) in name for name in names)

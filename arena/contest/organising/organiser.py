"""Giving commands. Each is checked, and then either queued whole or refused."""

from itertools import count
from pathlib import Path

from arena.contest.db import ContestDb
from arena.contest.deadline import deadline_in, move_deadline, timestamp
from arena.contest.organising.erasure import erase_entrant, erase_member
from arena.contest.organising.queue import enqueue
from arena.contest.people.registration import Invitation, set_invitation
from arena.contest.people.users import Users, bots_in_the_runs, user_called
from arena.contest.play.entrants import house_bots
from arena.contest.settings import check_for_contest
from arena.contest.status import status_in
from arena.model.errors import InputError, suggestion
from arena.model.names import folded
from arena.model.text import counted, one_line
from arena.store.reader import read_run
from arena.store.records import StoredBot
from arena.system.workspace import temporary_workspace
from arena.tournament.settings import read_tournament


class Organiser:
    def __init__(self, contest_db: ContestDb, name: str) -> None:
        self._db = contest_db
        self._name = name

    def disqualify(self, typed: str, reason: str) -> None:
        if not (reason := one_line(reason, 500)):
            raise InputError("say why the bot is disqualified", about="reason")
        name, _ = self._find_bot(typed)
        with self._db.changing() as db:
            db.execute("REPLACE INTO bans VALUES (?, ?)", [name, reason])
            enqueue(db, self._name, "disqualify", name, reason, done=False)

    def undo(self, typed: str) -> None:
        name, stored = self._find_bot(typed)
        with self._db.changing() as db:
            was_banned = db.execute("DELETE FROM bans WHERE name = ?", [name]).rowcount
            if not (was_banned or any(bot.ban for bot in stored)):
                raise InputError(f"{name} is not disqualified")
            enqueue(db, self._name, "undo", name, done=False)

    def _find_bot(self, typed: str) -> tuple[str, list[StoredBot]]:
        """Returns the name as it is stored, and the bot in each run that has it."""
        users = Users(self._db).all()
        names = [*(it.name for it in users if not it.is_organiser), *bots_in_the_runs(self._db)]
        if (name := {folded(it): it for it in names}.get(folded(typed))) is None:
            raise InputError(f"the contest has no bot '{typed}'; {suggestion(typed, set(names))}")
        for team in (it.team for it in users if it.name == name and it.team):
            raise InputError(f"'{name}' is a member of '{team}'; name the team")
        stored = []
        for folder in self._db.runs():
            with read_run(folder, inspect=False) as run:
                stored += [run.bots[name]] if name in run.bots else []
        if any(bot.erased_at is not None for bot in stored):
            raise InputError(f"'{name}' stands for an entrant who has been erased")
        return name, stored

    def move_deadline(self, typed: str) -> None:
        with self._db.changing() as db:
            if moved := move_deadline(db, typed):
                detail = "never" if moved.at is None else timestamp(moved.at)
                enqueue(db, self._name, "deadline", detail=detail, done=True)

    def pause(self, paused: bool) -> None:
        with self._db.changing() as db:
            if db.execute("UPDATE contest SET paused = ? WHERE paused != ?", [paused] * 2).rowcount:
                enqueue(db, self._name, "pause" if paused else "resume", done=True)

    def invite(self, invitation: Invitation | None) -> str | None:
        """Returns the new code. Without an invitation, registration closes."""
        detail = "closed"
        if invitation:
            detail = f"{counted(invitation.places, 'place')}, {invitation.per_hour:,} an hour"
        with self._db.changing() as db:
            if invitation and deadline_in(db).passed:
                raise InputError("the deadline has passed, so nobody can join")
            enqueue(db, self._name, "invite", detail=detail, done=True)
            return set_invitation(db, invitation)

    def erase(self, typed: str) -> None:
        users, bots = Users(self._db).all(), bots_in_the_runs(self._db)
        with self._db.changing() as db:
            if (user := user_called(db, typed)) is None or user.is_organiser:
                hint = suggestion(typed, (it.name for it in users if not it.is_organiser))
                raise InputError(f"the contest has no entrant '{typed}'; {hint}")
            if user.team:
                erase_member(db, user.name)
                enqueue(db, self._name, "erase", user.team, "a member", done=True)
                return
            earlier = db.execute("SELECT detail FROM commands WHERE action = 'erase'")
            taken = {*map(folded, [*bots, *(it.name for it in users), *(it for (it,) in earlier)])}
            alias = next(it for number in count(1) if (it := f"erased {number}") not in taken)
            erase_entrant(db, user.name)
            enqueue(db, self._name, "erase", user.name, alias, done=False)

    def new_season(self, file: Path | None) -> int:
        """Returns its number. `file` is the tournament file that a running server will read."""
        if file:
            check_for_contest(settings := read_tournament(file))
            with temporary_workspace("season") as scratch:
                house_bots(settings, self._db, scratch)
        with self._db.changing() as db:
            season = status_in(db).season + 1
            if deadline_in(db).passed:
                db.execute("UPDATE contest SET deadline = NULL")
            db.execute("UPDATE contest SET season = ?, closed = FALSE", [season])
            db.execute("DELETE FROM practice_games")
            db.execute("DELETE FROM practice")
            enqueue(db, self._name, "season", detail=str(season), done=False)
            return season

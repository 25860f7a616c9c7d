"""Giving commands. Each is checked, and then either queued whole or refused."""

from datetime import tzinfo
from itertools import count
from pathlib import Path

from arena.contest.db import ContestDb
from arena.contest.deadline import deadline_in, move_deadline, normal_form, read_deadline, timestamp
from arena.contest.organising import questions
from arena.contest.organising.erasure import erase_entrant, erase_member, reword
from arena.contest.organising.questions import Confirm
from arena.contest.organising.queue import Action, enqueue
from arena.contest.people.bans import read_bans
from arena.contest.people.registration import Invitation, set_invitation
from arena.contest.people.users import Users, bots_in_the_runs, find_user, user_called
from arena.contest.play.entrants import house_bots
from arena.contest.settings import check_for_contest
from arena.contest.status import status_in
from arena.model.errors import InputError, suggestion
from arena.model.names import folded, same_name
from arena.model.text import counted, one_line
from arena.store.reader import read_run
from arena.store.records import StoredBot
from arena.system.workspace import temporary_workspace
from arena.tournament.settings import read_tournament

MAX_REASON = 500
STILL_NAMED = (
    "Erased. Your backups, the server's log and reports that you wrote still have the name."
)


class Organiser:
    def __init__(self, contest_db: ContestDb, name: str, confirm: Confirm) -> None:
        self._db = contest_db
        self._name = name
        self._confirm = confirm

    def disqualify(self, typed: str, reason: str) -> None:
        if not (reason := one_line(reason, MAX_REASON)):
            raise InputError("say why the bot is disqualified", about="reason")
        self._put_out(typed, "disqualify", reason)

    def withdraw(self, typed: str) -> None:
        self._put_out(typed, "withdraw", "")

    def _put_out(self, typed: str, action: Action, reason: str) -> None:
        name, _ = self._find_bot(typed)
        if read_deadline(self._db).final_begun:
            self._confirm(questions.about_putting_out(action, name))
        with self._db.changing() as db:
            db.execute("REPLACE INTO bans VALUES (?, ?)", [name, reason])
            enqueue(db, self._name, action, name, reason, done=False)

    def undo(self, typed: str) -> None:
        name, stored = self._find_bot(typed)
        if not (name in read_bans(self._db) or any(bot.ban for bot in stored)):
            raise InputError(f"{name} is not disqualified or withdrawn")
        if read_deadline(self._db).final_begun:
            self._confirm(questions.about_undoing(name))
        with self._db.changing() as db:
            db.execute("DELETE FROM bans WHERE name = ?", [name])
            enqueue(db, self._name, "undo", name, done=False)

    def _find_bot(self, typed: str) -> tuple[str, list[StoredBot]]:
        """Returns the name as it is stored, and the bot in each run that has it."""
        users = Users(self._db).all()
        entrants = (it.name for it in users if not (it.is_organiser or it.team))
        names = [*entrants, *bots_in_the_runs(self._db)]
        if (name := {folded(it): it for it in names}.get(folded(typed))) is None:
            for member in (it for it in users if it.team and same_name(it.name, typed)):
                raise InputError(f"'{member.name}' is a member of '{member.team}'; name the team")
            raise InputError(f"the contest has no bot '{typed}'; {suggestion(typed, set(names))}")
        stored = []
        for folder in self._db.runs():
            with read_run(folder, inspect=False) as run:
                stored += [run.bots[name]] if name in run.bots else []
        if any(bot.erased_at is not None for bot in stored):
            raise InputError(f"'{name}' stands for an entrant who has been erased")
        return name, stored

    def move_deadline(self, typed: str, zone: tzinfo | None = None) -> None:
        if (normal := normal_form(typed, zone)) == "now" and not read_deadline(self._db).passed:
            self._confirm(questions.about_closing())
        with self._db.changing() as db:
            if moved := move_deadline(db, normal):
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

    def erase(self, typed: str, team: str | None = None) -> None:
        users, bots = Users(self._db).all(), bots_in_the_runs(self._db)
        with self._db.reading() as db:
            user = find_user(db, typed, team)
        if user is None or user.is_organiser:
            hint = suggestion(typed, {it.name for it in users if not it.is_organiser})
            where = f"the team '{team}' has no member" if team else "the contest has no entrant"
            raise InputError(f"{where} '{typed}'; {hint}")
        reasons = self._confirm(questions.about_erasing(self._db, user))
        with self._db.changing() as db:
            if user_called(db, user.name, user.team) is None:
                raise InputError(f"'{typed}' has been erased meanwhile")
            for old, wording in reasons.items():
                if (new := one_line(wording, MAX_REASON) or "[erased]") != old:
                    reword(db, old, new)
                    enqueue(db, self._name, "reword", old, new, done=False)
            if user.team:
                erase_member(db, user)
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
        self._confirm(questions.about_a_new_season(self._db))
        with self._db.changing() as db:
            season = status_in(db).season + 1
            if deadline_in(db).passed:
                set_invitation(db, None)  # The deadline had closed registration.
                db.execute("UPDATE contest SET deadline = NULL")
            db.execute("UPDATE contest SET season = ?, closed = FALSE", [season])
            db.execute("DELETE FROM practice_games")
            db.execute("DELETE FROM practice")
            enqueue(db, self._name, "season", detail=str(season), done=False)
            return season

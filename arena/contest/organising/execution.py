"""Carrying out queued commands in the runs. Every step can be repeated after a crash."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

from filelock import Timeout

from arena.contest.db import ContestDb
from arena.contest.deadline import read_deadline
from arena.contest.organising.erasure import erase_entrant, rename_in_the_record
from arena.contest.organising.queue import Command, commands_of
from arena.contest.people.bans import ban_for
from arena.contest.result import has_result
from arena.contest.status import read_status
from arena.contest.submissions.build_cache import cache_of, drop_all_builds
from arena.model.errors import HarnessError
from arena.model.names import SEASONS_NAME
from arena.results.erasing import erase_bot
from arena.results.stored import keep_aggregate
from arena.store.erasing import ERASED
from arena.store.records import Ban
from arena.store.run_file import move_store
from arena.store.writer import RunFolder, RunWriter, locked

LOCK_SECONDS = 15
"""A killed server's game runner may need this long to stop its bots."""
_WAIT_SECONDS = 120


def wait_until_done(contest_db: ContestDb) -> None:
    """A running server carries out the queue. Without one, this process does."""
    end = time.monotonic() + _WAIT_SECONDS
    while read_status(contest_db).has_commands:
        try:
            lock = contest_db.server_lock()
            with lock.acquire(timeout=0.2), locked(contest_db.folder, LOCK_SECONDS):
                execute_queued(contest_db, cache_of(contest_db.folder), is_served=False)
        except Timeout:
            if time.monotonic() > end:
                raise HarnessError(
                    f"the server has not carried out the command in {_WAIT_SECONDS} s; see its "
                    "log. The command stays queued, so do not give it again."
                ) from None


def execute_queued(contest_db: ContestDb, cache: Path, *, is_served: bool) -> None:
    """The caller holds the lock of the ladder's run, and has no run open."""
    for command in (it for it in commands_of(contest_db) if not it.done):
        if command.action == "season":
            _set_aside(contest_db, contest_db.folder / SEASONS_NAME / str(int(command.detail) - 1))
        elif command.action == "erase":
            _erase(contest_db, command)
            if not is_served or read_deadline(contest_db).final_begun:
                drop_all_builds(cache)  # A ladder in play removes the unused ones by itself.
        elif command.action == "reword":
            _reword(contest_db, command.target, command.detail)
        else:
            _judge(contest_db, command)
        with contest_db.changing() as db:
            if command.action == "erase":
                rename_in_the_record(db, command.target, command.detail)
            if command.action == "reword":
                db.execute("UPDATE commands SET target = '' WHERE id = ?", [command.id])
            db.execute("UPDATE commands SET done = TRUE WHERE id = ?", [command.id])


@contextmanager
def _writing(contest_db: ContestDb, folder: Path) -> Iterator[RunWriter]:
    is_ours = folder == contest_db.folder
    lock = nullcontext(RunFolder(folder)) if is_ours else locked(folder, LOCK_SECONDS)
    with lock as place, place.open() as run:
        yield run


def _judge(contest_db: ContestDb, command: Command) -> None:
    for folder in contest_db.runs():
        with _writing(contest_db, folder) as run:
            if folder != contest_db.folder:
                keep_aggregate(run)  # The board tells of a change by this earlier table.
            if (bot := run.bots.get(command.target)) and command.action != "undo":
                run.ban(bot.name, ban_for(command.detail))
            elif bot and bot.ban:
                run.pardon(bot.name)
            if folder != contest_db.folder:
                keep_aggregate(run)


def _reword(contest_db: ContestDb, old: str, new: str) -> None:
    for folder in contest_db.runs_of_all_seasons():
        with _writing(contest_db, folder) as run:
            for name in [it.name for it in run.bots.values() if it.ban == Ban("organiser", old)]:
                run.ban(name, Ban("organiser", new))
            run.compact()


def disqualify_stand_ins(final: RunWriter) -> None:
    """A final that has games to play cannot rank a bot that plays none of them."""
    for bot in [it for it in final.bots.values() if it.has_left]:
        final.put_bot(replace(bot, ban=Ban("organiser", ERASED), has_left=False))


def _erase(contest_db: ContestDb, command: Command) -> None:
    unfinished = None if has_result(contest_db) else contest_db.final_folder
    for folder in contest_db.runs_of_all_seasons():
        with _writing(contest_db, folder) as run:
            if command.target in run.bots:
                erase_bot(run, command.target, command.detail)
            if folder == unfinished:
                disqualify_stand_ins(run)
            if folder != contest_db.folder:
                keep_aggregate(run)
            if command.detail in run.bots:
                run.compact()
    with contest_db.changing() as db:  # An upload may have been under way.
        erase_entrant(db, command.target)
    contest_db.compact()


def _set_aside(contest_db: ContestDb, target: Path) -> None:
    for folder in reversed(contest_db.runs()):
        with _writing(contest_db, folder) as run:
            keep_aggregate(run)
        move_store(folder, target if folder == contest_db.folder else target / folder.name)

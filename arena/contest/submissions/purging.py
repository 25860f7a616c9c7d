"""Removing erased entrants' sources from the caches of a cluster's workers."""

import time

from arena.contest.db import ContestDb
from arena.contest.helper import Send
from arena.contest.organising.queue import commands_of
from arena.contest.people.users import Users, bots_in_the_runs
from arena.contest.play.entrants import house_bots
from arena.contest.settings import Contest
from arena.system.log import LOG
from arena.system.workspace import temporary_workspace
from arena.tournament.backends import connect_to_cluster
from arena.tournament.play import owner_of

_POLL_SECONDS = 1
_AGAIN_SECONDS = 300
"""A build that was under way at the erasure may leave something after the first visit."""


def count_erasures(contest_db: ContestDb) -> int:
    return sum(it.action == "erase" and it.done for it in commands_of(contest_db))


def purge_workers(_send: Send, contest: Contest) -> None:
    """Visits every worker after each erasure, and each one that joins later. It never returns."""
    assert contest.scheduler
    with temporary_workspace("source") as scratch:
        house = {it.name for it in house_bots(contest.settings, contest.db, scratch)}

    def names_to_keep() -> set[str]:
        """Returns the names of all whose bots may still be built or played."""
        users = (user.name for user in Users(contest.db).all())
        return {*house, *users, *bots_in_the_runs(contest.db)}

    with connect_to_cluster(contest.scheduler) as scheduler:
        while True:
            visit = (count_erasures(contest.db), time.monotonic() // _AGAIN_SECONDS)
            for machine in scheduler.machines():
                if machine.purge(visit, owner_of(contest.folder), names_to_keep):
                    LOG.info(f"Erased sources are purged from {machine}")
            time.sleep(_POLL_SECONDS)

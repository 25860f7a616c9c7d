"""The process that plays a contest's games, and alone writes its runs while it is served."""

import time
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path

from arena.contest.deadline import read_deadline
from arena.contest.helper import Send
from arena.contest.organising.execution import LOCK_SECONDS, execute_queued
from arena.contest.play.entrants import house_bots
from arena.contest.play.final import open_final
from arena.contest.play.ladder import POLL_SECONDS, Ladder
from arena.contest.play.playoff import due_playoff, open_playoff
from arena.contest.result import has_result
from arena.contest.settings import Contest
from arena.contest.status import Status, read_status
from arena.model.errors import InputError
from arena.sources.entrant import Entrant
from arena.store.reader import Run
from arena.store.writer import RunFolder, locked
from arena.system.cores import pin_to
from arena.system.log import LOG, LogListener
from arena.system.workspace import sweep_all, temporary_workspace
from arena.tournament.backends import connect_to_cluster, open_backend
from arena.tournament.plan import define
from arena.tournament.play import build_bots, owner_of, play_out
from arena.tournament.settings import Settings
from arena.workers.backend import Backend

READY = "ready"
"""This message tells the server that the settings fit the run."""


def run_games(send: Send, contest: Contest) -> None:
    """Returns only when a new season has begun, for which these settings may be out of date."""
    pin_to(contest.cores.for_games)
    with temporary_workspace(owner_of(contest.folder)) as scratch:
        runner = _Runner(send, contest, scratch)
        while runner.play_until_a_command():
            pass


class _Runner:
    """Play stops for each of the organiser's commands, and then starts again from the stores."""

    def __init__(self, send: Send, contest: Contest, scratch: Path) -> None:
        self._send = send
        self._contest = contest
        self._scratch = scratch
        self._status = Status(contest.season, paused=False, has_commands=False)
        self._looked = 0.0

    @cached_property
    def _house(self) -> list[Entrant]:
        return house_bots(self._contest.settings, self._contest.db, self._scratch)

    def play_until_a_command(self) -> bool:
        """Returns whether the season goes on."""
        contest = self._contest
        with locked(contest.folder, LOCK_SECONDS) as place:
            sweep_all(owner_of(contest.folder), sparing=self._scratch)
            execute_queued(contest.db, contest.cache, is_served=True)
            self._status = read_status(contest.db)
            if self._status.has_commands or self._status.season != contest.season:
                return self._status.has_commands
            if not (has_result(contest.db) or self._play(place)):
                return True
            if not self._status.paused and (playoff := due_playoff(contest)):
                self._play_playoff(playoff)
        self._send(READY)
        LOG.info(f"The final is over; the result is the run {contest.final_folder}")
        self._wait()
        return True

    def _is_interrupted(self) -> bool:
        if time.monotonic() - self._looked < POLL_SECONDS:
            return False
        if read_status(self._contest.db) != self._status:
            return True
        self._looked = time.monotonic()
        return False

    def _wait(self) -> None:
        while not self._is_interrupted():
            time.sleep(POLL_SECONDS / 2)

    def _play(self, place: RunFolder) -> bool:
        """Plays the phase that the contest is in. Returns whether the final has ended."""
        contest, house, log = self._contest, self._house, LogListener()
        if not place.has_store:
            place.create(define(contest.ladder_settings, house, log))
        with place.open() as run:
            if run.definition.commitment is None:
                cause = "holds a run with a typed seed"
                raise InputError(f"{contest.folder}: {cause}", out="names another folder")
            ladder = Ladder(contest, run, house, self._is_interrupted)
            LOG.info(f"Seed commitment: sha256:{run.definition.commitment}")
            self._wait_for_workers()
            final_begun = read_deadline(contest.db).final_begun
            if self._status.paused or self._is_interrupted():
                ladder.list_newcomers()
                self._wait()
            elif final_begun:
                self._play_final(run)
                return read_status(contest.db) == self._status
            elif run.state.closed:
                ladder.wait_for_the_final()
            else:
                with self._backend() as backend:
                    ladder.play(backend)
        return False

    def _play_final(self, ladder: Run) -> None:
        contest, log = self._contest, LogListener()
        with (
            open_final(contest, ladder, self._house, self._scratch) as (final, entrants),
            self._backend() as backend,
        ):
            build_bots(final, entrants, backend, log)
            play_out(final, backend, contest.protection, log, until=self._is_interrupted)

    def _play_playoff(self, settings: Settings) -> None:
        contest, log = self._contest, LogListener()
        self._wait_for_workers()
        if self._is_interrupted():
            return
        with (
            open_playoff(contest, settings, self._house, self._scratch) as (playoff, entrants),
            self._backend() as backend,
        ):
            build_bots(playoff, entrants, backend, log)
            play_out(playoff, backend, contest.protection, log, until=self._is_interrupted)

    def _wait_for_workers(self) -> None:
        """The server may start with an empty cluster, but not with one that it cannot reach."""
        if (address := self._contest.scheduler) is None:
            self._send(READY)
            return
        with connect_to_cluster(address) as scheduler:
            self._send(READY)
            if not scheduler.machines():
                LOG.info(f"Waiting for a worker to join {scheduler}")
            while not (scheduler.machines() or self._is_interrupted()):
                time.sleep(POLL_SECONDS)

    def _backend(self) -> AbstractContextManager[Backend]:
        contest, log = self._contest, LogListener()
        settings, owner = contest.settings, owner_of(contest.folder)
        return open_backend(contest.scheduler, settings, self._house, contest.hidden, owner, log)

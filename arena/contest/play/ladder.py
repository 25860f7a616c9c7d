"""The open phase of a contest, which takes in each new version as it passes."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace

from arena.contest.deadline import read_deadline
from arena.contest.people.bans import apply_bans
from arena.contest.play.entrants import as_entrant, erased_bots
from arena.contest.play.new_versions import NewVersions
from arena.contest.settings import Contest
from arena.contest.submissions.table import Submission, SubmissionTable
from arena.sources.entrant import Entrant
from arena.store.writer import RunWriter
from arena.system.log import LogListener
from arena.system.workspace import temporary_workspace
from arena.tournament.coordinator import Coordinator
from arena.tournament.failed_starts import retry_starts
from arena.tournament.play import owner_of
from arena.tournament.policies.fair_share import FairShare
from arena.tournament.resume import enter_version, resume_contest
from arena.workers.backend import Backend

POLL_SECONDS = 0.5


class Ladder:
    """It goes on until the final begins, or until `is_interrupted` says so."""

    def __init__(
        self,
        contest: Contest,
        run: RunWriter,
        house: Sequence[Entrant],
        is_interrupted: Callable[[], bool],
    ) -> None:
        """Raises InputError if the settings do not fit the run."""
        self._contest = contest
        self._run = run
        self._house = house
        self._is_interrupted = is_interrupted
        self._log = LogListener()
        self._submissions = SubmissionTable(contest.db)
        self._polled = 0.0
        uploaded = [it.entrant for it in self._submissions.in_play()]
        uploaded += [it.name for it in erased_bots(run)]
        before = {name: bot.version for name, bot in run.bots.items()}
        resume_contest(run, contest.ladder_settings, house, uploaded)
        for name, bot in run.bots.items():
            if bot.version != before.get(name):
                run.make_provisional(name)
        if not (run.state.closed or read_deadline(contest.db).final_begun):
            run.put_state(replace(run.state, budget=contest.budget))
        apply_bans(contest.db, run)
        run.commit()

    def play(self, backend: Backend) -> None:
        run, log = self._run, self._log
        with closing(NewVersions(self._contest, run, self._house, backend)) as new_versions:
            new_versions.take_all()
            with closing(backend.start()) as workers:
                retry_starts(run, workers, log, self._is_interrupted)
                protection = self._contest.protection
                coordinator = Coordinator(run, FairShare(run, log), workers, protection, log)
                coordinator.play(until=lambda: self._poll(coordinator, new_versions))
                with coordinator.ending():
                    run.commit()
        run.commit()

    def list_newcomers(self) -> None:
        """Enters those who have no version in the run, so that a paused board has everyone."""
        run = self._run
        with temporary_workspace(owner_of(run.folder)) as scratch:
            for it in () if run.state.closed else self._submissions.in_play():
                if it.entrant not in run.bots:
                    enter_version(run, as_entrant(self._contest, it, scratch), it.version)
                    run.make_provisional(it.entrant)
        apply_bans(self._contest.db, run)
        run.commit()

    def wait_for_the_final(self) -> None:
        self._log.warn("the seed is revealed, so no games are played before the final")
        while not (self._is_interrupted() or self._begin_final(self._submissions.in_play())):
            time.sleep(POLL_SECONDS)

    def _poll(self, coordinator: Coordinator, new_versions: NewVersions) -> bool:
        """Takes in what has been submitted. Returns whether play ends."""
        if time.monotonic() - self._polled < POLL_SECONDS:
            return False
        if self._is_interrupted():
            return True
        was_settled = new_versions.take_new()
        if not coordinator.plays_replaced_bots:
            new_versions.remove_unused_builds()
        self._polled = time.monotonic()
        if not (was_settled and read_deadline(self._contest.db).passed):
            return False
        # A version that may yet be disqualified must not push a good one out of the final.
        untried = self._run.state.provisional.keys() - self._run.banned
        if coordinator.is_busy and any(map(self._submissions.has_fallback, untried)):
            return False
        return self._begin_final(new_versions.entered)

    def _begin_final(self, in_play: Sequence[Submission]) -> bool:
        is_enough = len(in_play) + len(self._house) >= self._run.definition.table_size
        return is_enough and self._submissions.begin_final(in_play)

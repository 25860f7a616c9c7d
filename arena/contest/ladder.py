"""The open phase of a contest: a round-robin that takes in each new version as it passes."""

import time
from collections.abc import Sequence
from contextlib import closing

from arena.contest.build_cache import empty_trash, set_aside_unused
from arena.contest.entrants import as_entrant
from arena.contest.settings import Contest
from arena.contest.submissions import Submission, Submissions
from arena.model.listener import LogListener
from arena.sources.entrant import Entrant
from arena.store.writer import RunWriter
from arena.system.workspace import temporary_workspace
from arena.tournament.coordinator import Coordinator
from arena.tournament.play import build_bots, owner_of
from arena.tournament.policies.fair_share import FairShare
from arena.tournament.resume import enter_version, resume_contest

_POLL_SECONDS = 0.5


class Ladder:
    def __init__(self, contest: Contest, run: RunWriter, house: Sequence[Entrant]) -> None:
        """Raises InputError if the settings do not fit the run."""
        self._contest = contest
        self._run = run
        self._house = house
        self._log = LogListener()
        self._backend = contest.backend()
        self._submissions = Submissions(contest.db)
        self._adopted: list[Submission] = []
        self._swept_after: list[Submission] | None = None
        self._polled = 0.0
        uploaded = [submission.entrant for submission in self._submissions.in_play()]
        before = {name: bot.version for name, bot in run.bots.items()}
        resume_contest(run, contest.ladder_settings, house, uploaded)
        for name, bot in run.bots.items():
            if bot.version != before.get(name):
                run.make_provisional(name)
        run.commit()

    def play_until_the_final(self) -> None:
        run, log = self._run, self._log
        if run.state.closed:
            log.warn("the seed is revealed, so no games are played before the final")
            while not self._final_begins():
                time.sleep(_POLL_SECONDS)
        if self._final_begins():
            return
        build_bots(run, self._house, self._backend, log)
        self._adopt()
        run.retire_games_missed()
        with closing(self._backend.start()) as workers:
            protection = self._contest.protection
            coordinator = Coordinator(run, FairShare(run, log), workers, protection, log)
            coordinator.play(until=lambda: self._poll(coordinator))
            with coordinator.ending():
                run.commit()
        run.commit()

    def _poll(self, coordinator: Coordinator) -> bool:
        """Takes in what has been submitted. Returns whether the final begins."""
        if time.monotonic() - self._polled < _POLL_SECONDS:
            return False
        self._adopt()
        if not coordinator.plays_replaced_bots:
            self._remove_unused_builds()
        self._polled = time.monotonic()
        return self._final_begins()

    def _final_begins(self) -> bool:
        return self._submissions.begin_final(self._run.definition.players - len(self._house))

    def _adopt(self) -> None:
        """Puts the latest good versions into the run."""
        run, in_play = self._run, self._submissions.in_play()
        for submission in (it for it in in_play if it not in self._adopted):
            with temporary_workspace(owner_of(run.folder)) as scratch:
                entrant = as_entrant(self._contest, submission, scratch)
                stored = run.bots.get(entrant.name)
                held = stored.version if stored else 0
                if (
                    not stored
                    or held < submission.version
                    or stored.fingerprint != entrant.fingerprint
                ):
                    # A number never comes twice, also not after a restore: its deals are public.
                    enter_version(run, entrant, max(submission.version, held + 1))
                    run.make_provisional(entrant.name)
                build_bots(run, [entrant], self._backend, self._log)  # Its check has cached it.
            run.commit()
        self._adopted = in_play

    def _remove_unused_builds(self) -> None:
        latest = self._submissions.latest(None, 1)
        if latest != self._swept_after:
            with self._submissions.while_idle() as in_play:
                if in_play != self._adopted:
                    return
                set_aside_unused(
                    self._contest.cache, (it.spec for it in self._backend.bots.values())
                )
            empty_trash(self._contest.cache)
            self._swept_after = latest

"""The round-robin that goes on for as long as submissions come in."""

import time
from collections.abc import Sequence
from contextlib import closing

from arena.contest.build_cache import empty_trash, set_aside_unused
from arena.contest.entrants import as_entrant
from arena.contest.provisional import ProvisionalBots
from arena.contest.settings import Contest
from arena.contest.submissions import Submission, Submissions
from arena.model.errors import HarnessError
from arena.model.listener import Listener
from arena.model.results import Table
from arena.sources.entrant import Entrant
from arena.store.writer import RunWriter
from arena.system.workspace import temporary_workspace
from arena.tournament.coordinator import Coordinator
from arena.tournament.play import owner_of, prepare
from arena.tournament.policies.fair_share import Accounts, FairShare
from arena.tournament.resume import enter_version, resume_contest

SHORTEST_SITTING = 5
"""A new version needs new workers. However many come, games are played between their starts."""
LONGEST_SITTING = 120
"""Then even a long job is broken off, and the turn passes on."""
RETRY_SECONDS = 120
MAX_FAILURES = 5
"""So many in a row, with no game between them, are not the fault of one table."""
_LOOK_SECONDS = 0.25


class Ladder:
    def __init__(
        self, contest: Contest, run: RunWriter, house: Sequence[Entrant], listener: Listener
    ) -> None:
        """Raises InputError if the file does not fit the run."""
        self._contest = contest
        self._run = run
        self._house = house
        self._listener = listener
        self._backend = contest.backend(listener)
        self._submissions = Submissions(contest.db)
        self._provisional = ProvisionalBots(run)
        self._accounts = Accounts()
        self._adopted: list[Submission] = []
        self._swept_after: list[Submission] | None = None
        self._set_aside: dict[Table, float] = {}
        """The tables at which the harness failed, and when each is tried again."""
        self._failures = 0
        guests = [submission.entrant for submission in self._submissions.in_play()]
        for name in resume_contest(run, contest.ladder_settings, house, guests, listener):
            self._provisional.add(name)
        run.commit()

    def play_until_the_final(self) -> None:
        if self._run.closed:
            self._listener.warn("the seed is revealed, so no games are played before the final")
            while not self._final_begins():
                time.sleep(_LOOK_SECONDS)
        if self._final_begins():
            return
        prepare(self._run, self._house, self._backend, self._listener)
        self._adopt()
        self._run.retire_games_missed()
        has_games = True
        while not self._final_begins():
            has_games |= self._adopt() | self._take_up_again()
            self._sweep()
            if has_games:
                has_games = not self._sit()
            else:
                time.sleep(_LOOK_SECONDS)

    def _final_begins(self) -> bool:
        return self._submissions.begin_final(self._run.definition.players - len(self._house))

    def _adopt(self) -> bool:
        """Puts the latest good versions into the run. Returns whether there were any."""
        run, in_play = self._run, self._submissions.in_play()
        new = [it for it in in_play if it not in self._adopted]
        for submission in new:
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
                    self._provisional.add(entrant.name)
                prepare(run, [entrant], self._backend, self._listener)  # its check has built it
            run.commit()
        self._adopted = in_play
        return bool(new)

    def _take_up_again(self) -> bool:
        due = [table for table, then in self._set_aside.items() if then < time.monotonic()]
        for table in due:
            del self._set_aside[table]
        return bool(due)

    def _sweep(self) -> None:
        latest = self._submissions.latest(None, 1)
        if latest != self._swept_after:
            with self._submissions.while_idle() as in_play:
                if in_play != self._adopted:
                    return
                set_aside_unused(self._contest.cache, self._backend.specs.values())
            empty_trash(self._contest.cache)
            self._swept_after = latest

    def _sit(self) -> bool:
        """Returns whether no game is left to play."""
        run = self._run
        with closing(self._backend.workers(run.dealer())) as workers:
            coordinator = Coordinator(run, workers, self._contest.protection, self._listener)
            fair_share = FairShare(
                run, self._provisional.seniority(), self._accounts, workers, self._set_aside
            )
            try:
                finished = self._watch(coordinator, fair_share)
                self._failures = 0
            except HarnessError as error:
                finished = False
                self._failures = 1 if coordinator.played else self._failures + 1
                if self._failures >= MAX_FAILURES:
                    raise
                self._listener.warn(f"a table is set aside for {RETRY_SECONDS} s: {error}")
                self._set_aside |= dict.fromkeys(
                    fair_share.tables_in_play, time.monotonic() + RETRY_SECONDS
                )
            fair_share.charge_accounts()
            with coordinator.ending():
                self._provisional.review()
        run.commit()
        return finished

    def _watch(self, coordinator: Coordinator, fair_share: FairShare) -> bool:
        began = looked = time.monotonic()
        for _ in coordinator.work_off(fair_share):
            if (now := time.monotonic()) - looked < 1:
                continue
            looked = now
            self._provisional.review()
            if self._final_begins():
                return False
            is_outdated = (
                now - began > SHORTEST_SITTING and self._submissions.in_play() != self._adopted
            )
            if is_outdated or now - began > LONGEST_SITTING:
                coordinator.wind_down(fair_share)
                return False
        return True

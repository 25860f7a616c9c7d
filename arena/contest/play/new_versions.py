"""Bringing the versions that have passed their check into the ladder's run."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena.builds.outages import OutageError
from arena.builds.step import BuildError
from arena.contest.people.bans import apply_bans
from arena.contest.play.entrants import as_entrant
from arena.contest.settings import Contest
from arena.contest.submissions.build_cache import empty_trash, set_aside_unused
from arena.contest.submissions.history import keep_results
from arena.contest.submissions.table import Submission, SubmissionTable
from arena.runtime.spec import Program
from arena.sources.bundle import Bundle
from arena.sources.entrant import Broken, Entrant
from arena.store.writer import RunWriter
from arena.system.log import LOG, LogListener
from arena.system.workspace import temporary_workspace
from arena.tournament.play import build_ban, build_bots, owner_of
from arena.tournament.resume import enter_version
from arena.workers.backend import Backend


class _Arrival(NamedTuple):
    """A version that is being built beside the games, as a build on a cluster may take long."""

    submission: Submission
    entrant: Entrant
    built: Future[BuildError | None]
    workspace: ExitStack


class NewVersions:
    def __init__(
        self, contest: Contest, run: RunWriter, house: Sequence[Entrant], backend: Backend
    ) -> None:
        self._contest = contest
        self._run = run
        self._house = house
        self._backend = backend
        self._submissions = SubmissionTable(contest.db)
        self._threads = ThreadPoolExecutor(contest.cores.checkers)
        self._entered: dict[str, Submission] = {}
        self._arrivals: dict[str, _Arrival] = {}
        self._local_builds: dict[str, Program] = {}
        self._swept_after: list[Submission] | None = None

    @property
    def entered(self) -> list[Submission]:
        return sorted(self._entered.values(), key=lambda it: it.id)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for arrival in self._arrivals.values():
            arrival.workspace.close()

    def take_all(self) -> None:
        """Makes every bot ready, before play begins."""
        with temporary_workspace(owner_of(self._run.folder)) as scratch:
            entrants = [*self._house]
            for submission in self._submissions.in_play():
                entrants.append(self._unpack(submission, scratch))
                self._enter(submission, entrants[-1])
            self._build(entrants)

    def take_new(self) -> bool:
        """Returns whether there was nothing to do: the run had everyone's last good version."""
        is_settled = not self._fall_back()
        for submission in self._submissions.in_play():
            if submission != self._entered.get(name := submission.entrant):
                is_settled = False
                if name not in self._arrivals:
                    self._arrivals[name] = self._begin(submission)
        for arrival in [it for it in self._arrivals.values() if it.built.done()]:
            with self._arrivals.pop(arrival.entrant.name).workspace:
                if isinstance(outage := arrival.built.exception(), OutageError):
                    LOG.warning(str(outage))  # The others play on, and it arrives again.
                    continue
                self._enter(arrival.submission, arrival.entrant)
                if error := arrival.built.result():
                    self._run.ban(arrival.entrant.name, build_ban(error))
                self._build([] if error else [arrival.entrant])
        return is_settled

    def _begin(self, submission: Submission) -> _Arrival:
        workspace = ExitStack()
        scratch = workspace.enter_context(temporary_workspace(owner_of(self._run.folder)))
        entrant = self._unpack(submission, scratch)
        return _Arrival(
            submission, entrant, self._threads.submit(self._prepare, entrant), workspace
        )

    def _prepare(self, entrant: Entrant) -> BuildError | None:
        return None if isinstance(entrant.source, Broken) else self._backend.prepare(entrant)

    def _unpack(self, submission: Submission, scratch: Path) -> Entrant:
        """A version's number never comes twice, also not after a restore: its deals are public."""
        entrant = as_entrant(self._contest, submission, scratch)
        stored = self._run.bots.get(entrant.name)
        held = stored.version if stored else 0
        is_known = (
            stored and held >= submission.version and stored.fingerprint == entrant.fingerprint
        )
        return replace(entrant, version=held if is_known else max(submission.version, held + 1))

    def _enter(self, submission: Submission, entrant: Entrant) -> None:
        run, stored = self._run, self._run.bots.get(entrant.name)
        if not stored or stored.version != entrant.version:
            if stored:
                keep_results(self._contest.db, run, stored, self._contest.season)
            enter_version(run, entrant, entrant.version)
            run.make_provisional(entrant.name)
        self._entered[entrant.name] = submission

    def _build(self, entrants: Sequence[Entrant]) -> None:
        apply_bans(self._contest.db, self._run)
        if entrants:
            build_bots(self._run, entrants, self._backend, LogListener())
        self._run.commit()
        for entrant in entrants:
            self._local_builds.pop(entrant.name, None)
            if isinstance(entrant.source, Bundle) and not self._run.bots[entrant.name].ban:
                # The check has cached it, and practice needs it.
                with suppress(BuildError, OutageError):
                    program = self._contest.builder().build(entrant.name, entrant.source)
                    self._local_builds[entrant.name] = program

    def _fall_back(self) -> bool:
        """Returns whether any disqualified version has a good one to give way to."""
        found = False
        for name, submission in self._entered.items():
            ban = self._run.bots[name].ban
            if ban and not ban.is_by_hand and self._submissions.has_fallback(name):
                found = True
                reason = self._contest.within_the_bot(f"it {ban.reason}\n{ban.detail}".strip())
                if copy := self._submissions.fall_back(submission, reason):
                    LOG.info(f"{name} plays version {copy.copy_of} again, as {copy.version}")
        return found

    def remove_unused_builds(self) -> None:
        if (latest := self._submissions.latest(None, 1)) != self._swept_after:
            with self._submissions.while_idle() as in_play:
                if in_play != self.entered or self._arrivals:
                    return
                set_aside_unused(self._contest.cache, self._local_builds.values())
            empty_trash(self._contest.cache)
            self._swept_after = latest

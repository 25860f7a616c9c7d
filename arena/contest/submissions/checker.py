"""Building and checking submissions, one entrant after another."""

from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path
from threading import Event, Lock
from time import monotonic

from arena.builds.outages import OutageError
from arena.contest.helper import Helpers, Send
from arena.contest.people.bans import check_not_banned
from arena.contest.refusals import ForbiddenError
from arena.contest.settings import Contest
from arena.contest.submissions.table import Submission, SubmissionTable
from arena.model.errors import ArenaError, HarnessError, InputError
from arena.model.text import one_line
from arena.model.verdict import Verdict
from arena.sources.bot_files import open_source
from arena.system import bundled
from arena.system.cores import lower_priority
from arena.system.log import LOG, LogListener
from arena.system.workspace import temporary_workspace
from arena.tools.check.candidate import Candidate

MAX_ATTEMPTS = 3
OUTAGE_PAUSE_SECONDS = 10
SHOWN_AS = "the submission"
_SOUND_BOT = bundled.BOTS / "random_bot.py"


class Checker:
    """Takes submissions from the queue and gives each a verdict. Several threads may use it."""

    def __init__(self, contest: Contest, helpers: Helpers) -> None:
        self.contest = contest
        """A new season replaces it."""
        self.called = Event()
        """Setting this event tells an idle checker that a submission has come in."""
        self._helpers = helpers
        self._submissions = SubmissionTable(contest.db)
        self._under_way: set[int] = set()
        self._postponed: dict[int, float] = {}
        """When each submission that met an outage gets its next turn."""
        self._lock = Lock()

    def check_next(self) -> None:
        """Raises ArenaError if the machine is at fault. The submission then gets another turn."""
        self.called.clear()
        with self._lock:
            now = monotonic()
            self._postponed = {it: due for it, due in self._postponed.items() if due > now}
            self._submissions.requeue(sparing={*self._under_way, *self._postponed})
            if submission := self._submissions.take_next():
                self._under_way.add(submission.id)
        if submission is None:
            self.called.wait(1)
            return
        try:
            self._check_submission(submission)
        finally:
            with self._lock:
                self._under_way.remove(submission.id)

    def _check_submission(self, submission: Submission) -> None:
        verdicts: list[Verdict] = []
        name = f"{submission.entrant}, version {submission.version},"
        for attempt in range(1, MAX_ATTEMPTS + 1):
            try:
                verdicts = self._verdicts_on(submission)
                break
            except OutageError as error:
                self._postpone(submission, error)
                return
            except ArenaError as error:
                self._try_a_sound_bot()
                LOG.warning(f"{name} could not be checked, at attempt {attempt}: {error}")
                cause = f"it broke down {MAX_ATTEMPTS} times with this bot; tell the organiser"
                verdicts = [Verdict("check", "failed", cause)]
        if failed := next((it for it in verdicts if it.status == "failed"), None):
            self._submissions.advance(submission, "rejected", verdicts)
            LOG.info(f"{name} is rejected: {failed.step}: {one_line(failed.summary, 200)}")
        else:
            self._submissions.advance(submission, "playing", verdicts)
            LOG.info(f"{name} is in play")

    def _postpone(self, submission: Submission, error: OutageError) -> None:
        """The others are checked meanwhile. A ban ends the wait, which would hold up the final."""
        LOG.warning(str(error))
        try:
            with self.contest.db.reading() as db:
                check_not_banned(db, submission.entrant)
        except ForbiddenError as ban:
            self._submissions.advance(
                submission, "rejected", [Verdict("check", "failed", str(ban))]
            )
            return
        cause = "the package index is down; that is not your fault, and the build is tried again"
        self._submissions.advance(submission, "building", [Verdict("build", "warning", cause)])
        with self._lock:
            self._postponed[submission.id] = monotonic() + OUTAGE_PAUSE_SECONDS

    def _verdicts_on(self, submission: Submission) -> list[Verdict]:
        verdicts = []
        for verdict in self._helpers.run(_check_submission, self.contest, submission):
            assert isinstance(verdict, Verdict)
            summary, detail = map(self.contest.within_the_bot, (verdict.summary, verdict.detail))
            verdicts.append(replace(verdict, summary=summary, detail=detail))
            if (verdict.step, verdict.status) == ("build", "ok"):
                self._submissions.advance(submission, "checking", verdicts)
        return verdicts

    def _try_a_sound_bot(self) -> None:
        """Checks the random bot. If that fails too, the submission is not to blame."""
        for verdict in self._helpers.run(_check_submission, self.contest, None):
            if isinstance(verdict, Verdict) and verdict.status == "failed":
                raise HarnessError(f"not even the random bot passes: {verdict.summary}")


def _check_submission(send: Send, contest: Contest, submission: Submission | None) -> None:
    with temporary_workspace("source") as scratch:
        source, name = _SOUND_BOT, "random"
        try:
            if submission:
                source = SubmissionTable(contest.db).save_source(submission, scratch)
                name = submission.entrant
            _check(send, contest, name, source, scratch)
        except InputError as error:
            send(Verdict("source", "failed", one_line(str(error), 500)))


def _check(send: Send, contest: Contest, name: str, source: Path, scratch: Path) -> None:
    bundle = open_source(source, SHOWN_AS, scratch)
    verdicts = Candidate(name, bundle, LogListener(), contest.hidden).check_for(contest.settings)
    # The build gives way to the board, and to other entrants' checks, which are timed.
    building = ThreadPoolExecutor(1, initializer=lower_priority).submit(next, verdicts)
    while wait([building], 0.2).not_done:  # a wait without end would not hear an interrupt
        pass
    send(building.result())
    for verdict in verdicts:
        send(verdict)

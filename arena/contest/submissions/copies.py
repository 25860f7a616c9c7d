"""Finding the entrants whose versions in play have identical sources."""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256
from threading import Lock

from arena.contest.helper import Helpers, Send
from arena.contest.play.entrants import as_entrant
from arena.contest.settings import Contest
from arena.contest.submissions.table import Submission, SubmissionTable
from arena.results.warnings import content_of
from arena.sources.bundle import Bundle
from arena.store.records import Fingerprint
from arena.system.workspace import temporary_workspace


class CopyFinder:
    """It reads each source once, when the organiser first looks, in a process of its own."""

    def __init__(self, helpers: Helpers) -> None:
        self._helpers = helpers
        self._lock = Lock()
        self._contents: dict[int, object] = {}

    def groups(self, contest: Contest) -> list[list[str]]:
        in_play, groups = SubmissionTable(contest.db).in_play(), defaultdict(list)
        with self._lock:
            if new := [it for it in in_play if it.id not in self._contents]:
                found = self._helpers.run(_read_contents, contest, new)
                self._contents |= zip((it.id for it in new), found, strict=True)
            for submission in in_play:
                groups[self._contents[submission.id]].append(submission.entrant)
        return [names for names in groups.values() if len(names) > 1]


def _read_contents(send: Send, contest: Contest, submissions: Sequence[Submission]) -> None:
    for submission in submissions:
        with temporary_workspace("source") as scratch:
            source = as_entrant(contest, submission, scratch).source
        if isinstance(source, Bundle):
            content = content_of(Fingerprint({}, dict(source.hashes), source.digest))
            send(sha256(content.encode()).hexdigest())
        else:
            send(submission.id)

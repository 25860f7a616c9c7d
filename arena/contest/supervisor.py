"""Running the games, the board, the checks and practice, and restarting each that fails."""

import traceback
from collections.abc import Callable, Iterator
from threading import Event, Thread
from time import monotonic

from arena.contest.board.pages import Board, BoardUpdate
from arena.contest.board.publisher import publish
from arena.contest.helper import Helpers
from arena.contest.play.game_runner import run_games
from arena.contest.practice.playing import play_practice
from arena.contest.practice.requests import PracticeQueue
from arena.contest.settings import Contest
from arena.contest.status import read_status
from arena.contest.submissions.checker import Checker
from arena.contest.submissions.copies import CopyFinder
from arena.contest.submissions.purging import count_erasures, purge_workers
from arena.model.errors import ArenaError
from arena.system.log import LOG

_FIRST_PAUSE, _LONGEST_PAUSE = 2, 60
_FIRST_UPDATE_SECONDS = 10
_LOOK_SECONDS = 0.5


class Supervisor:
    def __init__(self, contest: Contest) -> None:
        self.board = Board()
        self.contest = contest
        """A new season replaces it, once its run exists."""
        self._helpers = Helpers(contest.environment)
        self.checker = Checker(contest, self._helpers)
        self._copy_finder = CopyFinder(self._helpers)
        self._failing: dict[Thread, str] = {}
        self._stopping = Event()
        self._published = Event()
        self._runner_messages: Iterator[object] | None = None

    @property
    def failing(self) -> list[str]:
        """The names of the parts that have failed and wait to be started again."""
        return sorted(set(self._failing.copy().values()))

    def copies(self) -> list[list[str]]:
        return self._copy_finder.groups(self.contest)

    def start(self) -> None:
        """Raises ArenaError if the file does not fit the run."""
        self._runner_messages = self._start_runner()
        self._keep_up("games", self._run_games)
        self._keep_up("board", self._publish)
        for _ in range(self.contest.cores.checkers):
            self._keep_up("checks", self.checker.check_next)
        self._keep_up("practice", self._play_practice)
        if self.contest.scheduler:
            self._keep_up("purges", self._purge_workers)
        self._published.wait(_FIRST_UPDATE_SECONDS)

    def stop(self) -> None:
        self._stopping.set()
        self._helpers.stop()

    def _is_outdated(self) -> bool:
        return read_status(self.contest.db).season != self.contest.season

    def _start_runner(self) -> Iterator[object]:
        """A runner ends before it is ready if it finds that a new season has begun."""
        while True:
            contest = self.contest.read_again() if self._is_outdated() else self.contest
            if next(messages := self._helpers.run(run_games, contest), None):
                self.contest = self.checker.contest = contest
                return messages

    def _run_games(self) -> None:
        messages, self._runner_messages = self._runner_messages, None
        for _ in messages or self._start_runner():
            pass

    def _play_practice(self) -> None:
        queue = PracticeQueue(self.contest.db)
        if self._is_outdated() or (practice := queue.take_next()) is None:
            self._stopping.wait(_LOOK_SECONDS)
            return
        try:
            for _ in self._helpers.run(play_practice, self.contest, practice):
                pass
        except ArenaError as error:
            if not self._stopping.is_set():
                LOG.warning(f"the practice games of {practice.entrant} failed: {error}")
                queue.fail(practice, "the server could not play them")

    def _purge_workers(self) -> None:
        if not count_erasures(self.contest.db):
            self._stopping.wait(_LOOK_SECONDS)
            return
        for _ in self._helpers.run(purge_workers, self.contest):
            pass

    def _publish(self) -> None:
        if self._is_outdated():
            self._stopping.wait(_LOOK_SECONDS)
            return
        for update in self._helpers.run(publish, self.contest):
            assert isinstance(update, BoardUpdate)
            self.board.update(update)
            self._published.set()

    def _keep_up(self, part: str, work: Callable[[], None]) -> None:
        def repeat() -> None:
            pause = _FIRST_PAUSE
            while not self._stopping.is_set():
                began = monotonic()
                try:
                    work()
                    pause = _FIRST_PAUSE
                except Exception as error:
                    if self._stopping.is_set():
                        return
                    if monotonic() - began > _LONGEST_PAUSE:  # it had recovered
                        pause = _FIRST_PAUSE
                    is_known = isinstance(error, ArenaError | OSError)
                    cause = error if is_known else traceback.format_exc()
                    LOG.warning(f"the {part} stopped, to resume in {pause} s: {cause}")
                    self._failing[thread] = part
                    self._stopping.wait(pause)
                    del self._failing[thread]
                    pause = min(2 * pause, _LONGEST_PAUSE)

        thread = Thread(target=repeat, daemon=True)
        thread.start()

"""Playing round-robin passes between the bots that can still be among the best."""

import math
from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from arena.results.race import RaceProgress
from arena.store.reader import Run
from arena.store.records import RunState
from arena.tournament.policies.policy import Pass, Policy
from arena.tournament.policies.time_limit import deadline_for


class Racing(Policy):
    """If time runs out, the games of the pass that it cuts short do not count yet."""

    def __init__(
        self, run: Run, ends_at: float = math.inf, now: Callable[[], float] = monotonic
    ) -> None:
        super().__init__(run)
        self._ends_at = ends_at
        self._now = now
        self._progress = RaceProgress(run)
        self._playing: Pass | None = None

    def next_pass(self) -> Pass | None:
        if self._playing:
            return None
        if self._progress.banned != self.run.banned:
            self._progress = RaceProgress(self.run)
        if numbers := self._progress.advance().numbers:
            self._playing = Pass(schedule := self._progress.schedule, numbers)
            games = self.run.game_count + len(numbers) * schedule.games_per_deal
            self.deadline = deadline_for(self._ends_at, games * schedule.players)
        return self._playing

    def hear_end(self, ended: Pass, complete: bool) -> None:
        self._playing = None

    def state(self) -> RunState:
        cut_short = self._playing if self._now() >= self.deadline else None
        return replace(self.run.state, counted_deals=cut_short.numbers.start if cut_short else None)

"""Playing a format in which the results of each pass decide the next."""

import math
from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from arena.formats import format_of
from arena.formats.format import AdaptiveProgress
from arena.schedules.schedule import Pass
from arena.store.reader import Run
from arena.store.records import RunState
from arena.tournament.policies.policy import Policy
from arena.tournament.policies.time_limit import deadline_for


class Adaptive(Policy):
    """If time runs out, the games of the pass that it cuts short do not count yet."""

    def __init__(
        self, run: Run, ends_at: float = math.inf, now: Callable[[], float] = monotonic
    ) -> None:
        super().__init__(run)
        self._ends_at = ends_at
        self._now = now
        progress = format_of(run).progress(run)
        assert isinstance(progress, AdaptiveProgress)
        self._progress = progress
        self._playing: Pass | None = None

    def next_pass(self) -> Pass | None:
        if self._playing:
            return None
        self._playing = playing = self._progress.next_pass()
        if playing:
            games = self.run.game_count + len(playing.numbers) * playing.schedule.games_per_deal
            self.deadline = deadline_for(self._ends_at, games * playing.schedule.players)
        return playing

    def hear_end(self, ended: Pass, complete: bool) -> None:
        self._playing = None

    def state(self) -> RunState:
        cut_short = self._playing if self._now() >= self.deadline else None
        counted = self._progress.deals_that_count(cut_short) if cut_short else None
        return replace(self.run.state, counted_deals=counted)

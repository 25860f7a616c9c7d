"""Playing until a deadline, with every table on an equal number of deals."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from time import monotonic

from arena.formats import format_of
from arena.model.results import GameRecord
from arena.schedules.schedule import LONGEST_PASS, Pass
from arena.store.reader import Run
from arena.store.records import RunState
from arena.tournament.policies.policy import Policy
from arena.workers.jobs import Job

_RATING_SECONDS = 0.0003
"""This much is kept back for each seat of each game, for the ranking at the end."""


def deadline_for(ends_at: float, rated_seats: int) -> float:
    return ends_at - 0.5 - rated_seats * _RATING_SECONDS


class TimeLimit(Policy):
    """Plays one pass at a time, and makes each short enough to end in time at the pace so far."""

    def __init__(self, run: Run, ends_at: float, now: Callable[[], float] = monotonic) -> None:
        super().__init__(run)
        self._schedule = format_of(run).schedule()
        self._ends_at = ends_at
        self._now = now
        self._done, self._size = 0, 1
        self._seconds_per_deal = 0.0
        self._pass_began: float | None = None
        self._has_played = False

    def next_pass(self) -> Pass | None:
        schedule, done, now = self._schedule, self._done, self._now()
        if self._pass_began is not None or done >= schedule.deals:
            return None
        rated = (done + self._size) * schedule.games_per_deal * schedule.players
        self.deadline = deadline_for(self._ends_at, rated)
        if self._seconds_per_deal:
            affordable = (self.deadline - now) / self._seconds_per_deal
            if affordable < 1.1:
                self.deadline = now
                return None
            self._size = max(1, min(self._size, int(0.6 * affordable)))
        self._pass_began, self._has_played = now, False
        return Pass(schedule, range(done, min(done + self._size, schedule.deals)))

    def hear(self, job: Job, records: Sequence[GameRecord]) -> None:
        self._has_played = True

    def hear_end(self, ended: Pass, complete: bool) -> None:
        # Deals that an earlier command played say nothing of the pace.
        if self._has_played and self._pass_began is not None:
            self._seconds_per_deal = (self._now() - self._pass_began) / len(ended.numbers)
            self._size = min(4 * self._size, LONGEST_PASS)
        self._done, self._pass_began = ended.numbers.stop, None

    def state(self) -> RunState:
        cut_short = self._now() >= self.deadline and self._done < self._schedule.deals
        return replace(self.run.state, counted_deals=self._done if cut_short else None)

"""The interface between the coordinator and whatever decides what to play next."""

import math
from collections.abc import Sequence
from dataclasses import replace

from arena.formats import format_of
from arena.model.errors import HarnessError
from arena.model.results import GameRecord
from arena.schedules.schedule import Pass
from arena.store.reader import Run
from arena.store.records import RunState
from arena.workers.jobs import Job


class Policy:
    """A policy may read its run. It starts no process and writes nothing."""

    deadline = math.inf
    """The time at which play stops, whatever games are in progress."""
    budget = math.inf
    """No game begins once the bots have reported this much cost."""
    open_ended = False
    """Whether to wait for more bots when there is nothing to play."""

    def __init__(self, run: Run) -> None:
        self.run = run

    def next_pass(self) -> Pass | None:
        """Returns more to play, or None for now. Two open passes must not share a game.

        The games of a pass that are stored already are not played again.
        """
        raise NotImplementedError

    def hear(self, job: Job, records: Sequence[GameRecord]) -> None:
        """Is told of games as they are stored."""

    def hear_time(self, spent_on: Pass, seconds: float) -> None:
        """Is told, while a worker plays, of the time that it spends."""

    def hear_end(self, ended: Pass, complete: bool) -> None:
        """Is told when the last job of a pass is over. One that was cut short is not complete."""

    def hear_failure(self, cut_short: Pass, error: HarnessError) -> None:
        """Is told when the harness cannot play a game. Raising the error stops the run."""
        raise error

    def state(self) -> RunState:
        """Returns the state that the run should now have, for the coordinator to store."""
        return replace(self.run.state, counted_deals=None)


class WholeSchedule(Policy):
    """Plays every game of the run's schedule."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        schedule = format_of(run).schedule()
        self._passes = (Pass(schedule, numbers) for numbers in schedule.passes())

    def next_pass(self) -> Pass | None:
        return next(self._passes, None)

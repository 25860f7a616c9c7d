"""Playing until a sequential test can tell whether one bot is better than another."""

from collections.abc import Callable
from dataclasses import replace

from arena.formats import format_of
from arena.results.duel import Duel
from arena.schedules.schedule import Pass
from arena.store.reader import Run
from arena.store.records import RunState
from arena.tournament.policies.policy import Policy


class Sequential(Policy):
    """Plays a new run of one table, a pass at a time, and leaves it stored as finished."""

    def __init__(self, run: Run, duel: Callable[[Run], Duel]) -> None:
        super().__init__(run)
        self._duel = duel(run)
        self._is_playing = False

    def next_pass(self) -> Pass | None:
        if self._is_playing or self.run.banned or not self._duel.numbers:
            return None
        self._is_playing = True
        return Pass(format_of(self.run).schedule(), self._duel.numbers)

    def hear_end(self, ended: Pass, complete: bool) -> None:
        self._is_playing = False
        self._duel.advance()

    def state(self) -> RunState:
        state = self.run.state
        return state if self._duel.numbers else replace(state, deals=self._duel.done)

"""Playing until a sequential test can tell whether one bot is better than another."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil
from statistics import fmean

from arena.model.results import GameRecord
from arena.schedules.seating import orders_round_a_table
from arena.stats.sequential import Finding, SequentialTest
from arena.stats.shares import points
from arena.store.reader import Run
from arena.store.records import RunState
from arena.tournament.policies.policy import Pass, Policy
from arena.workers.jobs import Job

SHORTEST_PASS = 10
"""These deals disqualify a bot that always faults, before its forfeits could give a verdict."""
_PASS_SHARE = 0.05
"""A pass adds this share of the deals so far. Its end may be wasted, and workers wait after it."""


def passes_up_to(deals: int, cycle: int) -> Iterator[range]:
    """Yields whole cycles of deal numbers, the same at any concurrency."""
    done = 0
    while done < deals:
        size = cycle * ceil(max(SHORTEST_PASS, _PASS_SHARE * done) / cycle)
        yield range(done, done := min(deals, done + size))


class Sequential(Policy):
    """Plays a new run of one table, and gives each finished pass to the test in schedule order."""

    def __init__(self, run: Run, test: SequentialTest, new: str, old: str) -> None:
        super().__init__(run)
        self._test = test
        self._sides = (new, old)
        self._cycle = len(orders_round_a_table(run.definition.players))
        self._passes = passes_up_to(run.state.deals, self._cycle)
        self._points: defaultdict[int, list[float]] = defaultdict(list)
        self._deals = run.state.deals
        self._may_go_on = True

    def next_pass(self) -> Pass | None:
        numbers = next(self._passes, None) if self._may_go_on and not self.run.banned else None
        self._may_go_on = False
        return Pass(self.run.schedule(), numbers) if numbers else None

    def hear(self, job: Job, records: Sequence[GameRecord]) -> None:
        for game in records:
            places = (game.outcome.places[game.bots.index(side)] for side in self._sides)
            self._points[game.slot.number].append(points(*places))

    def hear_end(self, ended: Pass, complete: bool) -> None:
        if self.run.banned:
            return
        shares = [fmean(self._points.pop(number)) for number in ended.numbers]
        for at in range(0, len(shares), self._cycle):
            self._test.add(shares[at : at + self._cycle])
            if self._test.finding is not Finding.UNDECIDED:
                self._deals = ended.numbers.stop  # The run is then stored as finished.
                return
        self._may_go_on = True

    def state(self) -> RunState:
        return replace(self.run.state, deals=self._deals)

"""A round-robin that never ends, with the playing time shared equally between entrants."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from time import monotonic

from arena.model.errors import HarnessError
from arena.model.listener import Listener
from arena.model.results import GameRecord, Table
from arena.schedules.round_robin import RoundRobin
from arena.store.reader import Run
from arena.store.records import RunState, StoredBot
from arena.tournament.policies.policy import Pass, Policy
from arena.tournament.policies.provisional import ProvisionalBots
from arena.workers.jobs import Job

TURN_SECONDS = 3
LONGEST_PASS_SECONDS = 60
RETRY_SECONDS = 120
MAX_FAILURES = 5
"""So many in a row, with no game between them, are not the fault of one table."""


class Accounts:
    """The playing time of each name, whatever its versions. Time not used cannot be saved up."""

    def __init__(self) -> None:
        self._spent: defaultdict[str, float] = defaultdict(float)
        self._floor = 0.0

    def turns(self, name: str) -> float:
        return max(self._spent[name], self._floor) // TURN_SECONDS

    def serve(self, name: str) -> None:
        self._floor = max(self._floor, self.turns(name) * TURN_SECONDS)

    def charge(self, name: str, seconds: float) -> None:
        self._spent[name] = max(self._spent[name], self._floor) + seconds


class FairShare(Policy):
    """Each table is played on the time of its bot that has been provisional for longest."""

    open_ended = True

    def __init__(self, run: Run, listener: Listener, now: Callable[[], float] = monotonic) -> None:
        super().__init__(run)
        self._listener = listener
        self._now = now
        self._accounts = Accounts()
        self._provisional = ProvisionalBots(run)
        self._reviewed = now()
        self._planned_for: dict[str, StoredBot] = {}
        self._due: dict[str, Iterator[Pass]] = {}
        self._postponed: defaultdict[str, list[Pass]] = defaultdict(list)
        self._payers: dict[Table, str] = {}
        """For each table in play, the bot whose time it takes. A table has one pass at a time."""
        self._retry_at: dict[Table, float] = {}
        self._failures = 0

    def next_pass(self) -> Pass | None:
        if self._planned_for != self.run.bots:
            self._planned_for = dict(self.run.bots)
            order = list(dict.fromkeys([*self.run.state.provisional, *self.run.bots]))
            self._due = {it: self._passes_of(it, order[at + 1 :]) for at, it in enumerate(order)}
            self._postponed.clear()
        neediest = None
        for name in sorted(self._due, key=self._accounts.turns):
            found = self._free_pass_of(name)
            if not neediest and (found or self._postponed[name]):
                self._accounts.serve(neediest := name)
            if found:
                self._payers[_table_of(found)] = name
                return found
        return None

    def _passes_of(self, name: str, others: Sequence[str]) -> Iterator[Pass]:
        """Goes table by table, so that a deal's rotations end together and it is shown soon."""
        run, players = self.run, self.run.definition.players
        for numbers in run.schedule().passes():
            for rivals in combinations(sorted(others), players - 1):
                table = tuple(sorted((name, *rivals)))
                if any(run.missing(table, rotation, numbers) for rotation in range(players)):
                    yield Pass(
                        RoundRobin(table, players, numbers.stop), numbers, LONGEST_PASS_SECONDS
                    )

    def _free_pass_of(self, name: str) -> Pass | None:
        postponed = self._postponed[name]
        for earlier in filter(self._is_free, postponed):
            postponed.remove(earlier)
            return earlier
        for later in self._due[name]:
            if self._is_free(later):
                return later
            postponed.append(later)
        return None

    def _is_free(self, wanted: Pass) -> bool:
        table, now = _table_of(wanted), self._now()
        return table not in self._payers and self._retry_at.get(table, now) <= now

    def hear(self, job: Job, records: Sequence[GameRecord]) -> None:
        self._failures = 0
        for name, version in job.dealer.versions.items():
            if version != self.run.bots[name].version and not job.absent:
                self._provisional.discount(name, job.table, len(records))

    def hear_time(self, spent_on: Pass, seconds: float) -> None:
        self._accounts.charge(self._payers[_table_of(spent_on)], seconds)

    def hear_end(self, ended: Pass, complete: bool) -> None:
        name = self._payers.pop(_table_of(ended))
        if not complete:
            self._postponed[name].insert(0, ended)

    def hear_failure(self, cut_short: Pass, error: HarnessError) -> None:
        self._failures += 1
        if self._failures >= MAX_FAILURES:
            raise error
        self._listener.warn(f"a table is set aside for {RETRY_SECONDS} s: {error}")
        self._retry_at[_table_of(cut_short)] = self._now() + RETRY_SECONDS

    def state(self) -> RunState:
        if self._payers and self._now() - self._reviewed < 1:
            return self.run.state
        self._reviewed = self._now()
        return replace(self.run.state, provisional=self._provisional.remaining())


def _table_of(one_table: Pass) -> Table:
    return tuple(one_table.schedule.bots)

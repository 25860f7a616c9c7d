"""A ladder that never ends, with the playing time shared equally between entrants."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations, starmap
from math import inf
from random import Random
from time import monotonic

from arena.formats import format_of
from arena.model.errors import HarnessError
from arena.model.keys import derive_number
from arena.model.listener import Listener
from arena.model.results import GameRecord, Table
from arena.schedules.ladder import LadderTables
from arena.schedules.round_robin import RoundRobin
from arena.schedules.schedule import Pass, is_playable
from arena.store.reader import Run
from arena.store.records import RunState, StoredBot
from arena.tournament.policies.policy import Policy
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
        self._quota = run.quota
        self._reviewed = now()
        self._planned_for: dict[str, StoredBot] = {}
        self._due: dict[str, Iterator[Pass]] = {}
        self._postponed: defaultdict[str, list[Pass]] = defaultdict(list)
        self._in_play: dict[Table, range] = {}
        self._payers: dict[Table, str] = {}
        """For each table in play, the bot whose time it takes. A table has one pass at a time."""
        self._retry_at: dict[Table, float] = {}
        self._failures = 0

    def next_pass(self) -> Pass | None:
        if self._planned_for != self.run.bots:
            self._planned_for = dict(self.run.bots)
            self._quota = self.run.quota
            self._due = self._whole_field() if self._quota is None else self._sample(self._quota)
            self._postponed.clear()
        neediest = None
        for name in sorted(self._due, key=self._accounts.turns):
            found = self._free_pass_of(name)
            if not neediest and (found or self._postponed[name]):
                self._accounts.serve(neediest := name)
            if found:
                self._payers[_table_of(found)] = name
                self._in_play[_table_of(found)] = found.numbers
                return found
        return None

    def _by_waiting_time(self) -> list[str]:
        return list(dict.fromkeys([*self.run.state.provisional, *self.run.bots]))

    def _whole_field(self) -> dict[str, Iterator[Pass]]:
        order, stored = self._by_waiting_time(), self.run.rotations_stored()
        return {it: self._passes_of(it, order[at + 1 :], stored) for at, it in enumerate(order)}

    def _sample(self, quota: int) -> dict[str, Iterator[Pass]]:
        """A deal that has begun is played out first, as it is neither rated nor shown till then."""
        run, players = self.run, self.run.definition.table_size
        begun, live = run.rotations_stored(), run.live
        for table, numbers in self._in_play.items():
            begun[table] = dict.fromkeys(numbers, 0) | begun.get(table, {})
        for deal in run.left_out():
            begun.setdefault(deal.table, {})[deal.number] = players
        unfinished: defaultdict[str, list[tuple[Table, range]]] = defaultdict(list)
        banned, seatless = run.banned, run.seatless
        for table, games in begun.items():
            if is_playable(table, banned, seatless):
                seated = [it for it in table if it in live]
                numbers_left = (it for it in games if games[it] < players)
                unfinished[seated[0]] += [(table, range(it, it + 1)) for it in numbers_left]
        rng = Random(derive_number(run.dealer(()).key, "ladder", run.last_order))
        tables = LadderTables(live, players, run.state.deals, begun, rng)
        return {
            name: starmap(_pass_at, chain(unfinished[name], tables.due_to(name, quota)))
            for name in self._by_waiting_time()
        }

    def _passes_of(
        self, name: str, others: Sequence[str], stored: dict[Table, dict[int, int]]
    ) -> Iterator[Pass]:
        """Goes table by table, so that a deal's rotations end together and it is shown soon."""
        run, players = self.run, self.run.definition.table_size
        for numbers in format_of(run).schedule().passes():
            for rivals in combinations(sorted(others), players - 1):
                table = tuple(sorted((name, *rivals)))
                games = stored.get(table, {})
                if all(games.get(number) == players for number in numbers):
                    continue  # The store need not be asked.
                if any(run.missing(table, rotation, numbers) for rotation in range(players)):
                    yield _pass_at(table, numbers)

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
        if self._quota is not None:  # Such a review is cheap.
            self._reviewed = -inf
        for name, version in job.dealer.versions.items():
            if version != self.run.bots[name].version and not job.absent:
                self._provisional.discount(name, job.table, len(records))

    def hear_time(self, spent_on: Pass, seconds: float) -> None:
        self._accounts.charge(self._payers[_table_of(spent_on)], seconds)

    def hear_end(self, ended: Pass, complete: bool) -> None:
        name = self._payers.pop(_table_of(ended))
        del self._in_play[_table_of(ended)]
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


def _pass_at(table: Table, numbers: range) -> Pass:
    return Pass(RoundRobin(table, len(table), numbers.stop), numbers, LONGEST_PASS_SECONDS)


def _table_of(one_table: Pass) -> Table:
    return tuple(one_table.schedule.bots)

"""Keeping a ladder's totals up to date, by reading only the tables that have changed."""

from collections import defaultdict
from collections.abc import Mapping, Set
from itertools import combinations

from arena.model.results import Table
from arena.objectives import objective_of
from arena.objectives.objective import Objective
from arena.results.ladder.totals import LadderTotals
from arena.stats.shares import Pair, Share
from arena.store.reader import Run
from arena.store.records import StoredBot
from arena.store.rows import TIME_SCALE, GameSummary


class TableWatcher:
    """Whoever else keeps figures by table can be told of the changes."""

    def clear(self) -> None:
        pass

    def put(self, run: Run, table: Table, games: list[GameSummary]) -> None:
        """Takes all the games that the table now has, in schedule order."""


class LadderCount:
    def __init__(self, run: Run, watcher: TableWatcher | None = None) -> None:
        self._watcher = watcher or TableWatcher()
        self._start(run)
        self.update(run)

    def _start(self, run: Run) -> None:
        self.totals = LadderTotals(run.definition)
        self.head_to_head: defaultdict[str, dict[str, Share]] = defaultdict(dict)
        self._orders: dict[Table, list[int]] = {}
        self._learned: dict[Table, Objective] = {}
        self._last_order = 0
        self._bots: Mapping[str, StoredBot] = {}
        self._out: tuple[Set[str], Set[str]] = frozenset(), frozenset()
        """The banned and the seatless, as they were when the totals were last changed."""
        self._settings = _settings_of(run)
        self._watcher.clear()

    def update(self, run: Run) -> None:
        """Everything is read again only after a changed setting, or when games were set aside."""
        if self._settings != _settings_of(run) or self._bots.keys() - run.bots.keys():
            self._start(run)
        self._read_changes(run)
        if self.totals.games != run.game_count:
            self._start(run)
            self._read_changes(run)

    def _read_changes(self, run: Run) -> None:
        out = run.banned, run.seatless
        changed = {name for name, bot in self._bots.items() if run.bots[name] != bot}
        new = run.orders_after(self._last_order)
        stale = [it for it in self._orders if not changed.isdisjoint(it)] if changed else []
        pairs: set[Pair] = set()
        for table in dict.fromkeys([*stale, *new]):
            games = run.timed_results([*self._orders.pop(table, ()), *new.get(table, ())])
            counted = [it for it in games if it.summary.order <= self._last_order]
            current = [it for it in games if not it.is_retired]
            self.totals.add_table(counted, *self._out, -1)
            self._learned[table] = self.totals.add_table(current, *out, 1)
            self._watcher.put(run, table, [it.summary for it in current])
            if current:
                self._orders[table] = [it.summary.order for it in current]
            else:
                del self._learned[table]
            pairs.update(combinations(table, 2))
        for pair in pairs:
            self._put_pair(*pair)
        self._last_order, self._bots, self._out = run.last_order, dict(run.bots), out

    def _put_pair(self, first: str, second: str) -> None:
        if (count := self.totals.shares.get((first, second))) and count.games:
            self.head_to_head[first][second] = share = count.share()
            self.head_to_head[second][first] = share.opposite()
        else:
            self.head_to_head[first].pop(second, None)
            self.head_to_head[second].pop(first, None)

    def objective(self, run: Run) -> Objective:
        """Returns one that has learned every deal."""
        objective = objective_of(run.definition)
        for learned in self._learned.values():
            objective.learn_from(learned)
        return objective

    def move_times(self) -> dict[str, dict[float, int]]:
        codes = self.totals.time_codes
        return {bot: {TIME_SCALE[it]: n for it, n in codes[bot].items() if n} for bot in self._bots}


def _settings_of(run: Run) -> object:
    definition = run.definition
    return definition.seed, definition.objective, definition.score_range, run.state.closed

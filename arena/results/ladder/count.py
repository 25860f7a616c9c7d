"""Keeping a ladder's totals up to date, by reading only the tables that have changed."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import permutations

from arena.model.results import Table
from arena.results.ladder.totals import Totals
from arena.results.scores import ScoreScale
from arena.stats.means import Mean
from arena.stats.shares import Share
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
        self._start(run, ScoreScale(run.definition.score_range))
        self.update(run)

    def _start(self, run: Run, scale: ScoreScale) -> None:
        self.totals = Totals(run.definition, run.draws_chance, scale)
        self.head_to_head: defaultdict[str, dict[str, Share]] = defaultdict(dict)
        self.scores_against: defaultdict[str, dict[str, Mean]] = defaultdict(dict)
        self._orders: dict[Table, list[int]] = {}
        self._last_order = 0
        self._bots: Mapping[str, StoredBot] = {}
        self._settings = _settings_of(run)
        self._watcher.clear()

    def update(self, run: Run) -> None:
        """Everything is read again only for a score beyond all before, or a changed setting."""
        if self._settings != _settings_of(run) or self._bots.keys() - run.bots.keys():
            self._start(run, self.totals.scale)
        self._read_changes(run)
        while (
            vars(scale := self.totals.true_scale()) != vars(self.totals.scale)
            or self.totals.games != run.game_count
        ):
            self._start(run, scale)
            self._read_changes(run)

    def _read_changes(self, run: Run) -> None:
        was_banned, banned = {it.name for it in self._bots.values() if it.ban}, run.banned
        changed = {name for name, bot in self._bots.items() if run.bots[name] != bot}
        new = run.orders_after(self._last_order)
        stale = [it for it in self._orders if not changed.isdisjoint(it)] if changed else []
        pairs: set[tuple[str, str]] = set()
        for table in dict.fromkeys([*stale, *new]):
            games = run.timed_results([*self._orders.pop(table, ()), *new.get(table, ())])
            counted = [it for it in games if it.summary.order <= self._last_order]
            current = [it for it in games if not it.is_retired]
            self.totals.add_table(counted, was_banned, -1)
            self.totals.add_table(current, banned, 1)
            self._watcher.put(run, table, [it.summary for it in current])
            if current:
                self._orders[table] = [it.summary.order for it in current]
            pairs.update(permutations(table, 2))
        for bot, rival in pairs:
            self._put_pair(bot, rival, by_score=run.definition.objective == "score")
        self._last_order, self._bots = run.last_order, dict(run.bots)

    def _put_pair(self, bot: str, rival: str, *, by_score: bool) -> None:
        count = self.totals.shares.get((min(bot, rival), max(bot, rival)))
        if not (count and count.games):
            self.head_to_head[bot].pop(rival, None)
            self.scores_against[bot].pop(rival, None)
            return
        self.head_to_head[bot][rival] = count.share() if bot < rival else count.share().opposite()
        if by_score:
            self.scores_against[bot][rival] = self.totals.pair_means[bot, rival].mean()

    def move_times(self) -> dict[str, dict[float, int]]:
        codes = self.totals.time_codes
        return {bot: {TIME_SCALE[it]: n for it, n in codes[bot].items() if n} for bot in self._bots}


def _settings_of(run: Run) -> object:
    definition = run.definition
    return definition.seed, definition.objective, definition.score_range, run.state.closed

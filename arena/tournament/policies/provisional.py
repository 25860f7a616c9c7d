"""Which versions have yet to play all their games, and so have a provisional rating."""

from collections import Counter
from math import comb

from arena.model.results import Table
from arena.store.reader import Run


class ProvisionalBots:
    """Games against a rival's earlier versions count, or its submissions would hold others back."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._games: dict[str, tuple[int, Counter[Table]]] = {}
        live = run.live
        entered = (order for it, order in run.state.provisional.items() if it in live)
        self._counted = min(entered, default=run.last_order)

    def _games_of(self, name: str) -> Counter[Table]:
        version = self._run.bots[name].version
        if name not in self._games or self._games[name][0] != version:
            self._games[name] = (version, Counter())
        return self._games[name][1]

    def discount(self, name: str, table: Table, games: int) -> None:
        """Leaves out games that an earlier version of this bot ended after it was replaced."""
        self._games_of(name)[table] -= games

    def remaining(self) -> dict[str, int]:
        """Counts the new games, and returns the part of `RunState.provisional` that still holds."""
        run, entered = self._run, self._run.state.provisional
        games = {name: self._games_of(name) for name in entered}
        for order, table in run.tables_since(self._counted):
            self._counted = order
            for name in table:
                if order > entered.get(name, order):
                    games[name][table] += 1
        players, live = run.definition.table_size, run.live
        games = {name: it.copy() for name, it in games.items()}
        for deal in run.left_out():
            for name in games.keys() & deal.table:
                games[name][deal.table] += players
        if (quota := run.quota) is not None:
            lacking = {it for it in entered if it not in live or games[it].total() < max(1, quota)}
            return {name: order for name, order in entered.items() if name in lacking}
        due, full = max(1, comb(max(0, len(live) - 1), players - 1)), run.state.deals * players

        def finished(tables: Counter[Table]) -> int:
            return sum(count >= full and live.issuperset(it) for it, count in tables.items())

        return {name: order for name, order in entered.items() if finished(games[name]) < due}

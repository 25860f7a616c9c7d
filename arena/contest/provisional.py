"""Which versions have yet to play the whole field, and so have a provisional rating."""

from collections import Counter, defaultdict
from math import comb

from arena.model.results import Table
from arena.store.writer import RunWriter


class ProvisionalBots:
    """Games against a rival's earlier versions count, or its submissions would hold others back."""

    def __init__(self, run: RunWriter) -> None:
        self._run = run
        self._entered = run.provisional
        self._games: defaultdict[str, Counter[Table]] = defaultdict(Counter)
        self._counted = min(self._entered.values(), default=run.last_order)

    def add(self, name: str) -> None:
        self._entered.pop(name, None)
        self._games.pop(name, None)
        self._entered[name] = self._run.last_order
        self._run.put_provisional(self._entered)

    def seniority(self) -> list[str]:
        """The newcomers, from the one that has waited longest, and then the others."""
        return [*self._entered, *(name for name in self._run.bots if name not in self._entered)]

    def review(self) -> None:
        run, definition = self._run, self._run.definition
        for order, table in run.tables_since(self._counted):
            self._counted = order
            for name in table:
                if order > self._entered.get(name, order):
                    self._games[name][table] += 1
        live, full = run.bots.keys() - run.banned, definition.deals * definition.players
        due = max(1, comb(max(0, len(live) - 1), definition.players - 1))
        for name, games in list(self._games.items()):
            if len(games) >= due and due <= sum(
                count >= full and live.issuperset(table) for table, count in games.items()
            ):
                del self._entered[name], self._games[name]
                run.put_provisional(self._entered)
        run.commit()

"""The tables of a ladder that is too large for every bot to play all of them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import combinations, count, permutations
from math import comb
from random import Random

from arena.model.results import Table

DEALS_AT_A_TABLE = 4
"""A bot plays this many in a row. Fewer would meet more rivals, but start more processes."""


def quota_for(budget: int, bots: int, live: int, players: int, deals: int) -> int | None:
    """Returns the games that each bot is to play, or None while the budget covers all tables."""

    def whole(field: int) -> int:
        return comb(max(0, field - 1), players - 1) * deals * players

    if whole(bots) <= budget:
        return None
    step = players * DEALS_AT_A_TABLE
    return min(whole(live), budget // step * step or players)


class LadderTables:
    """Seats a bot with the rivals that it has met least, until it has its quota of games."""

    def __init__(
        self,
        live: Collection[str],
        players: int,
        deals: int,
        begun: Mapping[Table, Iterable[int]],
        rng: Random,
    ) -> None:
        """`begun` has the deal numbers that are stored or in play."""
        self._live = sorted(live)
        self._players = players
        self._deals = deals
        self._rng = rng
        self._begun: defaultdict[Table, set[int]] = defaultdict(set)
        self._games: Counter[str] = Counter()
        self._met: Counter[tuple[str, str]] = Counter()
        for table, numbers in begun.items():
            if all(name in live for name in table):
                self._begin(table, set(numbers))

    def due_to(self, name: str, quota: int) -> Iterator[tuple[Table, range]]:
        """Each table counts as begun once it is yielded, also for the rivals at it."""
        while (lacking := quota - self._games[name]) > 0 and name in self._live:
            table = next(filter(self._has_deals, self._tables_for(name, quota)), None)
            if table is None:
                return
            numbers = self._next_numbers(table, min(DEALS_AT_A_TABLE, lacking // self._players))
            self._begin(table, numbers)
            yield table, numbers

    def _next_numbers(self, table: Table, most: int) -> range:
        begun = self._begun[table]
        first = next(it for it in count() if it not in begun)
        ends = (it for it in count(first + 1) if it in begun or it >= first + most)
        return range(first, min(self._deals, next(ends)))

    def _tables_for(self, name: str, quota: int) -> Iterator[Table]:
        """Among rivals that it has met equally often, those who also lack games come first."""
        rivals = [it for it in self._live if it != name]
        self._rng.shuffle(rivals)
        rivals.sort(key=lambda it: (self._met[name, it], self._games[it] >= quota))
        return (tuple(sorted((name, *it))) for it in combinations(rivals, self._players - 1))

    def _has_deals(self, table: Table) -> bool:
        return len(self._begun.get(table, ())) < self._deals

    def _begin(self, table: Table, numbers: Collection[int]) -> None:
        self._begun[table].update(numbers)
        for name in table:
            self._games[name] += len(numbers) * self._players
        for pair in permutations(table, 2):
            self._met[pair] += len(numbers)

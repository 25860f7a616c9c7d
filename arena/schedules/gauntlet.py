"""Each entrant against the baselines, and never against another entrant."""

from collections.abc import Collection, Iterable, Iterator
from heapq import merge
from itertools import combinations
from math import comb

from arena.model.results import Table
from arena.schedules.schedule import Block, Schedule, gathered


class Gauntlet(Schedule):
    kind = "gauntlet"

    def __init__(
        self, bots: Iterable[str], players: int, deals: int, baselines: Collection[str]
    ) -> None:
        super().__init__(bots, players, deals)
        self._baselines = sorted(baselines)
        self._entrants = [bot for bot in self.bots if bot not in baselines]
        self.table_count = len(self._entrants) * comb(len(baselines), players - 1)

    def tables(self) -> Iterator[Table]:
        return merge(*map(self._tables_with, self._entrants))

    def _tables_with(self, entrant: str) -> Iterator[Table]:
        for rivals in combinations(self._baselines, self.players - 1):
            yield tuple(sorted([entrant, *rivals]))

    def tables_of(self, bot: str) -> int:
        if bot in self._baselines:
            return len(self._entrants) * comb(len(self._baselines) - 1, self.players - 2)
        return comb(len(self._baselines), self.players - 1)

    def _split(self, warm: int) -> Iterator[Block]:
        return gathered((it for bot in self._entrants for it in self._tables_with(bot)), warm)

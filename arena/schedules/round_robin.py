"""Every combination of bots."""

from collections import Counter
from collections.abc import Iterable, Iterator, Set
from functools import partial
from itertools import chain, combinations, combinations_with_replacement, product
from math import comb

from arena.model.results import Table
from arena.schedules.schedule import Block, Schedule


class RoundRobin(Schedule):
    kind = "round-robin"

    def __init__(self, bots: Iterable[str], players: int, deals: int) -> None:
        super().__init__(bots, players, deals)
        self.table_count = comb(len(self.bots), players)

    def tables(self) -> Iterator[Table]:
        return combinations(self.bots, self.players)

    def tables_of(self, bot: str) -> int:
        return comb(len(self.bots) - 1, self.players - 1)

    def playable_tables(self, out: Set[str], seatless: Set[str] = frozenset()) -> int:
        live, seats = len(self.bots) - len(out | seatless), self.players
        absent = len(out - seatless)
        return sum(comb(live, it) * comb(absent, seats - it) for it in range(2, seats + 1))

    def _split(self, warm: int) -> Iterator[Block]:
        """A block fills its seats from a few groups of bots. Neighbours share most of theirs."""
        size = max(1, warm // self.players)
        groups = [tuple(self.bots[at : at + size]) for at in range(0, len(self.bots), size)]
        for chosen in combinations_with_replacement(groups, self.players):
            seats = Counter(chosen)
            if all(count <= len(group) for group, count in seats.items()):
                yield Block(frozenset(chain(*seats)), partial(_tables, list(seats.items())))


def _tables(seats: list[tuple[Table, int]]) -> Iterator[Table]:
    (group, count), *others = seats
    for first in combinations(group, count):
        for rest in product(*(combinations(*other) for other in others)):
            yield tuple(chain(first, *rest))

"""Every combination of bots, in schedule order and in an order that is cheap to play."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, combinations, combinations_with_replacement, product
from math import comb

from arena.model.results import Slot, Table

FIRST_PASS = 8
LONGEST_PASS = 1024


@dataclass(frozen=True)
class Block:
    """Tables that draw on few enough bots for all of them to stay running."""

    seats: tuple[tuple[Table, int], ...]
    """Groups of bots, each with the seats that it fills."""

    @property
    def bots(self) -> frozenset[str]:
        return frozenset(bot for group, _ in self.seats for bot in group)

    def tables(self) -> Iterator[Table]:
        (group, count), *others = self.seats
        for first in combinations(group, count):
            for rest in product(*(combinations(*other) for other in others)):
                yield tuple(chain(first, *rest))


class RoundRobin:
    def __init__(self, bots: Iterable[str], players: int, deals: int) -> None:
        self.bots = sorted(bots)
        self.players = players
        self.deals = deals
        self.table_count = comb(len(self.bots), players)
        self.games_per_deal = self.table_count * players
        self.game_count = self.games_per_deal * deals
        self.games_per_bot = comb(len(self.bots) - 1, players - 1) * players * deals

    def slots(self) -> Iterator[Slot]:
        """Schedule order, which is that of export and of rating."""
        for number in range(self.deals):
            for table in combinations(self.bots, self.players):
                for rotation in range(self.players):
                    yield Slot(number, table, rotation)

    def passes(self) -> Iterator[range]:
        """The deal numbers in growing runs, so an early ranking is balanced and starts are rare."""
        done, size = 0, FIRST_PASS
        while done < self.deals:
            end = self.deals if self.deals - done < 1.5 * size else done + size
            yield range(done, end)
            done, size = end, min(4 * size, LONGEST_PASS)

    def blocks(self, warm: int) -> Iterator[Block]:
        """Every table once, in blocks of at most `warm` bots. Neighbours share most of theirs."""
        size = len(self.bots) if len(self.bots) <= warm else max(1, warm // self.players)
        groups = [tuple(self.bots[at : at + size]) for at in range(0, len(self.bots), size)]
        for chosen in combinations_with_replacement(groups, self.players):
            seats = Counter(chosen)
            if all(count <= len(group) for group, count in seats.items()):
                yield Block(tuple(seats.items()))

"""What every schedule offers. None holds its tables or games in memory."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass

from arena.model.results import Slot, Table

FIRST_PASS = 8
LONGEST_PASS = 1024


@dataclass(frozen=True)
class Block:
    """Tables that draw on few enough bots for all of them to stay running."""

    bots: frozenset[str]
    tables: Callable[[], Iterable[Table]]


class Schedule(ABC):
    """Each table plays `deals` deals, once in every rotation."""

    kind: str
    table_count: int

    def __init__(self, bots: Iterable[str], players: int, deals: int) -> None:
        self.bots = sorted(bots)
        self.players = players
        """The bots at a table. With teams, each of them has several seats."""
        self.rotations = players
        self.deals = deals

    @abstractmethod
    def tables(self) -> Iterator[Table]:
        """Sorted."""

    @abstractmethod
    def tables_of(self, bot: str) -> int: ...

    @property
    def games_per_deal(self) -> int:
        return self.table_count * self.rotations

    @property
    def game_count(self) -> int:
        return self.games_per_deal * self.deals

    def games_of(self, bot: str) -> int:
        return self.tables_of(bot) * self.rotations * self.deals

    def playable_tables(self, out: Set[str], seatless: Set[str] = frozenset()) -> int:
        if not out:
            return self.table_count
        return sum(is_playable(table, out, seatless) for table in self.tables())

    def slots(self) -> Iterator[Slot]:
        """Schedule order, which is that of export and of rating."""
        for number in range(self.deals):
            for table in self.tables():
                for rotation in range(self.rotations):
                    yield Slot(number, table, rotation)

    def passes(self) -> Iterator[range]:
        """The deal numbers in growing runs, so an early ranking is balanced and starts are rare."""
        done, size = 0, FIRST_PASS
        while done < self.deals:
            end = self.deals if self.deals - done < 1.5 * size else done + size
            yield range(done, end)
            done, size = end, min(4 * size, LONGEST_PASS)

    def blocks(self, warm: int) -> Iterator[Block]:
        """Every table once, in blocks of at most `warm` bots."""
        if len(self.bots) <= warm:
            yield Block(frozenset(self.bots), self.tables)
        else:
            yield from self._split(warm)

    def _split(self, warm: int) -> Iterator[Block]:
        return gathered(self.tables(), warm)


@dataclass(frozen=True, eq=False)
class Pass:
    """These deal numbers at all the tables of a schedule, in every rotation or in one."""

    schedule: Schedule
    numbers: range
    seconds: float = math.inf
    """Once workers have spent this much time on the pass, it is cut short."""
    only_rotation: int | None = None


def is_playable(table: Table, out: Set[str], seatless: Set[str]) -> bool:
    """The substitute sits in for a bot that is out, unless that bot gets no seat at all."""
    return seatless.isdisjoint(table) and sum(bot not in out for bot in table) >= 2


def gathered(tables: Iterable[Table], warm: int) -> Iterator[Block]:
    """Runs of neighbouring tables."""
    bots: frozenset[str] = frozenset()
    run: list[Table] = []
    for table in tables:
        if len(bots.union(table)) > warm:
            yield Block(bots, run.copy)
            bots, run = frozenset(), []
        bots = bots.union(table)
        run.append(table)
    yield Block(bots, run.copy)

"""The places in a bracket, and the tables that may come up."""

from collections.abc import Iterable, Iterator, Set

from arena.model.results import Table
from arena.schedules.round_robin import RoundRobin
from arena.schedules.schedule import Schedule


def rounds_for(bots: int) -> int:
    return max(1, (bots - 1).bit_length())


def seeds_in_order(bots: int) -> list[int]:
    """Returns the seeds of the first round, from 1. Those beyond the field are byes.

    The best meets the worst, and the best two can meet only in the final.
    """
    seeds = [1]
    for _ in range(rounds_for(bots)):
        seeds = [it for seed in seeds for it in (seed, 2 * len(seeds) + 1 - seed)]
    return seeds


class AnyTies(RoundRobin):
    """Any two bots may meet. The counts are the most that one knockout can have."""

    kind = "knockout"

    def __init__(self, bots: Iterable[str], deals: int) -> None:
        super().__init__(bots, 2, deals)
        self.table_count = max(0, len(self.bots) - 1)

    def tables_of(self, bot: str) -> int:
        return rounds_for(len(self.bots))

    def playable_tables(self, out: Set[str], seatless: Set[str] = frozenset()) -> int:
        return max(0, len(set(self.bots) - out - seatless) - 1)


class OpenTies(Schedule):
    kind = "knockout"

    def __init__(self, tables: Iterable[Table], deals: int) -> None:
        self._tables = sorted(tables)
        super().__init__((bot for table in self._tables for bot in table), 2, deals)
        self.table_count = len(self._tables)

    def tables(self) -> Iterator[Table]:
        return iter(self._tables)

    def tables_of(self, bot: str) -> int:
        return 1

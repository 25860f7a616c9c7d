"""A fair part of the tables, where all of them would have more games than `max_games`."""

from collections import Counter, deque
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice, repeat
from math import ceil
from random import Random

from arena.formats.roles.schedule import EveryTable
from arena.model.keys import derive
from arena.model.results import Table
from arena.schedules.circle import Shape
from arena.schedules.schedule import Schedule
from arena.store.records import Design

MOST_TABLES = 50_000
"""A run stores every one of them."""
_LEAST_FOR_A_BOT = 3
"""With fewer tables each, the bots would fall into groups that never meet."""
_TRIES = 300_000


class ListedTables(Schedule):
    """Each shape of the design is one table, and is not turned."""

    kind = "balanced by role"

    def __init__(self, design: Design, rotations: int, deals: int) -> None:
        super().__init__(design.circle, len(design.shapes[0]), deals)
        self.rotations = rotations
        self.table_count = len(design.shapes)
        self._design = design

    @cached_property
    def _tables(self) -> list[Table]:
        circle = self._design.circle
        return sorted(tuple(sorted(circle[at] for at in shape)) for shape in self._design.shapes)

    @cached_property
    def _seats(self) -> Counter[str]:
        return Counter(chain.from_iterable(self._tables))

    def tables(self) -> Iterator[Table]:
        return iter(self._tables)

    def tables_of(self, bot: str) -> int:
        return self._seats[bot]


def fewest_tables(whole: EveryTable) -> int:
    per_role = (len(bots) / whole.seats[role] for role, bots in whole.groups.items())
    return min(whole.table_count, ceil(_LEAST_FOR_A_BOT * max(per_role)))


def make_design(whole: EveryTable, count: int, key: bytes) -> Design:
    """The seed decides the circle, so nobody picks their rivals by their name."""
    count = min(count, MOST_TABLES)
    groups = [
        sorted(it, key=lambda bot: derive(key, "circle", bot)) for it in whole.groups.values()
    ]
    circle = tuple(chain(*groups))
    if 2 * count <= whole.table_count:
        return Design(circle, tuple(_even_tables(whole, count)))
    # Where most tables are wanted, it is easier to find those to leave out.
    unwanted = set(_even_tables(whole, whole.table_count - count))
    position = {bot: at for at, bot in enumerate(circle)}
    every = (tuple(sorted(position[bot] for bot in table)) for table in whole.tables())
    return Design(circle, tuple(islice((it for it in every if it not in unwanted), count)))


def _even_tables(whole: EveryTable, count: int) -> list[Shape]:
    """Going through a role's bots again and again gives each as many seats, to within one."""
    rng, first = Random(0), 0
    tables: list[list[int]] = [[] for _ in range(count)]
    for role, bots in whole.groups.items():
        positions = range(first, first := first + len(bots))
        turns = chain.from_iterable(rng.sample(positions, len(bots)) for _ in repeat(None))
        for table in tables:
            table += islice(turns, whole.seats[role])
    return _distinct(tables, rng)


def _distinct(tables: list[list[int]], rng: Random) -> list[Shape]:
    """Mends a table that repeats another or a bot by trading a seat, which changes no one's count.

    A table that no trade has mended is left out.
    """
    seats = len(tables[0])
    taken: dict[frozenset[int], list[int]] = {}
    flawed: deque[list[int]] = deque()

    def enter(table: list[int]) -> None:
        bots = frozenset(table)
        if len(bots) < seats or taken.setdefault(bots, table) is not table:
            flawed.append(table)

    for table in tables:
        enter(table)
    for _ in range(_TRIES):
        if not flawed:
            break
        table, other, seat = flawed[-1], rng.choice(tables), rng.randrange(seats)
        traded = [*table[:seat], other[seat], *table[seat + 1 :]]
        is_sound = taken.get(frozenset(other)) is other
        is_better = len(set(traded)) >= min(seats, len(set(table)) + 1)
        if is_sound and is_better and frozenset(traded) not in taken:
            del taken[frozenset(other)], flawed[-1]
            table[seat], other[seat] = other[seat], table[seat]
            enter(table)
            enter(other)
        else:
            flawed.rotate()
    return [tuple(sorted(bots)) for bots in taken]

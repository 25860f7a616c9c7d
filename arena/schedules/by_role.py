"""Every combination of bots in which each has a seat of its own role."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations, product
from math import comb, lcm, prod

from arena.model.results import Table
from arena.schedules.schedule import Schedule


def rotations_for(roles: Sequence[str]) -> int:
    """Returns the games in which every bot gets each seat of its role equally often."""
    return lcm(*Counter(roles).values())


class ByRole(Schedule):
    kind = "round-robin by role"

    def __init__(self, role_of: Mapping[str, str], roles: Sequence[str], deals: int) -> None:
        """`roles` has one for each bot at a table."""
        super().__init__(role_of, len(roles), deals)
        self.rotations = rotations_for(roles)
        self._role_of = role_of
        self._seats = Counter(roles)
        self._groups = {it: [bot for bot in self.bots if role_of[bot] == it] for it in self._seats}
        self.table_count = prod(comb(len(self._groups[it]), self._seats[it]) for it in self._seats)

    def tables(self) -> Iterator[Table]:
        parts = (combinations(self._groups[it], self._seats[it]) for it in self._seats)
        return iter(sorted(tuple(sorted(chain(*it))) for it in product(*parts)))

    def tables_of(self, bot: str) -> int:
        role = self._role_of[bot]
        return self.table_count * self._seats[role] // len(self._groups[role])

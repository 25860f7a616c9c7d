"""Every combination of bots that fills the roles."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from arena.model.results import Table
from arena.schedules.roles import Role, count_tables, rotations_for, tables_filling
from arena.schedules.schedule import Schedule


class EveryTable(Schedule):
    kind = "round-robin by role"

    def __init__(self, role_of: Mapping[str, Role], seats: Sequence[Role], deals: int) -> None:
        """`seats` has the role of each bot at a table."""
        super().__init__(role_of, len(seats), deals)
        self.rotations = rotations_for(seats)
        self.seats = Counter(seats)
        self.groups = {role: [it for it in self.bots if role_of[it] == role] for role in self.seats}
        self.table_count = count_tables(role_of, self.seats)
        self._role_of = role_of

    def tables(self) -> Iterator[Table]:
        return tables_filling(self._role_of, self.seats)

    def tables_of(self, bot: str) -> int:
        role = self._role_of[bot]
        return self.table_count * self.seats[role] // len(self.groups[role])

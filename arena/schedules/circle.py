"""Tables at which every bot sits equally often, though not every combination does.

The bots stand on a circle. A shape is `players` places on it, and turning a shape once round gives
as many tables as there are bots, with every bot at `players` of them.
"""

from collections.abc import Iterator, Sequence

from arena.model.results import Table
from arena.schedules.schedule import Schedule

Shape = tuple[int, ...]


class Turned(Schedule):
    def __init__(self, circle: Sequence[str], shapes: Sequence[Shape], deals: int) -> None:
        super().__init__(circle, len(shapes[0]), deals)
        self.shapes = shapes
        self.table_count = len(shapes) * len(circle)
        self._circle = circle

    def tables(self) -> Iterator[Table]:
        circle = self._circle
        for bot in self.bots:
            at = circle.index(bot)
            own = (
                tuple(sorted(circle[(at + place - anchor) % len(circle)] for place in shape))
                for shape in self.shapes
                for anchor in shape
            )
            yield from sorted(table for table in own if table[0] == bot)

    def tables_of(self, bot: str) -> int:
        return len(self.shapes) * self.players

"""The tables of a race. A field that is too large for a round-robin draws some for each deal."""

from collections.abc import Iterable, Sequence

from arena.model.keys import derive
from arena.schedules.circle import Turned
from arena.schedules.round_robin import RoundRobin

MOST_TABLES = 500
"""With more tables than this for each bot, a race is large."""
_SHAPES = 8


class LargeRace(RoundRobin):
    """Any table may come up. The counts are the most that one deal number can have."""

    def __init__(self, bots: Iterable[str], players: int, deals: int) -> None:
        super().__init__(bots, players, deals)
        self.table_count = _SHAPES * len(self.bots)

    def tables_of(self, bot: str) -> int:
        return _SHAPES * self.players

    def drawn(self, field: Sequence[str], key: bytes, number: int) -> Turned | None:
        """Returns the tables of one deal number, or None once the field can play all of them.

        Each bot has a lot of its own, so taking one out leaves most of the tables as they were.
        """
        if RoundRobin(field, self.players, 1).table_count <= _SHAPES * len(field):
            return None
        circle = sorted(field, key=lambda bot: derive(key, "race", number, bot))
        # A longer step could come round the circle, and give a table twice.
        steps = range(1, 1 + min(_SHAPES, (len(field) - 1) // self.players))
        shapes = [tuple(range(0, step * self.players, step)) for step in steps]
        return Turned(circle, shapes, self.deals)


def race_schedule(bots: Iterable[str], players: int, deals: int) -> RoundRobin:
    whole = RoundRobin(bots, players, deals)
    is_large = whole.table_count * players > MOST_TABLES * len(whole.bots)
    return LargeRace(whole.bots, players, deals) if is_large else whole

"""Every combination of bots plays every deal."""

from arena.formats.format import Format
from arena.schedules.round_robin import RoundRobin


class WholeRoundRobin(Format):
    name = "round-robin"
    advice_if_large = "set max_games for a balanced part of it"

    def schedule(self) -> RoundRobin:
        return RoundRobin(self.bots, self.definition.table_size, self.definition.deals)

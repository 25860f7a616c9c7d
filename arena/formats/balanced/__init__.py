"""A fair part of a round-robin that has more games than `max_games`."""

from dataclasses import replace

from arena.formats.balanced.schedule import Balanced, make_design, shape_count
from arena.formats.thinned import Thinnable
from arena.model.errors import SettingError
from arena.model.keys import seed_key
from arena.model.text import span
from arena.schedules.round_robin import RoundRobin
from arena.schedules.schedule import Schedule
from arena.store.records import Definition, Design


class BalancedPart(Thinnable):
    name = "balanced"

    def is_asked_for(self, max_games: int | None) -> bool:
        return max_games is not None and self.schedule().game_count > max_games

    def thinned(self, max_games: int) -> Definition:
        bots, players, deals = len(self.bots), self.definition.table_size, self.definition.deals
        count = shape_count(bots, players, max_games // (players * deals))
        if count == 0:
            least = min(bots, self.schedule().table_count) * players * deals
            cause = f"{bots} bots need at least {least:,} games at {deals:,} deals a table"
            raise SettingError("max_games", f"{cause}; raise it, or lower deals")
        design = make_design(self.bots, players, count, seed_key(self.definition.seed))
        return replace(self.definition, design=design)

    def whole(self) -> Schedule:
        return RoundRobin(self.bots, self.definition.table_size, self.definition.deals)

    def part(self, design: Design) -> Schedule:
        return Balanced(design, self.definition.deals)

    def facts(self) -> dict[str, str]:
        if not isinstance(schedule := self.schedule(), Balanced):
            return super().facts()
        return {"Pairs": f"each meets at {span(schedule.meetings())} of them"}

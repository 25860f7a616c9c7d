"""A round-robin in which each bot has a seat of its own role, and is ranked within that role."""

from dataclasses import replace

from arena.formats.roles.part import ListedTables, fewest_tables, make_design
from arena.formats.roles.schedule import EveryTable
from arena.formats.thinned import Thinnable
from arena.model.errors import SettingError
from arena.model.keys import seed_key
from arena.schedules.schedule import Schedule
from arena.store.records import Definition, Design


class ByRole(Thinnable):
    name = "roles"

    def is_asked_for(self, max_games: int | None) -> bool:
        return bool(self.definition.roles)

    def thinned(self, max_games: int) -> Definition:
        whole = self.whole()
        games_a_table = whole.rotations * whole.deals
        if max_games < (least := fewest_tables(whole) * games_a_table):
            cause = f"{len(self.bots)} bots need at least {least:,} games"
            advice = "raise it, or lower deals"
            raise SettingError("max_games", f"{cause} at {whole.deals:,} deals a table; {advice}")
        design = make_design(whole, max_games // games_a_table, seed_key(self.definition.seed))
        return replace(self.definition, design=design)

    def part(self, design: Design) -> Schedule:
        return ListedTables(design, self.definition.rotations, self.definition.deals)

    def whole(self) -> EveryTable:
        role_of = {name: bot.fingerprint.role for name, bot in self.bots.items()}
        return EveryTable(role_of, self.definition.roles, self.definition.deals)

    def notes(self, *, settled: bool) -> list[str]:
        return ["Each bot is ranked among those of its role. Figures do not compare across roles."]

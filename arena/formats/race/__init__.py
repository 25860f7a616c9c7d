"""A search for the best few bots, which drops the others as soon as that is safe."""

from arena.formats.format import Format
from arena.formats.race.progress import RaceProgress
from arena.formats.race.schedule import race_schedule
from arena.model.errors import SettingError
from arena.model.text import counted
from arena.schedules.schedule import Schedule
from arena.store.reader import Run


class Race(Format):
    name = "race"
    is_adaptive = True

    def is_asked_for(self, max_games: int | None) -> bool:
        return self.definition.top is not None

    def check(self) -> None:
        if self.definition.roles:
            raise SettingError("bots", "a race compares all its bots, so with roles leave out top")
        if any(bot.baseline for bot in self.bots.values()):
            raise SettingError(
                "top", "a race plays whole round-robins, so it cannot have baselines"
            )
        if self.definition.shared_deals:
            raise SettingError("shared_deals", "needs a gauntlet, so it cannot stand beside top")

    def schedule(self) -> Schedule:
        return race_schedule(self.bots, self.definition.table_size, self.definition.deals)

    def progress(self, run: Run) -> RaceProgress:
        return RaceProgress(run, self.schedule())

    @property
    def _goal(self) -> str:
        top = self.definition.top
        return "first place" if top == 1 else f"the first {top:,} places"

    def announcement(self) -> str:
        return f"a race for {self._goal}, at most {counted(self.schedule().game_count, 'game')}"

    def facts(self) -> dict[str, str]:
        return {"Race": f"for {self._goal}; the figures hold if no bot is dropped"}

    def notes(self, *, settled: bool) -> list[str]:
        state = "now settled" if settled else "not settled"
        return [f"A race for {self._goal}, {state}. The dropped stand below all who stayed longer."]

    def doubt(self, *, settled: bool) -> str | None:
        return None if settled else f"the race has ended without settling {self._goal}."

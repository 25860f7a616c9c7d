"""Each entrant plays the baselines, and never another entrant."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from heapq import merge

from arena.formats.format import Format, RunProgress
from arena.model.errors import SettingError
from arena.model.results import Table
from arena.model.text import counted
from arena.schedules.roles import Role, count_tables, rotations_for, tables_filling
from arena.schedules.schedule import Block, Schedule, gathered
from arena.stats.ranges import RankRange
from arena.store.reader import Run
from arena.store.records import Definition, StoredBot


class Gauntlet(Format):
    name = "gauntlet"
    ranks_bots = False

    def is_asked_for(self, max_games: int | None) -> bool:
        return any(bot.baseline for bot in self.bots.values())

    def check(self) -> None:
        schedule = self.schedule()
        baselines = Counter(schedule.baselines.values())
        for role in dict.fromkeys(schedule.entrants.values()):
            rivals = schedule.rivals_of(role)
            for lacking in rivals - baselines:
                needed = counted(rivals[lacking], "baseline") + f" as {lacking}" * bool(lacking)
                cause = f"a gauntlet at {schedule.players} seats needs {needed}"
                advice = "one bot can be entered under several names"
                raise SettingError("bots", f"{cause}, not {baselines[lacking]}; {advice}")
        if not schedule.entrants:
            raise SettingError("bots", "all are baselines; a gauntlet needs an entrant")
        for bot in self.bots.values() if self.definition.shared_deals else ():
            if bot.remote:
                cause = f"'{bot.name}' runs at an address, so it could remember a deal"
                raise SettingError("shared_deals", cause)

    def schedule(self) -> "AgainstBaselines":
        return AgainstBaselines(self.definition, self.bots)

    def progress(self, run: Run) -> RunProgress:
        return _Unranked(run, self.schedule())


class _Unranked(RunProgress):
    def rank_ranges(
        self, rated: Sequence[str], by_objective: Callable[[], list[RankRange]]
    ) -> list[RankRange]:
        return [RankRange(1, len(rated), False)] * len(rated)


class AgainstBaselines(Schedule):
    kind = "gauntlet"

    def __init__(self, definition: Definition, bots: Mapping[str, StoredBot]) -> None:
        super().__init__(bots, definition.table_size, definition.deals)
        roles = {name: bots[name].fingerprint.role for name in self.bots}
        self.baselines = {name: role for name, role in roles.items() if bots[name].baseline}
        self.entrants = {name: role for name, role in roles.items() if not bots[name].baseline}
        self._seats = Counter(definition.seat_roles)
        self.rotations = rotations_for(definition.seat_roles)
        self._entered = Counter(self.entrants.values())
        self._tables_for = {
            role: count_tables(self.baselines, self.rivals_of(role)) for role in self._entered
        }
        self.table_count = sum(self._tables_for[role] for role in self.entrants.values())

    def rivals_of(self, role: Role) -> Counter[Role]:
        """Returns the seats that the baselines fill beside an entrant of this role."""
        return self._seats - Counter([role])

    def tables(self) -> Iterator[Table]:
        return merge(*map(self._tables_with, self.entrants))

    def _tables_with(self, entrant: str) -> Iterator[Table]:
        for rivals in tables_filling(self.baselines, self.rivals_of(self.entrants[entrant])):
            yield tuple(sorted([entrant, *rivals]))

    def tables_of(self, bot: str) -> int:
        if bot in self.entrants:
            return self._tables_for[self.entrants[bot]]
        own = self.baselines[bot]
        seats = sum(
            entrants * self._tables_for[role] * self.rivals_of(role)[own]
            for role, entrants in self._entered.items()
        )
        return seats // Counter(self.baselines.values())[own]

    def _split(self, warm: int) -> Iterator[Block]:
        return gathered((it for bot in self.entrants for it in self._tables_with(bot)), warm)

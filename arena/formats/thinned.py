"""What the formats share that play a part of their tables within `max_games`."""

from abc import abstractmethod
from dataclasses import replace

from arena.formats.format import Format
from arena.model.keys import seed_key
from arena.schedules.late_entry import Extended, tables_for_newcomers
from arena.schedules.schedule import Schedule
from arena.store.reader import Run
from arena.store.records import Definition, Design


class Thinnable(Format):
    """The tables that a run began with stay. Each late entrant gets tables of its own."""

    advice_if_large = "set max_games for a balanced part of it"

    @abstractmethod
    def whole(self) -> Schedule: ...

    @abstractmethod
    def part(self, design: Design) -> Schedule: ...

    def schedule(self) -> Schedule:
        if (design := self.definition.design) is None:
            return self.whole()
        first = self.part(design) if design.shapes else self._among(design.circle).whole()
        if not design.late:
            return first
        names = (*design.circle, *design.late)
        return Extended(first, [tuple(sorted(names[at] for at in it)) for it in design.added])

    def _among(self, names: tuple[str, ...]) -> "Thinnable":
        return type(self)(
            replace(self.definition, design=None), {it: self.bots[it] for it in names}
        )

    def completed(self, max_games: int | None, begun: Run | None) -> Definition:
        stored = begun and (begun.definition.design or Design(tuple(begun.bots), ()))
        if not (max_games and stored and stored.circle and {*stored.circle} < self.bots.keys()):
            return super().completed(max_games, None)
        if not stored.shapes and self.whole().game_count <= max_games:
            return self.definition
        first = self._among(stored.circle).completed(max_games, None)
        if len(first.design.shapes if first.design else ()) != len(stored.shapes):
            return first  # The resume says how this differs.
        assert begun
        return self._admitting(stored, max_games, seed_key(begun.definition.seed))

    def _admitting(self, stored: Design, max_games: int, key: bytes) -> Definition:
        names = (*stored.circle, *stored.late)
        if not {*names} <= self.bots.keys():
            return replace(self.definition, design=stored)  # The resume says who is gone.
        so_far = type(self)(replace(self.definition, design=stored), self.bots).schedule()
        newcomers = sorted(self.bots.keys() - {*names})
        spare = max_games // (so_far.rotations * so_far.deals) - so_far.table_count
        roles = {name: bot.fingerprint.role for name, bot in self.bots.items()}
        seats = self.definition.seat_roles
        tables = tables_for_newcomers(so_far, newcomers, roles, seats, spare, key)
        position = {name: at for at, name in enumerate((*names, *newcomers))}
        added = [tuple(position[bot] for bot in table) for table in tables]
        design = replace(stored, late=(*stored.late, *newcomers), added=(*stored.added, *added))
        return replace(self.definition, design=design)

    def most_rated_games(self) -> int | None:
        """A newcomer's rivals play more than the others, which must not lift their ratings."""
        if not (self.definition.design and self.definition.design.late):
            return None
        schedule = self.schedule()
        return min(map(schedule.games_of, schedule.bots))

    def facts(self) -> dict[str, str]:
        late = self.definition.design.late if self.definition.design else ()
        return {"Late": f"{len(late):,} of the bots, at tables of their own"} if late else {}

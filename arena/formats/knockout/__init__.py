"""Ties between two bots, whose winners go on until one is left."""

from dataclasses import replace

from arena.formats.format import Format
from arena.formats.knockout.progress import KnockoutProgress
from arena.formats.knockout.schedule import AnyTies
from arena.model.errors import SettingError
from arena.model.text import counted
from arena.store.reader import Run
from arena.store.records import Definition, Ties


class Knockout(Format):
    name = "knockout"
    is_adaptive = True

    @property
    def _ties(self) -> Ties:
        assert self.definition.ties
        return self.definition.ties

    def check(self) -> None:
        definition = self.definition
        if (sides := definition.table_size) != 2:
            raise SettingError("schedule", f"a knockout needs two sides at a table, not {sides}")
        if definition.roles:
            raise SettingError("bots", "in a knockout every bot plays every role; leave out roles")
        if any(bot.baseline for bot in self.bots.values()):
            raise SettingError("schedule", "a knockout cannot have baselines")
        if definition.top is not None:
            raise SettingError("top", "asks for a race, so it cannot stand beside a knockout")
        super().check()

    def completed(self, max_games: int | None, begun: Run | None) -> Definition:
        """A run's `deals` are the most that a table may play, so they take in the extra ones."""
        stored = begun and begun.definition.ties
        seeding = self._ties.seeding or self._by_the_file(begun)
        if begun and stored and stored.extra_deals > self._ties.extra_deals:
            raise SettingError("extra_deals", f"was {stored.extra_deals}; a run can only grow")
        if (
            begun
            and stored
            and (was := begun.state.deals - stored.extra_deals) > self.definition.deals
        ):
            raise SettingError("deals", f"was {was:,}; a run can only grow")
        deals = self.definition.deals + self._ties.extra_deals
        whole = replace(self.definition, deals=deals, ties=replace(self._ties, seeding=seeding))
        return Format.completed(Knockout(whole, self.bots), max_games, None)

    def _by_the_file(self, begun: Run | None) -> tuple[str, ...]:
        """A late entrant is seeded last. That adds one tie, and moves no other."""
        if not (begun and begun.definition.ties):
            return tuple(self.bots)
        stored, live = begun.definition.ties.seeding, begun.live & self.bots.keys()
        late = {it.bot for it in begun.changes() if it.kind == "entered"}
        first = [it for it in stored if it in live and it not in late]
        if first != [it for it in self.bots if it in live and it not in late]:
            raise SettingError("bots", "their order seeds the knockout, and it has changed")
        return (*stored, *(it for it in self.bots if it not in stored))

    def schedule(self) -> AnyTies:
        return AnyTies(self._ties.seeding or self.bots, self.definition.deals)

    def progress(self, run: Run) -> KnockoutProgress:
        return KnockoutProgress(run, self.schedule(), self._ties)

    @property
    def _length(self) -> str:
        return counted(self.definition.deals - self._ties.extra_deals, "deal")

    def announcement(self) -> str:
        return f"a knockout, at most {counted(self.schedule().game_count, 'game')}"

    def facts(self) -> dict[str, str]:
        return {"Ties": f"{self._length} each; the figures hold if all stay level to the end"}

    def notes(self, *, settled: bool) -> list[str]:
        extra = self._ties.extra_deals
        level = f"plays up to {extra:,} more, and then goes" if extra else "goes"
        return [
            "A knockout: bots stand by the round that they reached.",
            f"A tie is {self._length}. A level tie {level} to the better seed.",
        ]

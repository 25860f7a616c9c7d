"""How a race stands. That follows from the stored games alone, so no drop is ever stored.

A run's verdict therefore depends on these passes and on the test. A change to either reopens the
stored races that are not closed.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from math import ceil, inf

from arena.formats.format import AdaptiveProgress
from arena.formats.race.schedule import LargeRace
from arena.formats.race.verdict import RaceDeal, RaceTest
from arena.model.results import Table
from arena.objectives import objective_of
from arena.schedules.round_robin import RoundRobin
from arena.schedules.schedule import Pass, Schedule
from arena.schedules.seating import orders_round_a_table
from arena.stats.ranges import RankRange
from arena.store.deals import STALE_DEALS, Deal, Repeats, deals_in, rotations_in
from arena.store.reader import Run
from arena.store.rows import GameSummary

_FIRST_DEALS = 12
"""Each bot plays at least this many before the first look."""
_PASS_SHARE = 0.2


def race_passes(schedule: Schedule, done: int = 0) -> Iterator[range]:
    shortest = ceil(_FIRST_DEALS / max(1, schedule.tables_of(schedule.bots[0])))
    cycle = len(orders_round_a_table(schedule.players))
    while done < schedule.deals:
        size = ceil(max(shortest, _PASS_SHARE * done))
        # With many tables, the orders round a table even out within one deal number.
        size = cycle * ceil(size / cycle) if size > 1 else size
        yield range(done, done := min(schedule.deals, done + size))


class RaceProgress(AdaptiveProgress):
    def __init__(self, run: Run, schedule: Schedule) -> None:
        super().__init__(run, schedule)
        self._players = schedule.players
        self._begin()
        self._advance()

    def _begin(self) -> None:
        run = self.run
        self.banned = run.banned
        self.race = RaceTest(run.bots.keys() - self.banned, run.definition.top or 1, self._players)
        lacking = max(0, self._players - len(self.race.field))
        self._fillers = sorted(self.banned - run.seatless)[:lacking]
        self._repeats = Repeats(run.definition.draws_chance)
        self._objective = objective_of(run.definition)
        self._drawn: dict[int, set[Table]] = {}
        """The tables of each deal number that did not have them all."""
        self.done = self._stored = 0
        self.schedule: Schedule = self.whole
        """The tables that are being played."""
        can_play = len(self.race.field) >= 2 and len(self._fillers) == lacking
        self.numbers = self._begin_pass() if can_play else None
        """The deal numbers that are being played. They are None once the race is over."""

    def _begin_pass(self) -> range | None:
        """The substitute fills a table that too few bots are left for."""
        whole, field, done = self.whole, [*self.race.field, *self._fillers], self.done
        self.schedule = RoundRobin(field, self._players, whole.deals)
        key = self.run.dealer(()).key
        drawn = whole.drawn(field, key, done) if isinstance(whole, LargeRace) else None
        if drawn and done < whole.deals:
            self.schedule, self._drawn[done] = drawn, set(drawn.tables())
            return range(done, done + 1)
        return next(race_passes(whole, done), None)

    def next_pass(self) -> Pass | None:
        if self.banned != self.run.banned:
            self._begin()
        self._advance()
        return Pass(self.schedule, self.numbers) if self.numbers else None

    @property
    def is_settled(self) -> bool:
        return bool(self.race.leaders)

    def dropped_after(self, bot: str) -> int | None:
        return self.race.dropped.get(bot)

    def tier(self, bot: str) -> tuple[float, ...]:
        """The dropped have met other rivals, so they stand below all who stayed longer."""
        leaders = self.race.leaders
        return leaders.index(bot) if bot in leaders else inf, -self.race.dropped.get(bot, inf)

    def rank_ranges(
        self, rated: Sequence[str], by_objective: Callable[[], list[RankRange]]
    ) -> list[RankRange]:
        return self.race.rank_ranges(rated)

    def missing(self, kept: int) -> int:
        """Returns the most games that are still to be played."""
        most = self.schedule
        if self.done in self._drawn:
            most = LargeRace(most.bots, self._players, most.deals)
        rest = self.run.state.deals - self.done
        return rest * most.games_per_deal - self._stored if self.numbers else 0

    def counts(self, game: GameSummary) -> bool:
        """A ban or a new bot can leave stored games that the race no longer asks for."""
        end = self.numbers.stop if self.numbers else self.done
        drawn = self._drawn.get(game.number)
        if drawn is not None and tuple(sorted(game.bots)) not in drawn:
            return False
        return game.number < end and all(
            bot in self._fillers
            if bot in self.banned
            else seat not in game.absent and game.number < self.race.dropped.get(bot, inf)
            for seat, bot in enumerate(game.bots)
        )

    def _advance(self) -> None:
        """Judges every further pass whose games are all stored."""
        while numbers := self.numbers:
            later = self.run.results(numbers.start)
            games = list(filter(self.counts, takewhile(lambda it: it.number in numbers, later)))
            self._stored = len(games) + self.run.games_left_out_of(self.schedule, numbers)
            if self._stored < len(numbers) * self.schedule.games_per_deal:
                break
            deals = [deal for rotations in rotations_in(games) for deal in deals_in(rotations)]
            if deals:
                self._judge(deals, numbers.stop)
            is_stale = self._repeats.streak >= max(len(deals), STALE_DEALS)
            self.done = numbers.stop
            self.numbers = None if self.race.leaders or is_stale else self._begin_pass()

    def _judge(self, deals: list[Deal], deals_so_far: int) -> None:
        objective = self._objective
        for deal in deals:
            objective.learn(deal, self.banned)
        judged = [RaceDeal(objective.means(it, self.banned), self._repeats.add(it)) for it in deals]
        lowest, highest = zip(*map(objective.bounds, self.race.field), strict=True)
        self.race.add_pass(judged, min(lowest), max(highest), deals_so_far)

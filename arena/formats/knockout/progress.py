"""How a knockout stands. That follows from the stored games alone, so no winner is stored."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from arena.formats.format import AdaptiveProgress
from arena.formats.knockout.judge import Judged, judge
from arena.formats.knockout.schedule import OpenTies, seeds_in_order
from arena.model.bracket import Bracket, Side, Tie
from arena.model.results import Table
from arena.schedules.schedule import Pass, Schedule
from arena.stats.ranges import RankRange, ranges_from
from arena.store.reader import Run
from arena.store.records import Ties
from arena.store.rows import GameSummary


class _Place(NamedTuple):
    """One half of a tie."""

    side: Side | None
    is_known: bool = True
    is_bye: bool = False


class KnockoutProgress(AdaptiveProgress):
    """A bot that is out loses its first tie unplayed, so whoever it had beaten goes on."""

    def __init__(self, run: Run, schedule: Schedule, ties: Ties) -> None:
        super().__init__(run, schedule)
        self._ties = ties
        self._decided: dict[Table, Judged] = {}
        self._advance()

    def _advance(self) -> None:
        self._due: dict[Table, range] = {}
        self._missing = 0
        self._games: dict[Table, list[GameSummary]] | None = None
        seeding = self._ties.seeding if self.run.bots else ()  # A new run is stored without them.
        places = [
            _Place(Side(seeding[seed - 1], seed))
            if seed <= len(seeding)
            else _Place(None, is_bye=True)
            for seed in seeds_in_order(len(seeding))
        ]
        rounds = []
        while len(places) > 1:
            rounds.append(list(map(self._tie, places[::2], places[1::2])))
            places = list(map(_next_place, rounds[-1]))
        self._bracket = Bracket(rounds)
        played = [tie for ties in rounds for tie in ties if tie.deals]
        self._counted = {tuple(sorted(tie.bots)): tie.deals for tie in played}

    def _tie(self, upper: _Place, lower: _Place) -> Tie:
        run, sides = self.run, (upper.side, lower.side)
        standing = [it for it in sides if it and not run.bots[it.bot].ban]
        if not (upper.is_known and lower.is_known):
            self._missing += 2 * self.whole.deals
            return Tie(sides)
        if len(standing) == 2:
            judged = self._judged(standing[0], standing[1])
            standing = [it for it in standing if not run.bots[it.bot].is_seatless]
            if not judged.due or len(standing) == 2:
                self._missing += judged.missing
                self._due |= {tuple(sorted(judged.tie.bots)): judged.due} if judged.due else {}
                return judged.tie
        winner = standing[0].bot if standing else None
        return Tie(
            sides, winner=winner, decided_by="bye" if lower.is_bye and winner else "walkover"
        )

    def _judged(self, upper: Side, lower: Side) -> Judged:
        table = tuple(sorted((upper.bot, lower.bot)))
        if judged := self._decided.get(table):
            return judged
        if self._games is None:
            self._games = defaultdict(list)
            for game in self.run.results():
                if not game.absent:
                    self._games[tuple(sorted(game.bots))].append(game)
        left_out = {it.number for it in self.run.left_out() if it.table == table}
        definition, extra = self.run.definition, self._ties.extra_deals
        judged = judge((upper, lower), self._games[table], left_out, definition, extra)
        if not judged.due:
            self._decided[table] = judged
        return judged

    def next_pass(self) -> Pass | None:
        self._advance()
        if not self._due:
            return None
        numbers = next(iter(self._due.values()))
        tables = (table for table, due in self._due.items() if due == numbers)
        return Pass(OpenTies(tables, self.whole.deals), numbers)

    def deals_that_count(self, cut_short: Pass) -> int | None:
        """Every round begins at the first deal, and an open tie decides nothing."""
        return None

    def bracket(self) -> Bracket:
        return self._bracket

    @property
    def is_settled(self) -> bool:
        return self._bracket.champion is not None

    def counts(self, game: GameSummary) -> bool:
        """A ban or a new bot can leave stored games of a tie that no longer takes place."""
        return game.number < self._counted.get(tuple(sorted(game.bots)), 0)

    def missing(self, kept: int) -> int:
        """Returns the most games that are still to be played."""
        return self._missing if self._due else 0

    def tier(self, bot: str) -> tuple[float, ...]:
        return (-self._bracket.reached(bot),)

    def rank_ranges(
        self, rated: Sequence[str], by_objective: Callable[[], list[RankRange]]
    ) -> list[RankRange]:
        """Only a chain of clear wins puts one bot surely above another."""
        below: dict[str, set[str]] = defaultdict(set)
        for tie in (it for ties in self._bracket.rounds for it in ties if it.is_clear):
            (loser,) = set(tie.bots) - {tie.winner}
            below[str(tie.winner)] |= {loser, *below[loser]}
        return ranges_from([[rival in below[bot] for rival in rated] for bot in rated])


def _next_place(tie: Tie) -> _Place:
    winner = next((Side(it.bot, it.seed) for it in tie.sides if it and it.bot == tie.winner), None)
    return _Place(winner, is_known=tie.decided_by is not None)

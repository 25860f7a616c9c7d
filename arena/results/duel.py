"""How a comparison of two bots stands, from its stored games.

At two seats the bots play each other. At a larger table each plays the same games apart from the
other, and a deal here holds the games of both.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile
from math import ceil
from operator import attrgetter
from typing import NamedTuple

from arena.formats import format_of
from arena.objectives import objective_of
from arena.objectives.objective import Objective
from arena.objectives.place import ByPlace
from arena.schedules.seating import orders_round_a_table
from arena.stats.sequential import Finding, Question, SequentialTest
from arena.store.deals import STALE_DEALS, Deal, Repeats
from arena.store.reader import Run
from arena.store.rows import GameSummary

SHORTEST_PASS = 10
"""These deals disqualify a bot that always faults, before its forfeits could give a verdict."""
_PASS_SHARE = 0.05
"""A pass adds this share of the deals so far. Its end may be wasted, and workers wait after it."""


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def passes_up_to(deals: int, cycle: int) -> Iterator[range]:
    """Yields whole cycles of deal numbers, the same at any concurrency."""
    done = 0
    while done < deals:
        size = cycle * ceil(max(SHORTEST_PASS, _PASS_SHARE * done) / cycle)
        yield range(done, done := min(deals, done + size))


class Duel:
    """The margin of the question is a share. Where scores decide, `score_margin` replaces it."""

    def __init__(
        self, run: Run, sides: tuple[str, str], question: Question, score_margin: float | None
    ) -> None:
        self._run = run
        self._sides = sides
        self._schedule = format_of(run).schedule()
        self.share_per_lead = 0.5 if self._schedule.table_count == 1 else 1
        """Between opponents, one bot's gain is also the other's loss, so a lead counts it twice."""
        self._question = question
        self._score_margin = score_margin
        self._cycle = len(orders_round_a_table(run.definition.table_size))
        self._passes = passes_up_to(run.state.deals, self._cycle)
        self.numbers = next(self._passes, None)
        """The deal numbers that are being played. They are None once the comparison is over."""
        self.done = 0
        self._objective = objective_of(run.definition)
        self._places = ByPlace(None)
        self._repeats = Repeats(run.definition.draws_chance)
        self._cycles: list[Sequence[Deal]] = []
        self._basis: object = None
        self.by_place = self.deciding = self._test_by_place()
        """Both test a lead as a part of the widest, moved to lie between 0 and 1."""

    @property
    def finding(self) -> Finding:
        return self.deciding.finding

    @property
    def widest_lead(self) -> float:
        return max(self._objective.widest_lead(self._sides), 2 * (self._score_margin or 0))

    def share(self) -> Estimate:
        """Returns a half, plus how much more often the new bot is ahead of a rival than the old."""
        shares = (0.5 + self.share_per_lead * lead for lead in _leads(self.by_place))
        return Estimate(*(min(1.0, max(0.0, share)) for share in shares))

    def lead(self) -> Estimate:
        """Returns the new bot's lead in what decides."""
        return Estimate(*(lead * self.widest_lead for lead in _leads(self.deciding)))

    def score_leads(self) -> list[float]:
        """Returns the new bot's lead in score, in each deal that the verdict rests on."""
        return list(map(self._score_lead, self._deals()))

    def lost_deals(self) -> list[Deal]:
        """Returns the deals in which the new bot did worse, the worst in score first.

        Against the old bot, it must have lost from every seat. Apart from it, a deal keeps only
        the pairs of games in which the new bot did worse, each with its own game first.
        """
        lost: list[Deal] = []
        for deal in sorted(self._deals(), key=self._score_lead):
            seats = _by_rotation(sorted(deal, key=lambda game: self._sides[0] not in game.bots))
            worse = [it for it in seats if self._objective.lead(it, *self._sides) < 0]
            is_apart = self._schedule.table_count > 1
            if self._objective.lead(deal, *self._sides) < 0 and (is_apart or worse == seats):
                lost.append([game for pair in worse for game in pair])
        return lost

    def advance(self) -> "Duel":
        """Judges every further pass whose games are all stored."""
        while (numbers := self.numbers) and not self._run.banned:
            later = self._run.results(numbers.start)
            games = list(takewhile(lambda it: it.number in numbers, later))
            left_out = self._run.games_left_out_of(self._schedule, numbers)
            if len(games) + left_out < len(numbers) * self._schedule.games_per_deal:
                break
            self._judge(list(self._whole_deals(games)))
            goes_on = self.finding is Finding.UNDECIDED and self._repeats.streak < STALE_DEALS
            self.done, self.numbers = numbers.stop, next(self._passes, None) if goes_on else None
        return self

    def _whole_deals(self, games: Sequence[GameSummary]) -> Iterator[Deal]:
        """Passes over a number whose deal is left out for either side."""
        for _, same in groupby(games, attrgetter("number")):
            if len(deal := list(same)) == self._schedule.games_per_deal:
                yield from _by_rotation(deal) if self._run.definition.single_deals else [deal]

    def _judge(self, deals: Sequence[Deal]) -> None:
        for deal in deals:
            self._objective.learn(deal, ())
            self._repeats.add(deal)
        basis = (*map(self._objective.bounds, self._sides), len(self._repeats.varied))
        if basis != self._basis:  # The earlier deals count differently now.
            self._basis = basis
            self._begin_tests()
        for _, cycle in groupby(deals, lambda deal: deal[0].number // self._cycle):
            self._cycles.append(list(cycle))
            self._feed(self._cycles[-1])
            if self.finding is not Finding.UNDECIDED:
                return

    def _test_by_place(self) -> SequentialTest:
        margin = self._question.margin / (2 * self.share_per_lead)
        return SequentialTest(replace(self._question, margin=margin))

    def _begin_tests(self) -> None:
        self.by_place = self.deciding = self._test_by_place()
        if self._score_margin is not None:
            margin = self._score_margin / (2 * self.widest_lead)
            self.deciding = SequentialTest(replace(self._question, margin=margin))
        for cycle in self._cycles:
            self._feed(cycle)

    def _feed(self, cycle: Sequence[Deal]) -> None:
        deals = list(filter(self._repeats.copies_of, cycle))
        self.by_place.add([self._part(self._places, it, 1) for it in deals])
        if self.deciding is not self.by_place:
            self.deciding.add([self._part(self._objective, it, self.widest_lead) for it in deals])

    def _deals(self) -> list[Deal]:
        return [deal for cycle in self._cycles for deal in cycle if self._repeats.copies_of(deal)]

    def _part(self, objective: Objective, deal: Deal, widest: float) -> float:
        return 0.5 + objective.lead(deal, *self._sides) / (2 * widest)

    def _score_lead(self, deal: Deal) -> float:
        return self._objective.scores.lead(deal, *self._sides)


def _by_rotation(games: Deal) -> list[list[GameSummary]]:
    rotation = attrgetter("rotation")
    return [list(same) for _, same in groupby(sorted(games, key=rotation), rotation)]


def _leads(test: SequentialTest) -> list[float]:
    """Returns the mean and its bounds, as parts of the widest lead."""
    return [2 * part - 1 for part in (test.share, *test.interval())]

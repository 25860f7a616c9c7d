"""How a comparison of two bots stands, from the stored games of its one table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from math import ceil
from statistics import fmean

from arena.results.deals import STALE_DEALS, Deal, Repeats, rotations_in
from arena.results.scores import ScoreScale
from arena.schedules.seating import orders_round_a_table
from arena.stats.sequential import Finding, Question, SequentialTest
from arena.stats.shares import points
from arena.store.reader import Run

SHORTEST_PASS = 10
"""These deals disqualify a bot that always faults, before its forfeits could give a verdict."""
_PASS_SHARE = 0.05
"""A pass adds this share of the deals so far. Its end may be wasted, and workers wait after it."""


def passes_up_to(deals: int, cycle: int) -> Iterator[range]:
    """Yields whole cycles of deal numbers, the same at any concurrency."""
    done = 0
    while done < deals:
        size = cycle * ceil(max(SHORTEST_PASS, _PASS_SHARE * done) / cycle)
        yield range(done, done := min(deals, done + size))


class Duel:
    """With a `score_margin`, the lead in score decides, in place of the share of games won."""

    def __init__(
        self, run: Run, sides: tuple[str, str], question: Question, score_margin: float | None
    ) -> None:
        self._run = run
        self._sides = sides
        self._question = question
        self._score_margin = score_margin
        self._cycle = len(orders_round_a_table(run.definition.table_size))
        self._passes = passes_up_to(run.state.deals, self._cycle)
        self.numbers = next(self._passes, None)
        """The deal numbers that are being played. They are None once the comparison is over."""
        self.done = 0
        self.scale = ScoreScale(run.definition.score_range)
        self._repeats = Repeats(run.draws_chance)
        self._cycles: list[Sequence[Deal]] = []
        self._basis: object = None
        self.by_place = self.by_score = SequentialTest(question)

    @property
    def finding(self) -> Finding:
        return (self.by_place if self._score_margin is None else self.by_score).finding

    @property
    def widest_lead(self) -> float:
        return max(self.scale.highest - self.scale.forfeit, 2 * (self._score_margin or 0.5))

    def leads(self) -> list[float]:
        """Returns the new bot's lead in score, in each deal that the verdict rests on."""
        return [self._lead(deal) for cycle in self._cycles for deal in self._distinct(cycle)]

    def lost_deals(self) -> list[Deal]:
        """Returns the deals that the new bot lost from every seat, the worst in score first."""
        deals = [deal for cycle in self._cycles for deal in self._distinct(cycle)]
        merit = self._share if self._score_margin is None else self._lead
        even = 0.5 if self._score_margin is None else 0
        return sorted(
            (it for it in deals if all(merit([game]) < even for game in it)), key=self._lead
        )

    def advance(self) -> "Duel":
        """Judges every further pass whose games are all stored."""
        while (numbers := self.numbers) and not self._run.banned:
            later = self._run.results(numbers.start)
            games = list(takewhile(lambda it: it.number in numbers, later))
            if len(games) < len(numbers) * self._run.definition.table_size:
                break
            self._judge(list(rotations_in(games)))
            goes_on = self.finding is Finding.UNDECIDED and self._repeats.streak < STALE_DEALS
            self.done, self.numbers = numbers.stop, next(self._passes, None) if goes_on else None
        return self

    def _judge(self, deals: Sequence[Deal]) -> None:
        for deal in deals:
            self.scale.add(deal)
            self._repeats.add(deal)
        basis = (self.widest_lead, self.scale.best_seen, len(self._repeats.varied))
        if basis != self._basis:  # The earlier deals count differently now.
            self._basis = basis
            self._begin_tests()
        for at in range(0, len(deals), self._cycle):
            self._cycles.append(deals[at : at + self._cycle])
            self._feed(self._cycles[-1])
            if self.finding is not Finding.UNDECIDED:
                return

    def _begin_tests(self) -> None:
        self.by_place = SequentialTest(self._question)
        if self._score_margin is not None:
            margin = self._score_margin / (2 * self.widest_lead)
            self.by_score = SequentialTest(replace(self._question, margin=margin))
        for cycle in self._cycles:
            self._feed(cycle)

    def _feed(self, cycle: Sequence[Deal]) -> None:
        deals = self._distinct(cycle)
        self.by_place.add(list(map(self._share, deals)))
        if self._score_margin is not None:
            self.by_score.add([0.5 + self._lead(it) / (2 * self.widest_lead) for it in deals])

    def _distinct(self, cycle: Sequence[Deal]) -> list[Deal]:
        return list(filter(self._repeats.copies_of, cycle))

    def _share(self, deal: Deal) -> float:
        return fmean(points(*(it.places[it.bots.index(bot)] for bot in self._sides)) for it in deal)

    def _lead(self, deal: Deal) -> float:
        new, old = map(self.scale.by_bot(deal, ()).__getitem__, self._sides)
        return fmean(new) - fmean(old)

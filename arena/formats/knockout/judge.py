"""Deciding one tie from its stored games."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from math import isclose
from typing import NamedTuple

from arena.model.bracket import Decision, Side, Tie
from arena.objectives import objective_of
from arena.stats.means import MeanCount
from arena.store.deals import Deal, Repeats, deals_in
from arena.store.records import Definition
from arena.store.rows import GameSummary


class Judged(NamedTuple):
    tie: Tie
    due: range | None
    """The deal numbers that must be played before more can be said."""
    missing: int
    """The most games that the tie may still need."""


def judge(
    sides: tuple[Side, Side],
    games: Sequence[GameSummary],
    left_out: Collection[int],
    definition: Definition,
    extra_deals: int,
) -> Judged:
    """Takes all the games of the two bots with each other, in schedule order."""
    rotations: defaultdict[int, list[GameSummary]] = defaultdict(list)
    for game in games:
        rotations[game.number].append(game)
    tally, usual = _Tally(sides, definition), definition.deals - extra_deals
    passes = [range(usual), *(range(it, it + 1) for it in range(usual, definition.deals))]
    for numbers in passes:
        played = [deals_in(rotations[it], 2) for it in numbers if it not in left_out]
        tally.add([deal for deals in played for deal in deals])
        if not all(played):
            later = (it for it in range(numbers.start, definition.deals) if it not in left_out)
            missing = sum(2 - len(rotations[it]) for it in later)
            return Judged(tally.tie(numbers.stop), numbers, missing)
        if not tally.is_level:
            how: Decision = "extra deals" if numbers.start else "play"
            return Judged(tally.tie(numbers.stop, how), None, 0)
    return Judged(tally.tie(definition.deals, "seed"), None, 0)


class _Tally:
    def __init__(self, sides: tuple[Side, Side], definition: Definition) -> None:
        self._sides = sides
        self._objective = objective_of(definition)
        self._repeats = Repeats(definition.draws_chance)
        self._deals: list[Deal] = []
        self._totals = [0.0, 0.0]

    def add(self, deals: list[Deal]) -> None:
        objective = self._objective
        for deal in deals:
            objective.learn(deal, ())
            self._repeats.add(deal)
        self._deals += deals
        # A later deal can change what an earlier forfeit is worth.
        values = [objective.values(deal, ()) for deal in self._deals]
        self._totals = [
            sum(objective.total(side.bot, it[side.bot]) for it in values) for side in self._sides
        ]

    @property
    def is_level(self) -> bool:
        return isclose(*self._totals, abs_tol=1e-9)

    def tie(self, deals: int, how: Decision | None = None) -> Tie:
        upper, lower = (
            replace(side, score=round(total, 9))
            for side, total in zip(self._sides, self._totals, strict=True)
        )
        tie = Tie((upper, lower), deals, sum(map(len, self._deals)), decided_by=how)
        if how is None:
            return tie
        if how == "seed":
            return replace(tie, winner=min(upper, lower, key=lambda it: it.seed).bot)
        loser, winner = sorted((upper, lower), key=lambda it: it.score)
        return replace(tie, winner=winner.bot, is_clear=self._is_clear(winner.bot, loser.bot))

    def _is_clear(self, winner: str, loser: str) -> bool:
        widest = self._objective.widest_lead([winner, loser])
        leads = MeanCount(-widest, widest)
        for deal in self._deals:
            if copies := self._repeats.copies_of(deal):
                leads.add_deal(copies * self._objective.lead(deal, winner, loser), copies)
        return leads.mean().score_low > 0

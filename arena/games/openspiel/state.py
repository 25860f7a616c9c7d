"""An OpenSpiel state behind arena's two interfaces."""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, NamedTuple, Self

from arena.games.interface.chance import Chance
from arena.games.interface.state import BaseState, SimultaneousState, State
from arena.games.openspiel.repairs import Repairs

_NO_ACTION = 0
"""What OpenSpiel expects at a simultaneous node from a player who has no legal action."""


class Actions(NamedTuple):
    labels: Sequence[str]
    numbers: list[int]
    """OpenSpiel's number for each label."""

    def number_of(self, label: str) -> int:
        return self.numbers[self.labels.index(label)]


class SpielState(BaseState):
    """It plays the chance nodes itself, so it always stands at a decision or at the end."""

    position = ""
    """Where the game began, unless that was its usual start."""

    def __init__(
        self, inner: Any, chance: Chance, game_string: str, hides_nothing: bool, repairs: Repairs
    ) -> None:
        self.inner = inner
        self.repairs = repairs
        self.game_string = game_string
        self.hides_nothing = hides_nothing
        self.actions: dict[int, Actions] = {}
        """What each acting seat may do."""
        self.moves: tuple[str | list[str | None], ...] = ()
        self.history: tuple[int | list[int], ...] = ()
        """What was applied at each node, chance included. A simultaneous one has a list by seat."""
        self._chance = chance
        self._draws = 0
        self._advance()

    def _advance(self) -> None:
        inner = self.inner
        while inner.is_chance_node():
            outcomes, weights = zip(*inner.chance_outcomes(), strict=True)
            self._apply_one(outcomes[self._chance.pick(f"node {self._draws}", weights)])
            self._draws += 1
        if inner.is_terminal():
            self.actions = {}
        elif not inner.is_simultaneous_node():
            self.actions = {(seat := int(inner.current_player())): self._labelled(seat)}
        else:
            seats = range(inner.num_players())
            self.actions = {seat: it for seat in seats if (it := self._labelled(seat)).numbers}
            if not self.actions:
                self._play({})

    def _labelled(self, seat: int) -> Actions:
        actions = self.inner.legal_actions(seat)
        labels = [self.inner.action_to_string(seat, action) for action in actions]
        uses = Counter(labels)
        pairs = zip(labels, actions, strict=True)
        numbers = {f"{it} #{action}" if uses[it] > 1 else it: int(action) for it, action in pairs}
        return Actions(list(numbers), list(numbers.values()))

    def _apply_one(self, action: int) -> None:
        self.inner.apply_action(action)
        self.history += (int(action),)

    def _play(self, labels: Mapping[int, str]) -> None:
        numbers = {seat: self.actions[seat].number_of(label) for seat, label in labels.items()}
        if self.inner.is_simultaneous_node():
            seats = range(self.inner.num_players())
            self.inner.apply_actions(joint := [numbers.get(it, _NO_ACTION) for it in seats])
            self.history += (joint,)
            self.moves += (list(map(labels.get, seats)),)
        else:
            (action,) = numbers.values()
            self.repairs.check_action(self.inner, action)
            self._apply_one(action)
            self.moves += tuple(labels.values())
        self._advance()

    def scores(self) -> Sequence[float]:
        """Returns before the end are not promised to be public."""
        if self.actions:
            return [0.0] * int(self.inner.num_players())
        return [score + 0.0 for score in self.repairs.returns(self.inner)]  # never -0.0

    def copy(self) -> Self:
        twin = copy(self)
        twin.inner = self.inner.clone()
        return twin


class SequentialSpielState(SpielState, State):
    def _advance(self) -> None:
        super()._advance()
        self.seat = next(iter(self.actions), None)

    def legal(self) -> Sequence[str]:
        return [] if self.seat is None else self.actions[self.seat].labels

    def apply(self, label: str) -> None:
        self._play(dict.fromkeys(self.actions, label))


class SimultaneousSpielState(SpielState, SimultaneousState):
    def _advance(self) -> None:
        super()._advance()
        self.acting = list(self.actions)

    def legal(self, seat: int) -> Sequence[str]:
        return self.actions[seat].labels

    def apply(self, choices: Mapping[int, str]) -> None:
        self._play(choices)

"""How a game is played on from a sampled state, to tell good moves from bad ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any


def random_label(state: Any, rng: Random) -> str:
    label: str = rng.choice(state.legal())
    return label


def never(state: Any, steps: int) -> bool:
    return False


def share_of_rivals_beaten(state: Any, seat: int) -> float:
    places = list(state.places())
    beaten: int = sum(place > places[seat] for place in places)
    level = places.count(places[seat]) - 1
    return (beaten + level / 2) / (len(places) - 1)


def first_word(label: str) -> str:
    word = label.partition(" ")[0]
    return word if word.isalpha() else "move"


@dataclass(frozen=True, kw_only=True)
class Simulation:
    policy: Callable[[Any, Random], str] = random_label
    """The label that the seat to act plays. It should read only what that seat may know."""
    horizon: Callable[[Any, int], bool] = never
    """Whether to stop before the game ends, after so many steps."""
    value: Callable[[Any, int], float] = share_of_rivals_beaten
    """How good the last state is for a seat."""
    unit: str = "the share of rivals beaten"
    assumes: str = "every seat plays at random to the end of the game"
    """It says in words what the policy and the horizon do."""
    kind: Callable[[str], str] = first_word
    """The kind of move that a label is, by which a review sums up its findings."""
    until: str = ""
    """The horizon in words, for when a bot plays on in place of the policy."""
    bounds: tuple[float, float] | None = None
    """The values of a lost and of a won game, if no other value lies outside them."""
    recall: Callable[[Any, Sequence[Any], Random], list[Any]] | None = None
    """Takes a sampled state and the real events so far, and returns events that fit that state.

    A bot that plays on is told those. They may keep only what the state's seat knows.
    """

    @property
    def scale(self) -> tuple[float, float] | None:
        return (0.0, 1.0) if self.value is share_of_rivals_beaten else self.bounds

    @property
    def horizon_in_words(self) -> str:
        return self.until or ("the end of the game" if self.horizon is never else "the horizon")

    def play_on(self, state: Any, label: str, seat: int, rng: Random) -> float:
        state.apply(label)
        steps = 1
        while state.seat is not None and not self.horizon(state, steps):
            state.apply(self.policy(state, rng))
            steps += 1
        return self.value(state, seat)

"""A game's views as numbers, for policies that learn."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from importlib.metadata import entry_points
from itertools import chain
from operator import index
from typing import Any, Generic, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from arena.games.interface.game import ViewT
from arena.games.registry import find_game_id
from arena.model.errors import InputError


class Part(NamedTuple):
    """Consecutive numbers of an observation, each from 0 to `high`."""

    values: Sequence[float]
    high: float = 1


class Encoding(ABC, Generic[ViewT]):
    """Registered under its game's id in the entry point group `arena.encodings`.

    Trained policies depend on every number, so a released encoding never changes. Sizes and bounds
    may depend on the seats and the options, and on nothing else in a view.
    """

    view_type: type[ViewT]

    @abstractmethod
    def parts(self, view: ViewT) -> list[Part]:
        """The observation."""

    @abstractmethod
    def action_count(self, view: ViewT) -> int: ...

    @abstractmethod
    def actions(self, view: ViewT) -> list[int]:
        """A different number for each legal label, in the order of the labels."""

    def observe(self, view: ViewT) -> dict[str, NDArray[Any]]:
        values = chain.from_iterable(part.values for part in self.parts(view))
        mask = np.zeros(self.action_count(view), np.int8)
        mask[self.actions(view)] = 1
        return {"observation": np.fromiter(values, np.float32), "action_mask": mask}

    def highs(self, view: ViewT) -> NDArray[np.float32]:
        return np.array([it.high for it in self.parts(view) for _ in it.values], np.float32)

    def position(self, view: ViewT, action: SupportsIndex) -> int:
        """Of an action among the legal labels. Raises ValueError if it is not one of them."""
        number, actions = index(action), self.actions(view)
        if number not in actions:
            raise ValueError(f"action {number} is not legal; the mask allows {sorted(actions)}")
        return actions.index(number)


def load_encoding(game: str) -> Encoding[Any]:
    """Loads none of the game's rules."""
    game_id, entries = find_game_id(game), entry_points(group="arena.encodings")
    if game_id not in entries.names:
        others = ", ".join(sorted(entries.names))
        raise InputError(f"the game '{game_id}' has no encoding for training; these have: {others}")
    encoding: Encoding[Any] = entries[game_id].load()()
    return encoding


def tally(size: int, positions: Iterable[int]) -> list[int]:
    """How often each of `range(size)` occurs."""
    counts = [0] * size
    for position in positions:
        counts[position] += 1
    return counts


def from_seat(seat: int, values: Sequence[float], size: int) -> list[float]:
    """Values by seat, from this one on and padded, so that one policy fits any seat and table."""
    return [*values[seat:], *values[:seat], *[0] * (size - len(values))]

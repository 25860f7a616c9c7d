"""A game in progress, in which the seats either take turns or choose at once."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from copy import deepcopy
from random import Random
from typing import Any, Self

from arena.games.interface.chance import Chance
from arena.model.results import places_by


class BaseState(ABC):
    """What both kinds of state have in common."""

    events: Sequence[Any] = ()
    """What has happened, in the game's own terms. It only grows."""

    @abstractmethod
    def scores(self) -> Sequence[float]:
        """By seat, higher is better. Also asked of a game that a fault cut short."""

    def places(self) -> Sequence[int]:
        return places_by(self.scores())

    def validate(self, seat: int, action: Any) -> None:
        """Raises IllegalActionError for an open action that the rules forbid."""
        raise NotImplementedError("a game with open actions must define it")

    def random_action(self, seat: int, chance: Chance) -> Any:
        """A legal open action. The seat is sent it, so it must give away no secret."""
        raise NotImplementedError("a game with open actions must define it")

    def copy(self) -> Self:
        """The same game, chance included, to be played on separately. Override it for speed."""
        return deepcopy(self)


class State(BaseState):
    """A game in which one seat chooses at a time, with everything that is hidden."""

    seat: int | None
    """Whose decision it is; None once the game is over."""
    is_within_step = False
    """Whether another seat has already chosen for the step that `seat` is choosing for."""

    @abstractmethod
    def legal(self) -> Sequence[str]:
        """The labels open to `seat`, or none in an open turn. Their order is part of the rules."""

    @abstractmethod
    def apply(self, label: Any) -> None:
        """Plays one of the legal labels, or an open action that is valid."""

    def pass_over(self) -> bool:
        """Goes on to the next seat of a simultaneous step, which then is never played.

        Returns False if there is none. Only the referee calls it, and a game need not define it.
        """
        return False


class SimultaneousState(BaseState):
    """A game in which several seats can choose at once, with everything that is hidden."""

    acting: Sequence[int]
    """The seats that choose for the next step; none once the game is over."""

    @abstractmethod
    def legal(self, seat: int) -> Sequence[str]:
        """The labels open to an acting seat, or none in an open turn."""

    @abstractmethod
    def apply(self, choices: Mapping[int, Any]) -> None:
        """Plays one step, given the choice of each acting seat."""


def random_choice(state: State, rng: Random) -> str:
    """Takes a state as the harness holds it, for which an open action is its JSON text."""
    if legal := state.legal():
        return rng.choice(legal)
    assert state.seat is not None
    text: str = state.random_action(state.seat, Chance(rng.randbytes(16)))
    return text

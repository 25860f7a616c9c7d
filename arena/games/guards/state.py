"""A state of a game from elsewhere, held to the interface at every call."""

import math
from collections.abc import Callable, Sequence
from copy import copy
from functools import wraps
from numbers import Integral, Real
from reprlib import repr as brief
from typing import Any, Self, TypeVar, cast

import msgspec

from arena.games.guards.errors import BreachError, GameError, call
from arena.games.guards.turn_taking import TurnTaking
from arena.games.interface.chance import Chance
from arena.games.interface.open_actions import IllegalActionError, compact, typed
from arena.games.interface.state import BaseState, State
from arena.games.lazy_labels import LazyLabels
from arena.model.results import places_by

MAX_STEPS = 100_000
"""The referee calls a draw here. Anything else that plays on gets an error."""
MAX_BYTES = 2**20
"""Of a view, and of a turn's labels. Most gRPC servers refuse a request over 4 MB."""

MethodT = TypeVar("MethodT", bound=Callable[..., Any])


def guarded(name: str) -> Callable[[MethodT], MethodT]:
    failing = f"broke in {name}"

    def decorate(method: MethodT) -> MethodT:
        @wraps(method)
        def wrapper(self: Any, *arguments: Any) -> Any:
            return call(self.game_id, failing, method, self, *arguments)

        return cast(MethodT, wrapper)

    return decorate


class GuardedState(State):
    """Outside it, an open action is its compact JSON text. The game gets its `action_type`."""

    def __init__(self, game_id: str, inner: State, players: int, action_type: Any) -> None:
        self.game_id = game_id
        self.inner = inner
        self._action_type = action_type
        self._players = players
        self._steps = 0
        self._look()

    @property
    def own(self) -> BaseState:
        """The state as the game made it."""
        return self.inner.inner if isinstance(self.inner, TurnTaking) else self.inner

    def _look(self) -> None:
        seat, self.events = self.inner.seat, self.inner.events
        self.is_within_step = isinstance(self.inner, TurnTaking) and self.inner.is_within_step
        if not isinstance(self.events, list | tuple):
            raise BreachError(f"events must be a list, not {brief(self.events)}")
        self.seat, self._legal = None, cast(Sequence[str], ())
        if seat is None:
            return
        if not _is_whole(seat) or not 0 <= seat < self._players:
            last = self._players - 1
            raise BreachError(f"seat is {brief(seat)}; it must be 0 to {last}, or None at the end")
        if self._steps > MAX_STEPS:
            raise BreachError(f"a game had not ended after {MAX_STEPS:,} steps")
        self.seat, self._legal = int(seat), self._ask_legal()

    @guarded("legal()")
    def _ask_legal(self) -> Sequence[str]:
        if isinstance(legal := self.inner.legal(), LazyLabels):
            return legal
        if not isinstance(legal, list | tuple) or not all(isinstance(it, str) for it in legal):
            raise BreachError(f"it must return a list of strings, not {brief(legal)}")
        if not legal and self._action_type is None:
            raise BreachError(f"seat {self.inner.seat} has no labels; set seat to None at the end")
        if len(set(legal)) < len(legal):
            raise BreachError(f"it gives a label twice: {brief(legal)}")
        check_size("the labels", "     ".join(legal).encode())  # with room for their framing
        return tuple(legal)

    def legal(self) -> Sequence[str]:
        return self._legal

    @guarded("apply()")
    def apply(self, label: str) -> None:
        self.inner.apply(label if self._legal else typed(label, self._action_type))
        self._steps += not (isinstance(self.inner, TurnTaking) and self.inner.is_within_step)
        self._look()

    @guarded("apply()")
    def pass_over(self) -> bool:
        if has_next := isinstance(self.inner, TurnTaking) and self.inner.pass_over():
            self._look()
        return has_next

    def validate(self, seat: int, action: str) -> None:
        """A bot chooses what the game is given, so no slip in reading that may stop a run."""
        try:
            self._validate(seat, action)
        except GameError as error:
            if isinstance(error.__cause__, IllegalActionError):
                raise error.__cause__ from None
            raise IllegalActionError(f"the game {error.cause}") from error

    @guarded("validate()")
    def _validate(self, seat: int, action: str) -> None:
        verdict: Any = self.own.validate(seat, typed(action, self._action_type))  # type: ignore[func-returns-value]
        if verdict is not None:
            raise BreachError(f"it must return None or raise, not return {brief(verdict)}")

    @guarded("random_action()")
    def random_action(self, seat: int, chance: Chance) -> str:
        text = msgspec.json.encode(self.own.random_action(seat, chance)).decode()
        try:
            self._validate(seat, text := compact(text))
        except (GameError, IllegalActionError) as error:
            if isinstance(cause := error.__cause__ or error, IllegalActionError):
                raise BreachError(f"its action {brief(text)} is illegal: {cause}") from error
            raise
        return text

    @guarded("scores()")
    def scores(self) -> Sequence[float]:
        given: Any = self.inner.scores()
        scores = self._by_seat(given)
        if not all(isinstance(it, Real) and math.isfinite(it) for it in scores):
            raise BreachError(f"it must return finite numbers, not {brief(given)}")
        return [int(it) if isinstance(it, Integral) else float(it) for it in scores]

    @guarded("places()")
    def places(self) -> Sequence[int]:
        self.scores()  # since bad scores give bad places, with the wrong cause
        given = self._by_seat(self.inner.places())
        if given != (places := places_by([-place for place in given])):
            raise BreachError(f"places must start at 1 and skip after a tie, not {given}")
        return list(map(int, places))

    def _by_seat(self, given: Any) -> list[Any]:
        ordered = hasattr(given, "__getitem__") and not isinstance(given, dict)
        if not ordered or len(given) != self._players:
            raise BreachError(f"it must return one number for each seat, not {brief(given)}")
        return list(given)

    @guarded("copy()")
    def copy(self) -> Self:
        twin = copy(self)
        twin.inner = self.inner.copy()
        twin._look()
        return twin


def _is_whole(number: object) -> bool:
    return type(number) is int or (isinstance(number, Integral) and not isinstance(number, bool))


def check_size(what: str, packed: bytes) -> None:
    if len(packed) > MAX_BYTES:
        raise BreachError(f"{len(packed):,} bytes for {what} pass the limit of {MAX_BYTES:,}")

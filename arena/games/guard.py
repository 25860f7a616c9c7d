"""A game from elsewhere, held to the interface at every call.

The rest of arena trusts what a game gives it. Behind the guard that is safe: a slip becomes a
GameError before it can reach a bot, which would get the blame, or the store.
"""

import json
import math
from collections.abc import Callable, Sequence
from copy import copy, deepcopy
from functools import wraps
from numbers import Integral, Real
from pathlib import Path
from reprlib import repr as brief
from typing import Any, Self, TypeVar, cast

from google.protobuf.message import Message

from arena.games.chance import Chance
from arena.games.drawing import Drawing, Picture, Shape
from arena.games.interface import AnyGame, Game, State
from arena.games.plugin_errors import BreachError, GameError, call
from arena.model.errors import SettingError
from arena.model.names import folded
from arena.model.results import places_by

MAX_STEPS = 100_000
MAX_BYTES = 2**20
"""Of a view, and of a turn's labels. Most gRPC servers refuse a request over 4 MB."""
_KEYS_OF_A_STEP = {"seat", "action", "legal", "by", "view"}

MethodT = TypeVar("MethodT", bound=Callable[..., Any])


def _guarded(name: str) -> Callable[[MethodT], MethodT]:
    failing = f"broke in {name}"

    def decorate(method: MethodT) -> MethodT:
        @wraps(method)
        def guarded(self: "GuardedGame | GuardedState", *arguments: Any) -> Any:
            return call(self.game_id, failing, method, self, *arguments)

        return cast(MethodT, guarded)

    return decorate


class GuardedState(State):
    def __init__(self, game_id: str, inner: State, players: int) -> None:
        self.game_id = game_id
        self.inner = inner
        self._players = players
        self._steps = 0
        self._look()

    def _look(self) -> None:
        seat, self.events = self.inner.seat, self.inner.events
        if not isinstance(self.events, list | tuple):
            raise BreachError(f"events must be a list, not {brief(self.events)}")
        self.seat, self._legal = None, cast(Sequence[str], ())
        if seat is None:
            return
        if not _is_whole(seat) or not 0 <= seat < self._players:
            last = self._players - 1
            raise BreachError(f"seat is {brief(seat)}; it must be 0 to {last}, or None at the end")
        if self._steps >= MAX_STEPS:
            raise BreachError(f"a game had not ended after {MAX_STEPS:,} steps")
        self.seat, self._legal = int(seat), self._ask_legal()

    @_guarded("legal()")
    def _ask_legal(self) -> Sequence[str]:
        legal = self.inner.legal()
        if not isinstance(legal, list | tuple) or not all(isinstance(it, str) for it in legal):
            raise BreachError(f"it must return a list of strings, not {brief(legal)}")
        if not legal:
            raise BreachError(f"seat {self.inner.seat} has no labels; set seat to None at the end")
        if len(set(legal)) < len(legal):
            raise BreachError(f"it gives a label twice: {brief(legal)}")
        _check_size("the labels", "     ".join(legal).encode())  # with room for their framing
        return tuple(legal)

    def legal(self) -> Sequence[str]:
        return self._legal

    @_guarded("apply()")
    def apply(self, label: str) -> None:
        self.inner.apply(label)
        self._steps += 1
        self._look()

    @_guarded("scores()")
    def scores(self) -> Sequence[float]:
        given: Any = self.inner.scores()
        scores = self._by_seat(given)
        if not all(isinstance(it, Real) and math.isfinite(it) for it in scores):
            raise BreachError(f"it must return finite numbers, not {brief(given)}")
        return [int(it) if isinstance(it, Integral) else float(it) for it in scores]

    @_guarded("places()")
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

    @_guarded("copy()")
    def copy(self) -> Self:
        twin = copy(self)
        twin.inner = self.inner.copy()
        twin._look()
        return twin


class GuardedGame(Game[Any, GuardedState, Any]):
    def __init__(self, game_id: str, inner: AnyGame) -> None:
        self.game_id = game_id
        self.inner = inner
        self.title = str(inner.title or game_id)
        self.seats = inner.seats
        self.rules_version = inner.rules_version
        self.objective = inner.objective
        self.score_meaning = str(inner.score_meaning)
        self.options_type = inner.options_type
        self.view_type = inner.view_type
        self.builtins = {folded(name): Path(it).resolve() for name, it in inner.builtins.items()}
        if inner.drawing:
            self.drawing = Drawing(self._draw, Path(inner.drawing.stylesheet))

    def settle(self, players: int, options: Any) -> Any:
        try:
            return self._settle(players, options)
        except GameError as error:
            if isinstance(error.__cause__, SettingError):
                raise error.__cause__ from None
            raise

    @_guarded("settle()")
    def _settle(self, players: int, options: Any) -> Any:
        settled = self.inner.settle(players, options)
        if not isinstance(settled, self.options_type):
            raise BreachError(f"it must return the options, not {brief(settled)}")
        return settled

    @_guarded("usual_players()")
    def usual_players(self, options: Any) -> int:
        return self.inner.usual_players(options)

    @_guarded("score_range()")
    def score_range(self, players: int, options: Any) -> tuple[float, float] | None:
        if (given := self.inner.score_range(players, options)) is None:
            return None
        lowest, highest = map(float, given)
        if not -math.inf < lowest <= highest < math.inf:
            raise BreachError(f"it must return two finite numbers in order, not {brief(given)}")
        return lowest, highest

    @_guarded("start()")
    def start(self, players: int, options: Any, chance: Chance) -> GuardedState:
        # A copy, so that one game cannot change the options of the next.
        state = self.inner.start(players, deepcopy(options), chance)
        if not isinstance(state, State):
            raise BreachError(f"it must return an arena.games.State, not {brief(state)}")
        return GuardedState(self.game_id, state, players)

    def view(self, state: GuardedState, seat: int, since: int) -> Any:
        return self.view_type.FromString(self.packed_view(state, seat, since))

    @_guarded("view()")
    def packed_view(self, state: GuardedState, seat: int, since: int) -> bytes:
        packed = self.inner.packed_view(state.inner, seat, since)
        if type(self.inner).packed_view is not Game.packed_view:
            self.view_type.FromString(packed)
        _check_size("the view", packed)
        return packed

    @_guarded("known_to()")
    def known_to(self, state: GuardedState, seat: int) -> object:
        known = deepcopy(self.inner.known_to(state.inner, seat))
        if known != deepcopy(known):
            raise BreachError(f"it must return plain values that == compares, not {brief(known)}")
        return known

    @_guarded("reveal()")
    def reveal(self, state: GuardedState) -> dict[str, Any]:
        facts = json.loads(json.dumps(self.inner.reveal(state.inner), allow_nan=False))
        if not isinstance(facts, dict):
            raise BreachError(f"it must return a dict, not {brief(facts)}")
        if taken := _KEYS_OF_A_STEP.intersection(facts):
            raise BreachError(f"the key '{min(taken)}' belongs to an exported step; rename it")
        return facts

    @_guarded("narrate()")
    def narrate(self, view: Message) -> list[str]:
        lines = self.inner.narrate(view)
        if not (lines and isinstance(lines, list) and all(isinstance(it, str) for it in lines)):
            raise BreachError(f"it must return a list of one or more strings, not {brief(lines)}")
        return lines

    @_guarded("its drawing")
    def _draw(self, view: Message) -> Picture:
        assert self.inner.drawing
        centre, seats = self.inner.drawing.draw(view)
        return Picture(_checked_shape(centre), list(map(_checked_shape, seats)))


def unguarded(game: AnyGame) -> AnyGame:
    return game.inner if isinstance(game, GuardedGame) else game


def _is_whole(number: object) -> bool:
    return type(number) is int or (isinstance(number, Integral) and not isinstance(number, bool))


def _check_size(what: str, packed: bytes) -> None:
    if len(packed) > MAX_BYTES:
        raise BreachError(f"{len(packed):,} bytes for {what} pass the limit of {MAX_BYTES:,}")


def _checked_shape(shape: object) -> Shape:
    if not (isinstance(shape, Shape) and type(shape.style) is type(shape.label) is str):
        raise BreachError(f"expected a Shape with a style and a label, got {brief(shape)}")
    parts = (it if isinstance(it, str) else _checked_shape(it) for it in shape.parts)
    return shape._replace(parts=tuple(parts))

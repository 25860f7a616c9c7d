"""A game from elsewhere, held to the interface at every call.

The rest of arena trusts what a game gives it. Behind the guard that is safe: a slip becomes a
GameError before it can reach a bot, which would get the blame, or the store.
"""

import json
import math
import re
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path
from reprlib import repr as brief
from typing import Any, get_args

from google.protobuf.message import Message

from arena.games.guards.errors import BreachError, GameError
from arena.games.guards.notation import GuardedNotation
from arena.games.guards.state import MAX_STEPS, GuardedState, check_size, guarded
from arena.games.guards.turn_taking import TurnTaking
from arena.games.interface.chance import Chance
from arena.games.interface.drawing import Drawing, Picture, Shape
from arena.games.interface.game import AnyGame, Game, partners_differ
from arena.games.interface.notation import Notation
from arena.games.interface.state import SimultaneousState, State
from arena.model.errors import SettingError
from arena.model.names import folded
from arena.model.settings import ObjectiveName
from arena.wire.v1.bot_pb2 import GenericView

_KEYS_OF_A_STEP = {"seat", "action", "legal", "by", "view"}
_ROLE = re.compile("[a-z]{1,20}")


def checked_objective(given: ObjectiveName, demand: str) -> ObjectiveName:
    if given not in get_args(ObjectiveName):
        raise BreachError(f'{demand} "place" or "score", not {brief(given)}')
    return given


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
        self.action_type = inner.action_type
        self.builtins = {folded(name): Path(it).resolve() for name, it in inner.builtins.items()}
        if inner.drawing:
            self.drawing = Drawing(self._draw, Path(inner.drawing.stylesheet))
        if isinstance(inner.notation, Notation):
            self.notation = GuardedNotation(game_id, inner.notation, self._guarded_state)
        self.dialects = {name: partial(self._speak, name) for name in inner.dialects}

    def settle(self, players: int, options: Any) -> Any:
        try:
            return self._settle(players, options)
        except GameError as error:
            if isinstance(error.__cause__, SettingError):
                raise error.__cause__ from None
            raise

    @guarded("settle()")
    def _settle(self, players: int, options: Any) -> Any:
        settled = self.inner.settle(players, options)
        if not isinstance(settled, self.options_type):
            raise BreachError(f"it must return the options, not {brief(settled)}")
        return settled

    @guarded("usual_players()")
    def usual_players(self, options: Any) -> int:
        return self.inner.usual_players(options)

    @guarded("usual_objective()")
    def usual_objective(self, players: int, options: Any) -> ObjectiveName:
        return checked_objective(self.inner.usual_objective(players, options), "it must return")

    @guarded("score_range()")
    def score_range(self, players: int, options: Any) -> tuple[float, float] | None:
        if (given := self.inner.score_range(players, options)) is None:
            return None
        lowest, highest = map(float, given)
        if not -math.inf < lowest <= highest < math.inf:
            raise BreachError(f"it must return two finite numbers in order, not {brief(given)}")
        return lowest, highest

    @guarded("longest_game()")
    def longest_game(self, players: int, options: Any) -> int:
        if (given := self.inner.longest_game(players, options)) is None:
            return MAX_STEPS
        if type(given) is not int or given < 1:
            raise BreachError(f"it must return None or a whole number above 0, not {brief(given)}")
        return min(given, MAX_STEPS)

    @guarded("seat_teams()")
    def seat_teams(self, players: int, options: Any) -> Sequence[int] | None:
        """The teams are numbered from 0, in the order of their first seats."""
        if (given := self.inner.seat_teams(players, options)) is None:
            return None
        sizes = Counter(_by_seat(given, players))
        if len(sizes) < 2 or (len(sizes) > 2 and len(set(sizes.values())) > 1):
            raise BreachError(f"it must give two teams, or more of one size, not {brief(given)}")
        return tuple(map(list(sizes).index, given))

    @guarded("seat_roles()")
    def seat_roles(self, players: int, options: Any) -> Sequence[str] | None:
        if (given := self.inner.seat_roles(players, options)) is None:
            return None
        if not all(isinstance(it, str) and _ROLE.fullmatch(it) for it in _by_seat(given, players)):
            raise BreachError(f"a role is a word of 1 to 20 letters a to z, not {brief(given)}")
        teams = self.seat_teams(players, options) or range(players)
        if partners_differ(teams, given):
            raise BreachError("partners must have the same role")
        return tuple(given)

    @guarded("seat_names()")
    def seat_names(self, players: int, options: Any) -> Sequence[str] | None:
        if (given := self.inner.seat_names(players, options)) is None:
            return None
        if not all(isinstance(it, str) for it in _by_seat(given, players)):
            raise BreachError(f"a seat's name is a string, not {brief(given)}")
        return tuple(given)

    @guarded("start()")
    def start(self, players: int, options: Any, chance: Chance) -> GuardedState:
        # A copy, so that one game cannot change the options of the next.
        return self._guarded_state(self.inner.start(players, deepcopy(options), chance), players)

    def _guarded_state(self, state: object, players: int) -> GuardedState:
        if isinstance(state, SimultaneousState):
            state = TurnTaking(state)
        if not isinstance(state, State):
            raise BreachError(f"it must return an arena.games.State, not {brief(state)}")
        return GuardedState(self.game_id, state, players, self.action_type)

    def view(self, state: GuardedState, seat: int, since: int) -> Any:
        return self.view_type.FromString(self.packed_view(state, seat, since))

    @guarded("view()")
    def packed_view(self, state: GuardedState, seat: int, since: int) -> bytes:
        packed = self.inner.packed_view(state.own, seat, since)
        if type(self.inner).packed_view is not Game.packed_view:
            self.view_type.FromString(packed)
        check_size("the view", packed)
        return packed

    @guarded("its dialect")
    def _speak(self, name: str, state: GuardedState, seat: int) -> tuple[list[str], GenericView]:
        labels, view = self.inner.dialects[name](state.own, seat)
        if len({*filter(str.isprintable, labels)}) != len(state.legal()):
            raise BreachError(f"it must give a label for each legal one, not {brief(labels)}")
        if not isinstance(view, GenericView) or not view.text.isprintable():
            raise BreachError(f"it must give a generic view of one line, not {brief(view)}")
        return list(labels), view

    @guarded("known_to()")
    def known_to(self, state: GuardedState, seat: int) -> object:
        known = deepcopy(self.inner.known_to(state.own, seat))
        if known != deepcopy(known):
            raise BreachError(f"it must return plain values that == compares, not {brief(known)}")
        return known

    @guarded("reveal()")
    def reveal(self, state: GuardedState) -> dict[str, Any]:
        facts = json.loads(json.dumps(self.inner.reveal(state.own), allow_nan=False))
        if not isinstance(facts, dict):
            raise BreachError(f"it must return a dict, not {brief(facts)}")
        if taken := _KEYS_OF_A_STEP.intersection(facts):
            raise BreachError(f"the key '{min(taken)}' belongs to an exported step; rename it")
        return facts

    @guarded("narrate()")
    def narrate(self, view: Message) -> list[str]:
        lines = self.inner.narrate(view)
        if not (lines and isinstance(lines, list) and all(isinstance(it, str) for it in lines)):
            raise BreachError(f"it must return a list of one or more strings, not {brief(lines)}")
        return lines

    @guarded("is_move_public()")
    def is_move_public(self, state: GuardedState) -> bool:
        if not isinstance(given := self.inner.is_move_public(state.own), bool):
            raise BreachError(f"it must return True or False, not {brief(given)}")
        return given

    @guarded("rules_in_words()")
    def rules_in_words(self, players: int, options: Any) -> str:
        if not isinstance(given := self.inner.rules_in_words(players, options), str):
            raise BreachError(f"it must return a string, not {brief(given)}")
        check_size("the rules", given.encode())
        return given

    @guarded("end_reason()")
    def end_reason(self, state: GuardedState) -> str:
        if not isinstance(given := self.inner.end_reason(state.own), str):
            raise BreachError(f"it must return a string, not {brief(given)}")
        return given

    @guarded("its drawing")
    def _draw(self, view: Message) -> Picture:
        assert self.inner.drawing
        centre, seats = self.inner.drawing.draw(view)
        return Picture(_checked_shape(centre), list(map(_checked_shape, seats)))


def unguarded(game: AnyGame) -> AnyGame:
    return game.inner if isinstance(game, GuardedGame) else game


def is_simultaneous(state: State) -> bool:
    return isinstance(state, GuardedState) and isinstance(state.own, SimultaneousState)


def _by_seat(given: Any, players: int) -> Sequence[Any]:
    if not isinstance(given, list | tuple) or len(given) != players:
        raise BreachError(f"it must return None, or a list by seat, not {brief(given)}")
    return given


def _checked_shape(shape: object) -> Shape:
    if not (isinstance(shape, Shape) and type(shape.style) is type(shape.label) is str):
        raise BreachError(f"expected a Shape with a style and a label, got {brief(shape)}")
    parts = (it if isinstance(it, str) else _checked_shape(it) for it in shape.parts)
    return shape._replace(parts=tuple(parts))

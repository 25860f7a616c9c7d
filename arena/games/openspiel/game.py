"""One OpenSpiel game as a plug-in."""

import json
import math
from array import array
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from functools import lru_cache
from typing import Any, Self

from arena.games.chance import Chance
from arena.games.interface import Game, State, generic_view
from arena.games.openspiel.boards import DRAWINGS, chess_text
from arena.games.openspiel.catalogue import find_kind, installed_release, library, seed_parameter
from arena.games.openspiel.parameters import (
    Parameters,
    objection,
    open_parameters,
    players_parameter,
    read_parameters,
    spelled,
)
from arena.games.plugin_errors import BreachError
from arena.model.errors import SettingError
from arena.wire.v1.bot_pb2 import GenericView

# OpenSpiel's seeds are C ints, and one game adds 1 to its seed.
_SEEDS = 2**31 - 2
_NO_BOUND = 2**31 - 1


class SpielState(State):
    """It plays the chance nodes itself, so it always stands at a decision or at the end."""

    def __init__(self, inner: Any, chance: Chance, game_string: str) -> None:
        self.inner = inner
        self.game_string = game_string
        self.actions: dict[str, int] = {}
        """OpenSpiel's number for each legal label."""
        self.moves: tuple[str, ...] = ()
        self._chance = chance
        self._draws = 0
        self._advance()

    def _advance(self) -> None:
        inner = self.inner
        while inner.is_chance_node():
            outcomes, weights = zip(*inner.chance_outcomes(), strict=True)
            inner.apply_action(outcomes[self._chance.pick(f"node {self._draws}", weights)])
            self._draws += 1
        self.seat = None if inner.is_terminal() else int(inner.current_player())
        actions = [] if self.seat is None else inner.legal_actions()
        labels = [inner.action_to_string(self.seat, action) for action in actions]
        self.actions = dict(zip(labels, actions, strict=True))
        if len(self.actions) < len(actions):
            uses = Counter(labels)
            self.actions = {
                f"{label} #{action}" if uses[label] > 1 else label: action
                for label, action in zip(labels, actions, strict=True)
            }

    def legal(self) -> Sequence[str]:
        return list(self.actions)

    def apply(self, label: str) -> None:
        self.inner.apply_action(self.actions[label])
        self.moves += (label,)
        self._advance()

    def scores(self) -> Sequence[float]:
        """Returns before the end are not promised to be public."""
        if self.seat is not None:
            return [0.0] * int(self.inner.num_players())
        return [score + 0.0 for score in self.inner.returns()]  # never -0.0

    def copy(self) -> Self:
        twin = copy(self)
        twin.inner = self.inner.clone()
        return twin


@lru_cache(maxsize=8)
def _load(name: str, parameters: tuple[tuple[str, Any], ...]) -> Any:
    return library().load_game(name, dict(parameters))


class OpenSpielGame(Game[Parameters, SpielState, GenericView]):
    options_type: Any = dict

    def __init__(self, name: str) -> None:
        self.kind = kind = find_kind(name)
        self._name = name
        self._players_key = players_parameter(kind)
        self._own_players: int = _load(name, ()).num_players()
        self._hides_nothing = kind.information.name == "PERFECT_INFORMATION"
        self.drawing = DRAWINGS.get(name)
        self.title = kind.long_name
        self.seats = range(self._own_players, self._own_players + 1)
        if self._players_key:
            self.seats = range(max(2, kind.min_num_players), kind.max_num_players + 1)
        self.rules_version = installed_release()

    def usual_players(self, options: Parameters) -> int:
        for typed, value in options.items():
            if type(value) is int and spelled(self.kind, typed) == (self._players_key or ""):
                return value
        return 2 if 2 in self.seats else self._own_players

    def settle(self, players: int, options: Parameters) -> Parameters:
        """With OpenSpiel's defaults written out, since a later release may change them."""
        given = read_parameters(self.kind, options)
        key = self._players_key
        if key and (typed := given.pop(key, players)) != players:
            raise SettingError(key, f"is {typed}, but the table has {players} players; remove it")
        parameters = given | ({key: players} if key else {})
        unusual = given or players != self._own_players
        if unusual and (cause := objection(self._name, players, parameters)):
            these = "these options" if given else "its default options"
            cause = f"{self.title} does not work at {players} seats with {these}: {cause}"
            raise SettingError(next(iter(options)) if len(options) == 1 else "", cause)
        filled = self._game(parameters).get_parameters()
        return {it: filled[it] for it in open_parameters(self.kind) if it in filled} | parameters

    def default_parameters(self) -> Parameters:
        """None where OpenSpiel names no default."""
        filled = self._game({}).get_parameters()
        return {it: filled.get(it) for it in open_parameters(self.kind) if it != self._players_key}

    def _game(self, parameters: Parameters) -> Any:
        return _load(self._name, tuple(sorted(parameters.items())))

    def score_range(self, players: int, options: Parameters) -> tuple[float, float] | None:
        game = self._game(options)
        with suppress(RuntimeError):  # A few games do not say.
            if -math.inf < game.min_utility() <= game.max_utility() < _NO_BOUND:
                return game.min_utility(), game.max_utility()
        return None

    def start(self, players: int, options: Parameters, chance: Chance) -> SpielState:
        game = public = self._game(options)
        if key := seed_parameter(self.kind):
            # Such a game keeps its generator to itself, so each deal needs a new one.
            game = library().load_game(self._name, options | {key: chance.roll("seed", _SEEDS)})
        if game.num_players() != players:
            raise BreachError(f"it has {game.num_players()} players")
        return SpielState(game.new_initial_state(), chance, str(public))

    def view(self, state: SpielState, seat: int, since: int) -> GenericView:
        information, observation, numbers = self._observe(state, seat)
        data = {
            "game": state.game_string,
            "information_state": information,
            "observation": observation,
            "actions": list(state.actions.values()) if seat == state.seat else [],
            "moves": state.moves if self._hides_nothing else None,
        }
        # With nothing hidden, an information state is only a list of action numbers.
        text = (observation or information) if self._hides_nothing else (information or observation)
        return generic_view(text or "", data, numbers)

    def known_to(self, state: SpielState, seat: int) -> object:
        """By OpenSpiel's word, so the contract suite tests only the labels and the scores."""
        if self._hides_nothing:
            return NotImplemented
        *texts, numbers = self._observe(state, seat)
        return state.seat == seat, texts, array("f", numbers).tobytes()

    def _observe(self, state: SpielState, seat: int) -> tuple[str | None, str | None, list[float]]:
        kind, inner = self.kind, state.inner
        information = observation = None
        numbers = []
        if kind.provides_information_state_string:
            information = inner.information_state_string(seat)
        if kind.provides_observation_string:
            observation = inner.observation_string(seat)
        if kind.provides_information_state_tensor:
            numbers = inner.information_state_tensor(seat)
        elif kind.provides_observation_tensor:
            numbers = inner.observation_tensor(seat)
        return information, observation, numbers

    def narrate(self, view: GenericView) -> list[str]:
        text = chess_text(view.text) if self._name == "chess" else view.text.rstrip() or view.json
        moves = json.loads(view.json)["moves"]
        return [f"{text}\nlast move: {moves[-1]}" if moves else text]

    def reveal(self, state: SpielState) -> dict[str, Any]:
        return {"state": str(state.inner)}

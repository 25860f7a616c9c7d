"""One OpenSpiel game as a plug-in."""

import json
import math
from array import array
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, cast

from arena.games.guards.errors import BreachError
from arena.games.interface.chance import Chance
from arena.games.interface.game import Game, generic_view
from arena.games.openspiel.boards import DRAWINGS, chess_text
from arena.games.openspiel.catalogue import (
    GUESSED_LENGTH,
    MADE_FROM_ANOTHER,
    PARTNERSHIPS,
    WON_BY_POINTS,
    WON_OR_LOST,
    find_kind,
    has_observation_string,
    installed_release,
    library,
    seed_parameter,
)
from arena.games.openspiel.chess_notation import ChessNotation
from arena.games.openspiel.chess_state import ChessState
from arena.games.openspiel.endings import end_reason
from arena.games.openspiel.loading import OWN_DEFAULTS, Parameters, load
from arena.games.openspiel.parameters import (
    objection,
    open_parameters,
    players_parameter,
    read_parameters,
    spelled,
)
from arena.games.openspiel.public_moves import is_public
from arena.games.openspiel.repairs import REPAIRED, changes_results, repairs_for
from arena.games.openspiel.seat_names import SEAT_NAMES
from arena.games.openspiel.state import SequentialSpielState, SimultaneousSpielState, SpielState
from arena.model.errors import SettingError
from arena.model.settings import ObjectiveName
from arena.wire.v1.bot_pb2 import GenericView

# OpenSpiel's seeds are C ints, and one game adds 1 to its seed.
_SEEDS = 2**31 - 2
_NO_BOUND = 2**31 - 1
_MOST_SEATS = 10


class OpenSpielGame(Game[Parameters, SpielState, GenericView]):
    options_type: Any = dict

    def __init__(self, name: str) -> None:
        self.kind = kind = find_kind(name)
        self._name = name
        self._players_key = players_parameter(kind)
        self._own_players: int = load(name, {}).num_players()
        self.drawing = DRAWINGS.get(name)
        self._sequential_state: type[SpielState] = SequentialSpielState
        if name == "chess":
            self._sequential_state, self.notation = ChessState, ChessNotation(self.start)
            self.dialects = {"uci": cast(Any, ChessState.for_an_engine)}
        self.title = kind.long_name
        self.seats = range(self._own_players, self._own_players + 1)
        if self._players_key:
            self.seats = range(max(2, kind.min_num_players), kind.max_num_players + 1)
        if name in MADE_FROM_ANOTHER:
            self.seats = range(2, _MOST_SEATS + 1)
        self.rules_version = installed_release()

    def usual_players(self, options: Parameters) -> int:
        for typed, value in options.items():
            if type(value) is int and spelled(self.kind, typed) == (self._players_key or ""):
                return value
        return 2 if 2 in self.seats else self._own_players

    def settle(self, players: int, options: Parameters) -> Parameters:
        """With OpenSpiel's defaults written out, since a later release may change them."""
        repaired = {REPAIRED: True} if changes_results(self._name, players) else {}
        options = {it: options[it] for it in options if it not in repaired}
        given = read_parameters(self.kind, options)
        key = self._players_key
        if key and (typed := given.pop(key, players)) != players:
            raise SettingError(key, f"is {typed}, but the table has {players} players; remove it")
        parameters = given | ({key: players} if key else {})
        unusual = given or players != self._own_players
        if unusual and (cause := objection(self._name, players, parameters | repaired)):
            these = "these options" if given else "its default options"
            cause = f"{self.title} does not work at {players} seats with {these}: {cause}"
            raise SettingError(next(iter(options)) if len(options) == 1 else "", cause)
        filled = self._filled(parameters)
        defaults = {it: filled[it] for it in open_parameters(self.kind) if it in filled}
        return defaults | parameters | repaired

    def default_parameters(self) -> Parameters:
        """None where OpenSpiel names no default."""
        filled = self._filled({})
        return {it: filled.get(it) for it in open_parameters(self.kind) if it != self._players_key}

    def _game(self, parameters: Parameters) -> Any:
        return load(self._name, {it: parameters[it] for it in parameters if it != REPAIRED})

    def _filled(self, parameters: Parameters) -> Parameters:
        return {**self._game(parameters).get_parameters(), **OWN_DEFAULTS.get(self._name, {})}

    def seat_teams(self, players: int, options: Parameters) -> Sequence[int] | None:
        return (0, 1, 0, 1) if self._name in PARTNERSHIPS and players == 4 else None

    def seat_names(self, players: int, options: Parameters) -> Sequence[str] | None:
        names = SEAT_NAMES.get(self._name, ())
        return names if len(names) == players else None

    def score_range(self, players: int, options: Parameters) -> tuple[float, float] | None:
        game = self._game(options)
        with suppress(RuntimeError):  # A few games do not say.
            if -math.inf < game.min_utility() <= game.max_utility() < _NO_BOUND:
                return game.min_utility(), game.max_utility()
        return None

    def usual_objective(self, players: int, options: Parameters) -> ObjectiveName:
        """Places decide only where the returns say no more than win, draw and loss."""
        if self._name in WON_OR_LOST:
            return "place"
        has_unit_bounds = self.score_range(players, options) == (-1, 1)
        return "place" if has_unit_bounds and self._name not in WON_BY_POINTS else "score"

    def longest_game(self, players: int, options: Parameters) -> int | None:
        if self._name not in GUESSED_LENGTH:
            with suppress(RuntimeError):  # A few games do not say.
                return max(0, int(self._game(options).max_game_length())) or None
        return None

    def start(
        self, players: int, options: Parameters, chance: Chance, position: str = ""
    ) -> SpielState:
        game = public = self._game(options)
        if key := seed_parameter(self.kind):
            # Such a game keeps its generator to itself, so each deal needs a new one.
            game = library().load_game(self._name, options | {key: chance.roll("seed", _SEEDS)})
        if game.num_players() != players:
            raise BreachError(f"it has {game.num_players()} players")
        # An option can hide what the game otherwise shows, as `imp_info` does in Goofspiel.
        kinds = (self.kind, game.get_type())
        hides_nothing = all(it.information.name == "PERFECT_INFORMATION" for it in kinds)
        is_sequential = self.kind.dynamics.name == "SEQUENTIAL"
        state_type = self._sequential_state if is_sequential else SimultaneousSpielState
        repairs = repairs_for(self._name, options)
        inner = game.new_initial_state(position) if position else game.new_initial_state()
        state = state_type(inner, chance, str(public), hides_nothing, repairs)
        state.position = position
        return state

    def view(self, state: SpielState, seat: int, since: int) -> GenericView:
        information, observation, numbers = self._observe(state, seat)
        data = {
            "game": state.game_string,
            "information_state": information,
            "observation": observation,
            "actions": state.actions[seat].numbers if seat in state.actions else [],
            "moves": state.moves if state.hides_nothing else None,
            "history": state.history if state.hides_nothing else None,
        }
        data |= {"position": state.position} if state.position else {}
        # With nothing hidden, an information state is only a list of action numbers.
        text = (observation or information) if state.hides_nothing else (information or observation)
        return generic_view(text or "", data, numbers)

    def known_to(self, state: SpielState, seat: int) -> object:
        """By OpenSpiel's word, so the contract suite tests only the labels and the scores."""
        if state.hides_nothing:
            return NotImplemented
        *texts, numbers = self._observe(state, seat)
        return seat in state.actions, texts, array("f", numbers).tobytes()

    def _observe(self, state: SpielState, seat: int) -> tuple[str | None, str | None, list[float]]:
        kind, inner = self.kind, state.inner
        information = observation = None
        numbers = []
        if kind.provides_information_state_string:
            information = inner.information_state_string(seat)
        if has_observation_string(kind):
            observation = state.repairs.observation(inner.observation_string(seat))
        if kind.provides_information_state_tensor:
            numbers = inner.information_state_tensor(seat)
        elif kind.provides_observation_tensor:
            numbers = inner.observation_tensor(seat)
        return information, observation, state.repairs.numbers(inner, numbers)

    def narrate(self, view: GenericView) -> list[str]:
        text = chess_text(view.text) if self._name == "chess" else view.text.rstrip() or view.json
        if not (moves := json.loads(view.json)["moves"]):
            return [text]
        last = moves[-1] if isinstance(moves[-1], str) else ", ".join(filter(None, moves[-1]))
        return [f"{text}\nlast move: {last}"]

    def reveal(self, state: SpielState) -> dict[str, Any]:
        return {"state": state.repairs.text(state.inner)}

    def is_move_public(self, state: SpielState) -> bool:
        return state.hides_nothing or is_public(self._name, state.inner)

    def rules_in_words(self, players: int, options: Parameters) -> str:
        """OpenSpiel has no text of its rules, but a model knows most of its games by name."""
        names = enumerate(self.seat_names(players, options) or ())
        seats = "".join(f" Seat {seat} is {name}." for seat, name in names)
        return f"The game is {self.title}, for {players} players, as OpenSpiel plays it.{seats}"

    def end_reason(self, state: SpielState) -> str:
        return end_reason(self._name, state.inner)

"""What the harness needs from a game."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from types import MappingProxyType
from typing import Any, Generic, TypeVar, cast

from google.protobuf.message import Message

from arena.games.interface.chance import Chance
from arena.games.interface.drawing import Drawing
from arena.games.interface.notation import Notation
from arena.games.interface.simulation import Simulation
from arena.games.interface.state import BaseState, State
from arena.model.settings import ObjectiveName
from arena.wire.v1.bot_pb2 import GenericView


def generic_view(text: str = "", data: object = None, numbers: Iterable[float] = ()) -> GenericView:
    """A view that needs no protos. `data` is anything that JSON can hold."""
    encoded = json.dumps(data, allow_nan=False, separators=(",", ":"))
    return GenericView(text=text, json=encoded, numbers=numbers)


@dataclass(frozen=True)
class NoOptions:
    pass


OptionsT = TypeVar("OptionsT")
StateT = TypeVar("StateT", bound=BaseState)
ViewT = TypeVar("ViewT", bound=Message)

Dialect = Callable[[StateT, int], tuple[Sequence[str], GenericView]]
"""For the seat to act, it gives other labels, index for index, and another view."""


class Game(ABC, Generic[OptionsT, StateT, ViewT]):
    """A rules plug-in, registered in the entry point group `arena.games`."""

    title: str = ""
    """By default, its id."""
    seats: range = range(2, 3)
    rules_version: int = 1
    objective: ObjectiveName = "place"
    """What a tournament ranks by, unless it says otherwise."""
    options_type: type[OptionsT] = cast(Any, NoOptions)
    """A dataclass with defaults; or `dict`, for a table that `settle` alone checks."""
    view_type: type[ViewT] = cast(Any, GenericView)
    action_type: Any = None
    """What the JSON of an open action is read as. Without it, every action is a label."""
    builtins: Mapping[str, Path] = MappingProxyType({})
    """Python bots by name. `random` comes with the harness."""
    drawing: Drawing[ViewT] | None = None
    """For replays in a browser. Without one they show the text of `narrate` and `reveal`."""
    notation: Notation | None = None
    """For books of openings and exports in the game's own formats."""
    dialects: Mapping[str, Dialect[StateT]] = MappingProxyType({})
    """By its name, each other form in which a transport can ask for a seat's turn."""
    simulation: Simulation = Simulation()
    """How a review plays on from the states of `imagine`."""
    score_meaning: str = ""
    """A few words that replays show beside the scores."""

    @abstractmethod
    def start(self, players: int, options: OptionsT, chance: Chance) -> StateT: ...

    @abstractmethod
    def view(self, state: StateT, seat: int, since: int) -> ViewT:
        """What `seat` may know, built field by field, with `state.events[since:]`."""

    def packed_view(self, state: StateT, seat: int, since: int) -> bytes:
        """The view as it is sent. Override it for speed."""
        view = self.view(state, seat, since)
        if not isinstance(view, self.view_type):
            kind = self.view_type
            wanted = "generic_view(...)" if kind is GenericView else f"a {kind.__name__}"
            raise TypeError(f"view must return {wanted}, not {type(view).__name__}")
        return view.SerializeToString()

    def settle(self, players: int, options: OptionsT) -> OptionsT:
        """Fills in what depends on the table size. Raises SettingError for impossible options."""
        return options

    def usual_players(self, options: OptionsT) -> int:
        """The table size for a tournament that names none."""
        return self.seats[0]

    def usual_objective(self, players: int, options: OptionsT) -> ObjectiveName:
        """Override it where `objective` would depend on the table size or the options."""
        return self.objective

    def score_range(self, players: int, options: OptionsT) -> tuple[float, float] | None:
        """The lowest and the highest score that a seat can get, if the rules set such bounds."""
        return None

    def longest_game(self, players: int, options: OptionsT) -> int | None:
        """The steps after which the referee calls a draw, in a game that bots could keep going."""
        return None

    def seat_teams(self, players: int, options: OptionsT) -> Sequence[int | str] | None:
        """The team of each seat, if seats have partners. Partners must finish in one place."""
        return None

    def seat_roles(self, players: int, options: OptionsT) -> Sequence[str] | None:
        """The role of each seat, if the seats differ so much that a bot may play only some."""
        return None

    def seat_names(self, players: int, options: OptionsT) -> Sequence[str] | None:
        """What the game's boards and texts call each seat, such as "North" or "x"."""
        return self.seat_roles(players, options)

    def known_to(self, state: StateT, seat: int) -> object:
        """The facts that the rules let `seat` know now, stated apart from `view`.

        The contract suite requires equal views of two games while these have stayed equal.
        NotImplemented says that the game hides nothing.
        """
        return NotImplemented

    def reveal(self, state: StateT) -> dict[str, Any]:
        """The state with nothing hidden, as the JSON keys that an exported step gains."""
        return {}

    def narrate(self, view: ViewT) -> list[str]:
        """The events of a view in words, and last a text on where the seat stands."""
        return [view.text or view.json] if isinstance(view, GenericView) else [str(view)]

    def is_move_public(self, state: StateT) -> bool:
        """Whether every seat will see the move that is about to be made, and who made it."""
        return self.known_to(state, 0) is NotImplemented

    def rules_in_words(self, players: int, options: OptionsT) -> str:
        """The rules in prose, for a language model. Every seat is told them."""
        return ""

    def end_reason(self, state: StateT) -> str:
        """A sentence on why the rules have ended this game. Every seat's replay shows it."""
        return ""

    def imagine(self, view: ViewT, rng: Random) -> StateT:
        """A state that fits the view of a seat's turn, with everything hidden drawn at random."""
        raise NotImplementedError


AnyGame = Game[Any, Any, Any]


def seats_in_words(game: AnyGame) -> str:
    *smaller, largest = game.seats
    if smaller and game.seats.step == 1:
        return f"{smaller[0]} to {largest}"
    return " or ".join(map(str, game.seats))


def partners_differ(teams: Sequence[object], by_seat: Sequence[object]) -> bool:
    return len(set(zip(teams, by_seat, strict=True))) > len(set(teams))


class Observer:
    """Gives each seat its views of one game, so that it hears of every event exactly once."""

    def __init__(self, game: AnyGame, state: State, players: int) -> None:
        self._game = game
        self._pack = game.packed_view
        self._state = state
        self._told = [0] * players

    def packed_view(self, seat: int) -> bytes:
        packed = self._pack(self._state, seat, self._told[seat])
        self._told[seat] = len(self._state.events)
        return packed

    def view(self, seat: int) -> Message:
        view: Message = self._game.view_type.FromString(self.packed_view(seat))
        return view

    def start_over(self, seat: int) -> None:
        self._told[seat] = 0

"""What OpenSpiel 2.0.2 gets wrong or gives away, in the games where arena knows of it."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import Any

from arena.games.guards.errors import BreachError
from arena.games.openspiel.catalogue import library

REPAIRED = "repaired"
"""An option of arena's own. A run stored without it has wrong results, and must not grow."""


class Repairs:
    """These change nothing. A game with a flaw has a subclass."""

    def observation(self, text: str) -> str:
        return text

    def numbers(self, state: Any, numbers: list[float]) -> list[float]:
        return numbers

    def check_action(self, state: Any, action: int) -> None:
        """Raises BreachError for a legal action that OpenSpiel would play wrongly."""

    def returns(self, state: Any) -> Sequence[float]:
        returns: Sequence[float] = state.returns()
        return returns

    def text(self, state: Any) -> str:
        """The state with nothing hidden."""
        return str(state)


class _HiddenChess(Repairs):
    """The counts of moves and of repetitions tell what kind of move the rival has made."""

    def numbers(self, state: Any, numbers: list[float]) -> list[float]:
        for at in _counter_positions(str(state.get_game())):
            numbers[at] = 0.0
        return numbers


@cache
def _counter_positions(game_string: str) -> list[int]:
    make_observation = import_module("open_spiel.python.observation").make_observation
    positions: list[int] = []
    start = 0
    for name, part in make_observation(library().load_game(game_string)).dict.items():
        if name.endswith(("irreversible_move_counter", "repetitions")):
            positions += range(start, start + part.size)
        start += part.size
    return positions


class _DarkChess(_HiddenChess):
    def observation(self, text: str) -> str:
        position, _, move_number = text.rsplit(" ", 2)
        return f"{position} 0 {move_number}"


class _DouDizhu(Repairs):
    def text(self, state: Any) -> str:
        """OpenSpiel writes outside an array as it prints a deal in which nobody bid."""
        if state.is_terminal() and not any(state.returns()):
            return "All three have passed."
        return str(state)


class _CrowdedQuoridor(Repairs):
    """Quoridor at three or four seats."""

    def returns(self, state: Any) -> Sequence[float]:
        """OpenSpiel lists them in the order of play, not by seat. A win is always the mover's."""
        best, worst = max(state.returns()), min(state.returns())
        mover = state.full_history()[-1].player
        return [best if seat == mover else worst for seat in range(state.num_players())]

    def check_action(self, state: Any, action: int) -> None:
        """A pawn that cannot move is given its square as its action, which is read as a step.

        That raises, or puts the pawn elsewhere, from where OpenSpiel may search for ever. On
        three squares a lone step has the same number, and cannot be told from it.
        """
        if state.legal_actions() != [action]:
            return
        seat, (_, width, _) = state.current_player(), state.get_game().observation_tensor_shape()
        is_own_square = state.observation_tensor(seat)[seat * width**2 + action]
        stays_in_place = divmod(action, width) == (2, 2)
        if is_own_square and not stays_in_place:
            raise BreachError("OpenSpiel cannot pass for a pawn that has no move")


def changes_results(name: str, players: int) -> bool:
    return name == "quoridor" and players > 2


def repairs_for(name: str, options: dict[str, Any]) -> Repairs:
    if name == "quoridor" and options.get(REPAIRED):
        return _CrowdedQuoridor()
    known = {"kriegspiel": _HiddenChess, "dark_chess": _DarkChess, "dou_dizhu": _DouDizhu}
    return known.get(name, Repairs)()

"""Choose a label by sampling what is hidden and simulating what follows."""

from collections.abc import Callable
from math import ceil, log2
from random import Random
from typing import Any, TypeVar

from arena.games.guards.game import unguarded
from arena.games.interface.game import Game
from arena.games.interface.simulation import never, random_label, share_of_rivals_beaten
from arena.games.interface.state import State
from arena.games.registry import load_game
from arena.sdk.turn import Turn, clock_for
from arena.wire.v1 import bot_pb2

__all__ = ["State", "as_policy", "best_label", "sampler", "viewer"]

StateT = TypeVar("StateT", bound=State)

# Left for the reply to travel, and for a pause of the garbage collector or the machine.
_MARGIN_SECONDS = 0.002
_MARGIN_SHARE = 0.1


class _OutOfTimeError(Exception):
    pass


def sampler(game_id: str) -> Callable[[Turn], Any]:
    """A function that gives a random State which fits a turn's view.

    This loads the rules, so call it before `serve`, while no clock runs.
    """
    game = unguarded(load_game(game_id))
    if type(game).imagine is Game.imagine:
        raise ValueError(f"the game '{game_id}' has no `imagine`, so it offers no samples")

    def sample(turn: Turn) -> Any:
        if not isinstance(turn.view, game.view_type):
            raise ValueError(f"this sampler is for '{game_id}', but the turn is of another game")
        return game.imagine(turn.view, turn.rng)

    return sample


def viewer(game_id: str) -> Callable[[Any, int], Any]:
    """A function that gives a seat's view of a sampled State, in the form of `turn.view`."""
    game = unguarded(load_game(game_id))
    return lambda state, seat: game.view(state, seat, 0)


def as_policy(
    game_id: str, act: Callable[[Turn], str], *, move_ms: int = 0
) -> Callable[[State, Random], str]:
    """Makes a policy of a bot's `act`, which then sees only what the seat to act may know.

    Each turn has `move_ms`. With none, an `act` that searches falls back to its own policy.
    """
    view = viewer(game_id)

    def policy(state: State, rng: Random) -> str:
        legal, seat = state.legal(), state.seat
        if len(legal) == 1:  # A bot is never asked for a forced move.
            return legal[0]
        assert seat is not None
        message = bot_pb2.Turn(seat=seat, legal=legal, move_ms=move_ms, time_left_ms=move_ms)
        turn = Turn(message, rng, clock_for(message)())
        turn.view = view(state, seat)
        return act(turn)

    return policy


def best_label(
    turn: Turn,
    sample: Callable[[Turn], StateT],
    *,
    simulations: int = 200,
    policy: Callable[[StateT, Random], str] = random_label,
    horizon: Callable[[StateT, int], bool] = never,
    value: Callable[[StateT, int], float] = share_of_rivals_beaten,
) -> str:
    """The label of `turn` with the best mean value over about `simulations` simulations.

    A simulation plays a label on a state from `sample(turn)`. Every seat then follows
    `policy(state, rng)` until the game ends or `horizon(state, steps)` is true, and
    `value(state, seat)` rates the result. The search stops early rather than touch the reserve.
    """
    if simulations < 1:
        raise ValueError(f"simulations must be at least 1, not {simulations}")
    margin = _MARGIN_SECONDS + _MARGIN_SHARE * max(0.0, turn.move_time_left)

    def simulate(state: StateT, label: str) -> float:
        state.apply(label)
        steps = 1
        while turn.move_time_left > margin:
            if state.seat is None or horizon(state, steps):
                return value(state, turn.seat)
            state.apply(policy(state, turn.rng))
            steps += 1
        raise _OutOfTimeError

    # Successive halving: each stage drops the worse half, so close rivals get the most samples.
    labels = list(turn.legal)
    totals: dict[str, float] = {}
    stages = ceil(log2(len(labels)))
    for _ in range(stages):
        for _ in range(max(1, simulations // (stages * len(labels)))):
            # All labels meet the same sample, so that luck cancels out between them.
            state = sample(turn)
            try:
                totals = {it: totals.get(it, 0) + simulate(state.copy(), it) for it in labels}
            except _OutOfTimeError:
                return max(labels, key=totals.__getitem__) if totals else policy(state, turn.rng)
        labels = sorted(labels, key=totals.__getitem__, reverse=True)[: ceil(len(labels) / 2)]
    return labels[0]

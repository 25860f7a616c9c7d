"""Deals the hidden hands at random, and plays the round out after each of its actions."""

from functools import cache
from random import Random

from arena.games.bad_bunnies.rules import BunniesState, Phase
from arena.sdk import Turn, serve
from arena.sdk.search import best_label, sampler

SIMULATIONS = 160
WIN_BONUS = 30
# For the values 1 to 13, roughly the points that holding one gains over drawing in its place.
WORTH = [-0.4, 0.4, 0.1, -0.4, -0.9, -1.4, 1.7, -1.4, -1.1, -0.7, -0.2, 0.2, 0.5]

sample = sampler("bad-bunnies")


@cache
def cost(label: str) -> int:
    """Roughly, how many values can answer. Jokers come last."""
    card, _, call = label.partition(" ")
    if card == "pass":
        return 100
    if card in ("1", "7"):
        return 40 + int(card)
    return {"double": 0, "higher": 14 - int(card), "lower": int(card) - 1}[call]


def worth(state: BunniesState, seat: int) -> float:
    return sum(WORTH[card - 1] for card in state.hand(seat))


def policy(state: BunniesState, rng: Random) -> str:
    if state.phase is Phase.PLAY:
        return min(state.legal(), key=cost)
    assert state.seat is not None
    return "keep" if worth(state, state.seat) > 0 else "ditch"


def round_over(state: BunniesState, steps: int) -> bool:
    return state.phase is not Phase.PLAY


def lead(state: BunniesState, seat: int) -> float:
    """The points ahead of the average rival, counting the hands that are worth keeping."""
    if state.seat is None:
        extras = [WIN_BONUS * float(place == 1) for place in state.places()]
    else:
        extras = [max(0, worth(state, it)) for it in range(state.players)]
    standings = [points + extra for points, extra in zip(state.points, extras, strict=True)]
    own = standings.pop(seat)
    return own - sum(standings) / len(standings)


def act(turn: Turn) -> str:
    if "keep" in turn.legal:
        return policy(sample(turn), turn.rng)
    return best_label(
        turn, sample, simulations=SIMULATIONS, policy=policy, horizon=round_over, value=lead
    )


if __name__ == "__main__":
    serve(act, games=["bad-bunnies"])

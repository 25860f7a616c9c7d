"""Playing a round of Bad Bunnies out, for the built-in search and for reviews."""

from functools import cache, partial
from random import Random

from arena.games.bad_bunnies.moves import JOKERS, PLAYS
from arena.games.bad_bunnies.rules import BunniesState, Phase, RoundScored
from arena.games.interface.simulation import Simulation

WIN_BONUS = 30
# For the values 1 to 13, roughly the points that holding one gains over drawing in its place.
WORTH = [-0.4, 0.4, 0.1, -0.4, -0.9, -1.4, 1.7, -1.4, -1.1, -0.7, -0.2, 0.2, 0.5]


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


def lead(state: BunniesState, seat: int, win_bonus: float = WIN_BONUS) -> float:
    """The points ahead of the average rival, counting the hands that are worth keeping."""
    if state.seat is None:
        extras = [win_bonus * float(place == 1) for place in state.places()]
    else:
        extras = [max(0, worth(state, it)) for it in range(state.players)]
    standings = [points + extra for points, extra in zip(state.points, extras, strict=True)]
    own = standings.pop(seat)
    return own - sum(standings) / len(standings)


def _horizon(state: BunniesState, steps: int) -> bool:
    """A sampled state has no events, so a keep or a ditch is judged by the round after it."""
    return round_over(state, steps) and any(isinstance(it, RoundScored) for it in state.events)


def _kind(label: str) -> str:
    if label not in PLAYS:
        return label
    return "joker" if PLAYS[label].card in JOKERS else "plain card"


SIMULATION = Simulation(
    policy=policy,
    horizon=_horizon,
    # With the bonus, winning one round sooner would pass for a large gain.
    value=partial(lead, win_bonus=0),
    unit="points of lead",
    assumes="every seat makes its tightest call, with jokers last, to the end of the round",
    kind=_kind,
)

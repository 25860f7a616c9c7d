"""Playing a round of Bad Bunnies out, for the built-in search and for reviews."""

from collections.abc import Sequence
from functools import cache
from math import exp, sqrt
from random import Random

from arena.games.bad_bunnies.moves import JOKERS, PLAYS
from arena.games.bad_bunnies.rules import (
    BunniesState,
    Event,
    HandsChosen,
    Phase,
    Played,
    RoundStarted,
)
from arena.games.interface.simulation import Simulation

WIN_BONUS = 30
_STEEPNESS = 0.8
"""It was fitted to the results of two-seat games between strong bots."""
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


def lead(state: BunniesState, seat: int) -> float:
    """The points ahead of the average rival, counting the hands that are worth keeping."""
    if state.seat is None:
        extras = [WIN_BONUS * float(place == 1) for place in state.places()]
    else:
        extras = [max(0, worth(state, it)) for it in range(state.players)]
    standings = [points + extra for points, extra in zip(state.points, extras, strict=True)]
    own = standings.pop(seat)
    return own - sum(standings) / len(standings)


def chance_to_win(state: BunniesState, seat: int) -> float:
    """Unlike a lead, it prefers a poor chance to a small and certain defeat."""
    if state.seat is None:
        return float(state.places()[seat] == 1)
    target = state.options.target_score
    roots = [
        sqrt(max(1, target - points - max(0, worth(state, at))))
        for at, points in enumerate(state.points)
    ]
    return 1 / sum(exp(_STEEPNESS * (roots[seat] - root)) for root in roots)


def _horizon(state: BunniesState, steps: int) -> bool:
    """A keep or a ditch is judged by the round after it."""
    return round_over(state, steps) and not state.keeps


def _recall(state: BunniesState, events: Sequence[Event], rng: Random) -> list[Event]:
    """Goes back from the sampled hands, and gives each rival the cards that it went on to play."""
    seats = range(state.players)
    hands = list(map(state.hand, seats))
    played: list[list[int]] = [[] for _ in seats]
    recalled, chosen = [], None
    for event in reversed(events):
        if type(event) is Played:
            played[event.seat].append(event.play.card)
        elif type(event) is HandsChosen:
            chosen = event
        elif type(event) is RoundStarted:
            for seat, real in enumerate(event.hands):
                if seat == state.seat:
                    hands[seat] = real
                    continue
                if chosen:  # What it had left of an earlier round was kept, or is unknown.
                    source = hands[seat] if seat in chosen.kept else state.pack
                    hands[seat] = rng.sample(source, len(real) - len(played[seat]))
                hands[seat] = sorted(hands[seat] + played[seat])
            event, played = event._replace(hands=tuple(hands)), [[] for _ in seats]
        recalled.append(event)
    return recalled[::-1]


def _kind(label: str) -> str:
    if label not in PLAYS:
        return label
    return "joker" if PLAYS[label].card in JOKERS else "plain card"


SIMULATION = Simulation(
    policy=policy,
    horizon=_horizon,
    value=chance_to_win,
    unit="the chance to win, as told by the points",
    assumes="every seat makes its tightest call, with jokers last, to the end of the round",
    kind=_kind,
    until="the end of the round",
    bounds=(0, 1),
    recall=_recall,
)

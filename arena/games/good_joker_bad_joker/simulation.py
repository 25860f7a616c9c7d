"""Playing a few turns of Good Joker Bad Joker on, for the built-in search and for reviews."""

from collections.abc import Sequence
from random import Random

from arena.games.good_joker_bad_joker.cards import JOKER, rank_of
from arena.games.good_joker_bad_joker.rules import (
    BadJoker,
    Dealt,
    Drew,
    Event,
    JokerState,
    Laid,
    Phase,
    Threw,
)
from arena.games.interface.simulation import Simulation

STEPS = 8


def policy(state: JokerState, rng: Random) -> str:
    """The largest throw, or the lay of the rank that the seat sees most of."""
    actions = state.actions
    if len(actions) == 1 or state.phase is not Phase.LAY:
        return max(actions, key=lambda label: len(actions[label].cards))
    assert state.seat is not None
    seen = [*map(rank_of, (*state.hands[state.seat], *state.discards, state.game_card))]
    return max(actions, key=lambda label: seen.count(rank_of(actions[label].cards[0])))


def far_enough(state: JokerState, steps: int) -> bool:
    """Longer simulations only add noise, but a seat with one card is about to decide the game."""
    return steps >= STEPS and state.phase is Phase.START and min(map(len, state.hands)) > 1


def chance_to_win(state: JokerState, seat: int) -> float:
    if state.seat is None:
        return state.places()[seat] == 1
    weights: list[float] = [len(hand) ** -0.7 for hand in state.hands]
    return weights[seat] / sum(weights)


def _recall(state: JokerState, events: Sequence[Event], rng: Random) -> list[Event]:
    """Goes back from the sampled hands. A rival's draw may have been any card that it then held."""
    hands = [hand.copy() for hand in state.hands]
    recalled = []
    for event in reversed(events):
        if type(event) is Threw:
            hands[event.seat] += event.cards
        elif type(event) is Laid:
            hands[event.seat].append(event.card)
        elif type(event) is BadJoker and event.discarded:
            hands[event.seat].append(JOKER)
        elif type(event) is Drew:
            if event.seat != state.seat:
                event = Drew(event.seat, rng.choice(hands[event.seat]))
            hands[event.seat].remove(event.card)
        elif type(event) is Dealt:
            event = Dealt(tuple(tuple(sorted(hand)) for hand in hands), event.game_card)
        recalled.append(event)
    return recalled[::-1]


SIMULATION = Simulation(
    policy=policy,
    horizon=far_enough,
    value=chance_to_win,
    unit="the chance to win, as told by the sizes of the hands",
    assumes="for about four turns, every seat throws all it can and lays the rank it sees most",
    until="about four turns later",
    bounds=(0, 1),
    recall=_recall,
)

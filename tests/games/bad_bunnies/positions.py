"""Positions of Bad Bunnies, set up by hand."""

from arena.games.bad_bunnies.game import BadBunnies
from arena.games.bad_bunnies.moves import PLAYS
from tests.games.playing import start

GAME = BadBunnies()


def table(*hands, top=None, **options):
    """Seat 0 is to play, on a card from the last seat if there is a `top`."""
    state = start(GAME, len(hands), **options)
    free = list(range(len(state.pack)))
    for seat, hand in enumerate(hands):
        state.held[seat] = []
        for value in map(int, hand.split()):
            card_id = next(it for it in free if state.pack[it] == value)
            free.remove(card_id)
            state.held[seat].append(card_id)
    if top:
        state.top = PLAYS[top]
        state.pile = [state.top.card]
        state.leader = len(hands) - 1
    return state

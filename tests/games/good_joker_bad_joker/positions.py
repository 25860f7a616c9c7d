"""Positions of Good Joker Bad Joker, set up by hand."""

from arena.games.good_joker_bad_joker.cards import NAMES, spell
from arena.games.good_joker_bad_joker.game import GoodJokerBadJoker
from arena.games.good_joker_bad_joker.rules import JokerState, Options
from arena.games.interface.chance import Chance

GAME = GoodJokerBadJoker()


def cards(names):
    return [NAMES.index(name) for name in names.split()]


def table(*hands, on="2H", stock="KC QC JC TC 8C", discards="", **options):
    """Seat 0 starts its turn. The stock is written top card first."""
    held = [sorted(cards(hand)) for hand in hands]
    settled = GAME.settle(len(hands), Options(**options))
    state = JokerState(settled, Chance(b"table"), held, NAMES.index(on), cards(stock)[::-1])
    state.discards = cards(discards)
    state.start_turn()
    return state


def hand(state, seat=0):
    return spell(state.hands[seat])


def all_cards(state):
    held = [card for hand in state.hands for card in hand]
    return sorted([*held, *state.stock, *state.discards, state.game_card])

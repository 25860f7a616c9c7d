"""A Bad Bunnies bot that beats `search` at two seats, by a weighted sum for each action.

The weights came from a policy gradient in self-play, and were then rounded.
"""

from collections import Counter
from functools import cache

from arena.sdk import Turn, serve
from arena.wire.bad_bunnies.v1 import bad_bunnies_pb2 as bunnies

SMALL_JOKER, LARGE_JOKER = JOKERS = (1, 7)
PLAIN = [card for card in range(1, 14) if card not in JOKERS]
# For the values 1 to 13, what holding one is worth over drawing in its place.
WORTH = [0.6, -1.7, -4.9, -6.2, -6.5, -5.7, 11.1, -5.7, -6.5, -6.2, -4.9, -1.7, -5.2]


@cache
def plain_answers(card: int, call: int) -> frozenset[int]:
    if call == bunnies.CALL_UNSPECIFIED:
        return frozenset(PLAIN)
    lowest = 1 if call == bunnies.CALL_LOWER else card
    highest = 13 if call == bunnies.CALL_HIGHER else card
    return frozenset(it for it in PLAIN if lowest <= it <= highest)


def tightest_call(card: int, top: int) -> int:
    if card == top:
        return bunnies.CALL_DOUBLE
    return bunnies.CALL_HIGHER if card > LARGE_JOKER else bunnies.CALL_LOWER


class Position:
    def __init__(self, view: bunnies.View) -> None:
        self.hand, self.pile = list(view.hand), len(view.pile)
        self.unseen = Counter(dict(enumerate(view.options.card_counts, start=1)))
        self.unseen.subtract([*self.hand, *view.pile])
        self.total = max(1, self.unseen.total())
        self.rival_cards = view.hand_sizes[(view.seat + 1) % len(view.hand_sizes)]
        self.has_more = len(self.hand) > self.rival_cards

    def passing(self) -> float:
        """A poor hand gives up while the pile is small."""
        jokers = 12.5 * self.hand.count(LARGE_JOKER) + 4.8 * self.hand.count(SMALL_JOKER)
        hand = 2.6 * len(self.hand) - jokers - 22.9 * self.has_more
        return 1.2 * bool(self.rival_cards) + hand - 5 * self.pile

    def playing(self, card: int, call: int) -> float:
        rest = self.hand.copy()
        rest.remove(card)
        if card == LARGE_JOKER:
            merit = -21.2 + 1.5 * (card in rest) - 1.6 * self.has_more - 1.8 * len(self.hand)
        elif card == SMALL_JOKER:
            merit = 1.7 + 3.1 * (card in rest) - 3.3 * self.has_more - 1.4 * len(self.hand)
        else:
            merit = 16.2 * (card in rest) - 2.1 * abs(card - LARGE_JOKER)
        return merit + (self.pressure(card, call, rest) if self.rival_cards else 0)

    def pressure(self, card: int, call: int, rest: list[int]) -> float:
        """It weighs the rival's answers, and most of all those that only a joker could follow."""
        plain = awkward = 0.0
        for answer in plain_answers(card, call):
            plain += (share := self.unseen[answer] / self.total)
            awkward += share * plain_answers(answer, tightest_call(answer, card)).isdisjoint(rest)
        is_double = call == bunnies.CALL_DOUBLE
        jokers = self.unseen[LARGE_JOKER]
        jokers += self.unseen[SMALL_JOKER] if card == SMALL_JOKER or not is_double else 0
        no_plain = (1 - plain) ** self.rival_cards
        stuck = (1 - plain - jokers / self.total) ** self.rival_cards
        merit = (2.9 + 1.8 * self.pile) * stuck - 15.9 * no_plain + 6.8 * is_double
        return merit - 26.7 * plain - 30 * awkward


def act(turn: Turn) -> str:
    view: bunnies.View = turn.view
    if view.phase == bunnies.PHASE_KEEP_OR_DITCH:
        return "keep" if sum(WORTH[card - 1] for card in view.hand) >= 0 else "ditch"
    position = Position(view)
    merits = [
        position.playing(it.card, it.call) if it.card else position.passing() for it in view.actions
    ]
    return turn.legal[merits.index(max(merits))]


if __name__ == "__main__":
    serve(act, batch="auto", games=["bad-bunnies"])

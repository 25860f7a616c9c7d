"""Makes the largest throw, and lays the rank of which it can see the most."""

from collections import Counter

from arena.sdk import Turn, serve
from arena.wire.good_joker_bad_joker.v1 import good_joker_bad_joker_pb2 as jokers


def act(turn: Turn) -> str:
    view: jokers.View = turn.view
    if view.phase == jokers.PHASE_LAY:
        seen = Counter(card.rank for card in [*view.hand, *view.discards, view.game_card])
        merits = [seen[action.cards[0].rank] for action in view.actions]
    else:
        merits = [len(action.cards) for action in view.actions]
    return turn.legal[merits.index(max(merits))]


if __name__ == "__main__":
    serve(act, batch="auto", games=["good-joker-bad-joker"])

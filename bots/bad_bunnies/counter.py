"""Counts the cards it has not seen, and plays what the fewest of them can answer."""

from collections import Counter

from arena.sdk import Turn, serve
from arena.wire.bad_bunnies.v1 import bad_bunnies_pb2 as bunnies

# Spending a joker is as bad as this much more chance that a rival's card can answer.
JOKER_COSTS = {1: 0.3, 7: 0.6}


def can_answer(card: int, action: bunnies.Action) -> bool:
    if card in (7, action.card):
        return True
    if action.call == bunnies.CALL_DOUBLE:
        return False
    if card == 1 or action.call == bunnies.CALL_UNSPECIFIED:
        return True
    return (card > action.card) == (action.call == bunnies.CALL_HIGHER)


def act(turn: Turn) -> str:
    view: bunnies.View = turn.view
    if view.phase == bunnies.PHASE_KEEP_OR_DITCH:
        worth = sum(JOKER_COSTS.get(card, 0) for card in view.hand) / len(view.hand)
        return "keep" if worth > 0.14 else "ditch"

    unseen = Counter(dict(enumerate(view.options.card_counts, start=1)))
    unseen.subtract([*view.hand, *view.pile])

    def risk(action: bunnies.Action) -> float:
        if action.kind == bunnies.ACTION_KIND_PASS:
            return 2
        answers = sum(copies for card, copies in unseen.items() if can_answer(card, action))
        return answers / max(1, unseen.total()) + JOKER_COSTS.get(action.card, 0)

    risks = [risk(action) for action in view.actions]
    return turn.legal[risks.index(min(risks))]


if __name__ == "__main__":
    serve(act, batch="auto", games=["bad-bunnies"])

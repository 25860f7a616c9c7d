"""Makes the tightest call it can, and saves its jokers."""

from arena.sdk import Turn, serve
from arena.wire.bad_bunnies.v1 import bad_bunnies_pb2 as bunnies

JOKERS = (1, 7)


def cost(action: bunnies.Action) -> int:
    """Roughly, how many values the next seat may answer with."""
    if action.kind == bunnies.ACTION_KIND_PASS:
        return 100
    if action.card in JOKERS:
        return 50 - action.card
    if action.call == bunnies.CALL_DOUBLE:
        return 0
    return 14 - action.card if action.call == bunnies.CALL_HIGHER else action.card - 1


def act(turn: Turn) -> str:
    view: bunnies.View = turn.view
    if view.phase == bunnies.PHASE_KEEP_OR_DITCH:
        jokers = sum(card in JOKERS for card in view.hand)
        return "keep" if 3 * jokers >= len(view.hand) else "ditch"
    costs = [cost(action) for action in view.actions]
    return turn.legal[costs.index(min(costs))]


if __name__ == "__main__":
    serve(act, batch="auto", games=["bad-bunnies"])

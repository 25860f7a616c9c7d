"""A Bad Bunnies bot that makes the tightest call, with its other tastes left to `params`."""

from arena.sdk import Turn, read_params, serve
from arena.wire.bad_bunnies.v1 import bad_bunnies_pb2 as bunnies

PARAMS = read_params(small_joker=0.0, large_joker=0.0, keep_share=1.0)
JOKER_COSTS = {1: PARAMS["small_joker"], 7: PARAMS["large_joker"]}


def cost(action: bunnies.Action) -> float:
    """Roughly, how many values the next seat may answer with."""
    if action.kind == bunnies.ACTION_KIND_PASS:
        return 100
    answers = {bunnies.CALL_DOUBLE: 1, bunnies.CALL_HIGHER: 14 - action.card}
    answers |= {bunnies.CALL_LOWER: action.card - 1, bunnies.CALL_UNSPECIFIED: 13}
    return answers[action.call] + float(JOKER_COSTS.get(action.card, 0))


def act(turn: Turn) -> str:
    view: bunnies.View = turn.view
    if view.phase == bunnies.PHASE_KEEP_OR_DITCH:
        jokers = sum(card in JOKER_COSTS for card in view.hand)
        return "keep" if jokers >= PARAMS["keep_share"] * len(view.hand) else "ditch"
    costs = [cost(action) for action in view.actions]
    return turn.legal[costs.index(min(costs))]


if __name__ == "__main__":
    serve(act, games=["bad-bunnies"], batch="auto")

"""Your bot. The arena makes one Strategy for each game, so it can remember things on `self`."""

from arena.sdk import Result, Turn
from arena.wire.bad_bunnies.v1 import bad_bunnies_pb2 as bunnies
from arena.wire.good_joker_bad_joker.v1 import good_joker_bad_joker_pb2 as jokers


class Strategy:
    def act(self, turn: Turn) -> object:
        """Returns one of `turn.legal`. The view's `actions` are the same moves, typed."""
        if not turn.legal:
            # This game takes JSON. Return your own action, in the form of this random one.
            return turn.example
        view = turn.view
        if isinstance(view, bunnies.View):
            merits = [bunnies_merit(action) for action in view.actions]
        elif isinstance(view, jokers.View):
            merits = [jokers_merit(action, view) for action in view.actions]
        else:
            # Most other games send `view.text`, `view.numbers`, and JSON as `turn.data`.
            return turn.rng.choice(turn.legal)
        # To see a text beside this move in replays: turn.note(f"merits {merits}")
        return turn.legal[merits.index(max(merits))]

    def game_over(self, result: Result) -> None:
        """Called once, also for a game that ended before your first turn."""


def bunnies_merit(action: bunnies.Action) -> int:
    """Leave the next seat few values to answer with, and spend a joker only to stay in."""
    if action.kind != bunnies.ACTION_KIND_PLAY:
        return 1 if action.kind == bunnies.ACTION_KIND_DITCH else 0
    if action.card in (1, 7):
        return 1
    if action.call == bunnies.CALL_DOUBLE:
        return 20
    return action.card if action.call == bunnies.CALL_HIGHER else 15 - action.card


def jokers_merit(action: jokers.Action, view: jokers.View) -> int:
    """Throw as much as possible, and lay a rank that the next seat is unlikely to hold."""
    if action.kind != jokers.ACTION_KIND_LAY:
        return len(action.cards)
    return sum(card.rank == action.cards[0].rank for card in [*view.hand, *view.discards])

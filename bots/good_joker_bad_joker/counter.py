"""A bot with memory: it notes the ranks that the next seat could not throw, and lays those."""

from collections import Counter

from arena.sdk import Turn, serve
from arena.wire.good_joker_bad_joker.v1 import good_joker_bad_joker_pb2 as jokers


class RankCounter:
    def __init__(self) -> None:
        self.game_rank = 0
        self.next_seat_lacks: set[int] = set()

    def watch(self, view: jokers.View) -> None:
        next_seat = (view.seat + 1) % len(view.hand_sizes)
        for event in view.events:
            if event.HasField("dealt"):
                self.game_rank = event.dealt.game_card.rank
            elif event.HasField("laid"):
                # By the end of its turn, a seat has most likely thrown all it held of that rank.
                if event.laid.seat == next_seat:
                    self.next_seat_lacks.add(self.game_rank)
                self.game_rank = event.laid.card.rank

    def act(self, turn: Turn) -> str:
        view: jokers.View = turn.view
        self.watch(view)
        if view.phase != jokers.PHASE_LAY:
            merits = [len(action.cards) for action in view.actions]
        else:
            gone = Counter(card.rank for card in [*view.discards, view.game_card])
            held = Counter(card.rank for card in view.hand)
            ranks = [action.cards[0].rank for action in view.actions]
            merits = [gone[it] + held[it] + 2 * (it in self.next_seat_lacks) for it in ranks]
        return turn.legal[merits.index(max(merits))]


if __name__ == "__main__":
    serve(RankCounter, batch="auto", games=["good-joker-bad-joker"])

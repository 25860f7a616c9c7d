"""Guesses the next seat's hand from its play, and simulates a few turns after each action."""

from collections import Counter

from arena.games.good_joker_bad_joker.cards import rank_of
from arena.games.good_joker_bad_joker.rules import JokerState
from arena.games.good_joker_bad_joker.simulation import chance_to_win, far_enough, policy
from arena.games.good_joker_bad_joker.views import from_wire
from arena.sdk import Turn, serve
from arena.sdk.search import best_label, sampler
from arena.wire.good_joker_bad_joker.v1 import good_joker_bad_joker_pb2 as jokers

SIMULATIONS = 500
DOUBT = 0.05  # the weight left, in a guessed hand, to a card that the notes speak against

sample = sampler("good-joker-bad-joker")


def rank(card: jokers.Card) -> int:
    return rank_of(from_wire([card])[0])


class Searcher:
    def __init__(self) -> None:
        self.game_rank = 0
        self.face_up: Counter[int] = Counter()
        self.notes: list[set[int]] = []
        """For each card of the next seat, oldest first, the ranks that it is unlikely to have."""

    def watch(self, view: jokers.View) -> None:
        next_seat = (view.seat + 1) % len(view.hand_sizes)
        for event in view.events:
            match event.WhichOneof("kind"):
                case "dealt":
                    self.notes = [set() for _ in event.dealt.hand]
                    self.game_rank = rank(event.dealt.game_card)
                    self.face_up[self.game_rank] += 1
                case "drew" if event.drew.seat == next_seat:
                    self.notes.append(set())
                case "bad_joker" if event.bad_joker.seat == next_seat and event.bad_joker.discarded:
                    self.notes.pop()
                case "threw":
                    for card in event.threw.cards:
                        self.show(rank(card), event.threw.seat == next_seat)
                case "laid":
                    laid = rank(event.laid.card)
                    # It would have thrown the game card's rank, and laid a safer one if it could.
                    safer = {it for it, seen in self.face_up.items() if seen > self.face_up[laid]}
                    self.show(laid, event.laid.seat == next_seat)
                    for note in self.notes if event.laid.seat == next_seat else ():
                        note |= {self.game_rank, *safer}
                    self.game_rank = laid
                case "reshuffled":
                    self.face_up = Counter([self.game_rank])

    def show(self, shown: int, by_next_seat: bool) -> None:
        self.face_up[shown] += 1
        if by_next_seat:
            self.notes.remove(next((it for it in self.notes if shown not in it), self.notes[-1]))

    def guess(self, turn: Turn) -> JokerState:
        """A sample in which the next seat's hand is dealt again, to fit the notes."""
        state: JokerState = sample(turn)
        hand = state.hands[(turn.seat + 1) % len(state.hands)]
        state.stock += hand
        hand.clear()
        for note in self.notes:
            weights = [DOUBT if rank_of(card) in note else 1 for card in state.stock]
            hand.append(state.stock.pop(turn.rng.choices(range(len(weights)), weights)[0]))
        hand.sort()
        turn.rng.shuffle(state.stock)
        return state

    def act(self, turn: Turn) -> str:
        self.watch(turn.view)
        return best_label(
            turn,
            self.guess,
            simulations=SIMULATIONS,
            policy=policy,
            horizon=far_enough,
            value=chance_to_win,
        )


if __name__ == "__main__":
    serve(Searcher, batch="auto", games=["good-joker-bad-joker"])

"""The course of a game of Bad Bunnies."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from itertools import filterfalse, islice
from typing import NamedTuple, Self

from arena.games.bad_bunnies.moves import DITCH, JOKERS, KEEP, PASS, PLAYS, VALUES, Play, labels_on
from arena.games.interface.chance import Chance
from arena.games.interface.state import State
from arena.games.packing import Memo
from arena.model.settings import setting


@dataclass(frozen=True)
class Options:
    hand_size: int = setting(7, "the cards that a hand is refilled to", 1, 100)
    target_score: int = setting(60, "the score that ends the game", 1, 5000)
    card_counts: tuple[int, ...] = setting(
        (17, 9, 8, 7, 6, 4, 17, 4, 6, 7, 8, 8, 9), "the copies of each value, 1 to 13", 0, 100
    )


class Phase(StrEnum):
    PLAY = auto()
    KEEP_OR_DITCH = auto()
    OVER = auto()


class RoundStarted(NamedTuple):
    round: int
    opener: int
    hands: tuple[list[int], ...]


class Played(NamedTuple):
    seat: int
    play: Play


class Passed(NamedTuple):
    seat: int


class RoundScored(NamedTuple):
    seat: int
    points: int


class HandsChosen(NamedTuple):
    kept: tuple[int, ...]
    ditched: tuple[int, ...]


OpenEvent = Played | Passed | RoundScored | HandsChosen
"""Every seat may know all of it."""
Event = RoundStarted | OpenEvent


_PLAYED = Memo[tuple[int, str], Played](lambda move: Played(move[0], PLAYS[move[1]]))
# Looking a member up on its enum is slow, and this one is needed at every step.
_KEEP_OR_DITCH = Phase.KEEP_OR_DITCH


@cache
def pack_of(card_counts: tuple[int, ...]) -> tuple[int, ...]:
    """The value of each physical card, by its id. Ids ascend with the values."""
    return tuple(
        value for value, copies in zip(VALUES, card_counts, strict=True) for _ in range(copies)
    )


@cache
def _round_from(seat: int, players: int) -> tuple[int, ...]:
    return tuple((seat + step) % players for step in range(1, players + 1))


class BunniesState(State):
    """A table before its first deal: call `start_round`."""

    events: list[Event]

    def __init__(self, players: int, options: Options, chance: Chance) -> None:
        self.players = players
        self.options = options
        self.chance = chance
        self.pack = pack_of(options.card_counts)
        self.held: list[list[int]] = [[] for _ in range(players)]
        """The ids in each hand, ascending."""
        self.points = [0] * players
        self.round = 0
        self.phase = Phase.PLAY
        self.passed = [False] * players
        self.pile: list[int] = []
        self.top: Play | None = None
        self.leader = 0
        """Who played the top card, or opens."""
        self.keeps: dict[int, bool] = {}
        """The choices made so far between two rounds. Hidden until all are in."""
        self.seat = 0
        self.events = []
        self._legal: Sequence[str] = ()
        """Once it has been asked for in this step."""

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        twin.held = [held.copy() for held in self.held]
        twin.points = self.points.copy()
        twin.passed = self.passed.copy()
        twin.pile = self.pile.copy()
        twin.keeps = self.keeps.copy()
        twin.events = self.events.copy()
        return twin

    def hand(self, seat: int) -> list[int]:
        pack = self.pack
        return [pack[card_id] for card_id in self.held[seat]]

    def scores(self) -> Sequence[float]:
        return tuple(self.points)

    def legal(self) -> Sequence[str]:
        self._legal = self._legal or self._find_legal()
        return self._legal

    def _find_legal(self) -> Sequence[str]:
        if self.seat is None:
            return ()
        if self.phase is _KEEP_OR_DITCH:
            return (KEEP, DITCH)
        hand = self.hand(self.seat)
        if len(hand) == 1 and self._would_finish_on_a_joker(self.seat, hand[0]):
            return (PASS,)
        ways = labels_on(self.top)
        labels: list[str] = []
        for value in dict.fromkeys(hand):
            labels += ways[value]
        if self.top:
            labels.append(PASS)
        return labels

    def _would_finish_on_a_joker(self, seat: int, last_card: int) -> bool:
        return (
            last_card in JOKERS
            and self._next_with_cards(seat) == seat
            and self.top is not None
            and self.top.card not in JOKERS
        )

    def apply(self, label: str) -> None:
        seat = self.seat
        assert seat is not None
        self._legal = ()
        if self.phase is _KEEP_OR_DITCH:
            self.keeps[seat] = label == KEEP
            self._ask_next_to_keep(seat + 1)
            return
        if label == PASS:
            self.passed[seat] = True
            self.events.append(Passed(seat))
        else:
            self._play(_PLAYED[seat, label])
        self.seat = self._next_with_cards(seat)
        if self.seat is None or self.passed.count(False) == 1:
            self._score_round()

    def _play(self, played: Played) -> None:
        seat, play = played
        held = self.held[seat]
        del held[bisect_left(held, bisect_left(self.pack, play.card))]  # the value's lowest id
        self.pile.append(play.card)
        self.top = play
        self.leader = seat
        self.events.append(played)

    def _next_with_cards(self, seat: int) -> int | None:
        """The next seat that is in the round and holds a card, coming to `seat` itself last."""
        for other in _round_from(seat, self.players):
            if self.held[other] and not self.passed[other]:
                return other
        return None

    def _score_round(self) -> None:
        self.points[self.leader] += len(self.pile)
        self.events.append(RoundScored(self.leader, len(self.pile)))
        if self.points[self.leader] >= self.options.target_score:
            self.phase = Phase.OVER
            self.seat = None
        else:
            self.phase = Phase.KEEP_OR_DITCH
            self._ask_next_to_keep(0)

    def _ask_next_to_keep(self, first: int) -> None:
        for seat in range(first, self.players):
            if self.held[seat]:
                self.seat = seat
                return
        kept = [seat for seat, keeps in self.keeps.items() if keeps]
        ditched = [seat for seat, keeps in self.keeps.items() if not keeps]
        self.events.append(HandsChosen(tuple(kept), tuple(ditched)))
        for seat in ditched:
            self.held[seat] = []
        self.keeps = {}
        self.round += 1
        self.start_round()

    def start_round(self) -> None:
        self._refill_hands()
        self.phase = Phase.PLAY
        self.passed = [False] * self.players
        self.pile = []
        self.top = None
        self.seat = self.leader
        self._legal = ()
        hands = tuple(map(self.hand, range(self.players)))
        self.events.append(RoundStarted(self.round, self.leader, hands))

    def _refill_hands(self) -> None:
        """Each seat draws from its own lane, so that games on one deal stay alike."""
        order = self.chance.shuffle(f"round {self.round}", len(self.pack))
        taken = set().union(*self.held)
        lane, size = len(order) // self.players, self.options.hand_size

        def draw(held: list[int], source: list[int]) -> None:
            drawn = list(islice(filterfalse(taken.__contains__, source), size - len(held)))
            taken.update(drawn)
            held += drawn

        for seat, held in enumerate(self.held):
            draw(held, order[seat * lane : (seat + 1) * lane])
        for held in self.held:
            if len(held) < size:  # its lane ran dry
                draw(held, order)
            held.sort()

"""The course of a game of Good Joker Bad Joker."""

from bisect import insort
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Literal, NamedTuple, Self

from arena.games.good_joker_bad_joker.cards import DECK, JOKER, rank_of, spell
from arena.games.good_joker_bad_joker.throws import Cards, is_related, is_run, throws_of
from arena.games.interface.chance import Chance
from arena.games.interface.state import State
from arena.games.packing import Memo
from arena.model.settings import setting

BAD_JOKER_DRAWS = 4


@dataclass(frozen=True)
class Options:
    decks: int | None = setting(None, "1 for 2-3 seats, 2 for 4-5 and 3 for 6-7 unless set", 1, 8)
    hand_size: int = setting(7, "the cards dealt to each seat", 1, 100)
    last_card: Literal["turn", "laid"] = setting(
        "turn", 'one card and no throw: "turn" lays it, "laid" draws'
    )
    turn_limit: int = setting(1000, "the turns after which the game stops", 1, 20_000)


class Phase(StrEnum):
    START = auto()
    THROW_DRAWN = auto()
    LAY = auto()
    OVER = auto()


class Verb(StrEnum):
    THROW = "throw"
    DRAW = "draw"
    LAY = "lay"


class Action(NamedTuple):
    verb: Verb
    cards: Cards = ()


Offer = tuple[str, Action]


def labelled(action: Action) -> Offer:
    return f"{action.verb} {spell(action.cards)}".rstrip(), action


_DRAW = labelled(Action(Verb.DRAW))
_LAYS = [labelled(Action(Verb.LAY, (card,))) for card in range(JOKER)]
_THROWS = Memo[Cards, Offer](lambda cards: labelled(Action(Verb.THROW, cards)))
# Looking a member up on its enum is slow, and these are needed at every step.
_START, _LAY = Phase.START, Phase.LAY


class Dealt(NamedTuple):
    hands: tuple[Cards, ...]
    game_card: int


class Threw(NamedTuple):
    seat: int
    cards: Cards


class Drew(NamedTuple):
    seat: int
    card: int


class Laid(NamedTuple):
    seat: int
    card: int


class BadJoker(NamedTuple):
    seat: int
    discarded: bool


class Blocked(NamedTuple):
    seat: int


class Reshuffled(NamedTuple):
    stock_size: int


OpenEvent = Threw | Laid | BadJoker | Blocked | Reshuffled
"""Every seat may know all of it."""
Event = Dealt | Drew | OpenEvent


def deal(players: int, options: Options, chance: Chance) -> "JokerState":
    assert options.decks is not None
    pack = DECK * options.decks
    cards = [pack[position] for position in chance.shuffle("deal", len(pack))]
    size = options.hand_size
    hands = [sorted(cards[seat * size : (seat + 1) * size]) for seat in range(players)]
    stock = cards[players * size :]
    game_card = next(card for card in stock if card != JOKER)
    stock.remove(game_card)
    state = JokerState(options, chance, hands, game_card, stock[::-1])
    state.events.append(Dealt(tuple(map(tuple, hands)), game_card))
    state.start_turn()
    return state


class JokerState(State):
    """A table between two turns: call `start_turn`."""

    events: list[Event]

    def __init__(
        self,
        options: Options,
        chance: Chance,
        hands: list[list[int]],
        game_card: int,
        stock: list[int],
    ) -> None:
        self.options = options
        self.chance = chance
        self.hands = hands
        """Each sorted."""
        self.game_card = game_card
        self.stock = stock
        """The top card is last."""
        self.discards: list[int] = []
        self.turns = 0
        self.reshuffles = 0
        self.phase = Phase.START
        self.actions: dict[str, Action] = {}
        self.seat = 0
        self.events = []
        self.find_mover()

    def find_mover(self) -> None:
        self._mover = self.turns % len(self.hands)
        self._hand = self.hands[self._mover]

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        twin.hands = [hand.copy() for hand in self.hands]
        twin.stock = self.stock.copy()
        twin.discards = self.discards.copy()
        twin.events = self.events.copy()
        twin.find_mover()
        return twin

    def scores(self) -> Sequence[float]:
        return tuple([-len(hand) for hand in self.hands])

    def legal(self) -> Sequence[str]:
        return list(self.actions)

    def apply(self, label: str) -> None:
        cards = self.actions[label].cards
        self.actions = {}
        if not cards:
            self._draw_and_look()
        elif self.phase is _LAY:
            self._lay(cards[0])
        else:
            self._throw(cards)
        # A step that offers no further action has ended the turn.
        if not self.actions:
            self.turns += 1
            self.start_turn()

    def start_turn(self) -> None:
        while all(self.hands) and self.turns < self.options.turn_limit:
            self.find_mover()
            self._offer_first_actions()
            if self.actions:
                return
            self.turns += 1
        self.phase = Phase.OVER
        self.seat = None

    def offer(self, phase: Phase, actions: list[Offer]) -> None:
        self.phase = phase
        self.seat = self._mover
        self.actions = dict(actions)

    def _offer_first_actions(self) -> None:
        if self._holds_only_jokers():
            self._offer_lays(threw_joker=False)
            return
        throws = throws_of(self._hand, self.game_card)
        actions = [_THROWS[cards] for cards in throws.options]
        if throws.compulsory:
            self.offer(_START, actions)
        elif len(self._hand) == 1 and self.options.last_card == "turn":
            self._offer_lays(threw_joker=False)
        else:
            self.offer(_START, [*actions, _DRAW])

    def _offer_lays(self, threw_joker: bool) -> None:
        if self._holds_only_jokers():
            self._bad_joker(discard=not threw_joker)
        self.offer(_LAY, [_LAYS[card] for card in self._hand if card != JOKER])

    def _holds_only_jokers(self) -> bool:
        return self._hand[0] == JOKER

    def _throw(self, cards: Cards) -> None:
        for card in cards:
            self._hand.remove(card)
        self.discards.extend(cards)
        self.events.append(Threw(self._mover, cards))
        if self._hand:
            self._offer_lays(threw_joker=JOKER in cards)
        elif not is_run(cards, self.game_card):
            self._face_the_check()

    def _draw_and_look(self) -> None:
        drawn = self._draw()
        holding = []
        if is_related(drawn, self.game_card):
            holding = [it for it in throws_of(self._hand, self.game_card).options if drawn in it]
        if holding:
            self.offer(Phase.THROW_DRAWN, [_THROWS[cards] for cards in holding])
        else:
            self._offer_lays(threw_joker=False)

    def _lay(self, card: int) -> None:
        self._hand.remove(card)
        self.discards.append(self.game_card)
        self.game_card = card
        self.events.append(Laid(self._mover, card))
        if not self._hand:
            self._face_the_check()

    def _face_the_check(self) -> None:
        next_hand = self.hands[(self._mover + 1) % len(self.hands)]
        if any(rank_of(card) == rank_of(self.game_card) for card in next_hand):
            self.events.append(Blocked(self._mover))
            self._draw()

    def _bad_joker(self, discard: bool) -> None:
        self.events.append(BadJoker(self._mover, discard))
        if discard:
            self.discards.append(self._hand.pop())
        for _ in range(BAD_JOKER_DRAWS):
            self._draw()
        while self._holds_only_jokers() and self._draw() is not None:
            pass

    def _draw(self) -> int | None:
        if not self.stock and self.discards:
            order = self.chance.shuffle(f"stock {self.reshuffles}", len(self.discards))
            self.stock = [self.discards[position] for position in order]
            self.discards = []
            self.reshuffles += 1
            self.events.append(Reshuffled(len(self.stock)))
        if not self.stock:
            return None
        card = self.stock.pop()
        insort(self._hand, card)
        self.events.append(Drew(self._mover, card))
        return card

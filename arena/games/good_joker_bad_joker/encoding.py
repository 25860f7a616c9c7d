"""Good Joker Bad Joker as numbers. docs/encodings.md promises each of them.

A throw is numbered by its shape and not by its cards, so that what a policy learns on one game
card holds on all of them. Given the hand, a shape fits one throw at most.
"""

from collections.abc import Iterable

from arena.games.encoding import Encoding, Part, from_seat, tally
from arena.games.good_joker_bad_joker.cards import DECK, JOKER, RANKS, SUITS, card_of, rank_of
from arena.wire.good_joker_bad_joker.v1 import good_joker_bad_joker_pb2 as pb

_SEATS, _DECKS = 7, 3  # of the largest table
_PHASES = (pb.PHASE_START, pb.PHASE_THROW_DRAWN, pb.PHASE_LAY)
_DEEDS = ("drew", "threw", "bad_joker", "blocked")
# A run's natural cards, and how many of them lie below the game card.
_RUNS = [(size, below) for size in range(2, len(RANKS)) for below in range(size + 1)]

_DRAW = JOKER  # a lay has the number of its card
_FIRST_RUN = _DRAW + 1
_FIRST_SET = _FIRST_RUN + 2 * len(_RUNS)


class JokerEncoding(Encoding[pb.View]):
    view_type = pb.View

    def parts(self, view: pb.View) -> list[Part]:
        options = view.options
        pack = options.decks * len(DECK)
        sizes = [size / options.hand_size for size in view.hand_sizes]
        return [
            *_counts(view.hand, options.decks),
            *_counts(view.discards, options.decks),
            Part(tally(len(RANKS), [view.game_card.rank - 1])),
            Part(tally(len(SUITS), [view.game_card.suit - 1])),
            Part([view.phase == phase for phase in _PHASES]),
            Part([view.stock_size / pack, view.turns / options.turn_limit]),
            Part(from_seat(view.seat, sizes, _SEATS), pack / options.hand_size),
            Part(_news(view)),
        ]

    def action_count(self, view: pb.View) -> int:
        sets: int = _base(view) ** len(SUITS)
        return _FIRST_SET + 2 * sets

    def actions(self, view: pb.View) -> list[int]:
        return [_action(view, action) for action in view.actions]


def _number(card: pb.Card) -> int:
    return JOKER if card.joker else card_of(card.rank - 1, card.suit - 1)


def _counts(cards: Iterable[pb.Card], decks: int) -> list[Part]:
    """By card, and again by rank, which is what most choices turn on."""
    numbers = list(map(_number, cards))
    by_rank = tally(len(RANKS) + 1, map(rank_of, numbers))
    return [Part(tally(JOKER + 1, numbers)[:JOKER], decks), Part(by_rank, decks * len(SUITS))]


def _news(view: pb.View) -> list[int]:
    """For each seat, what it has done since the viewer's last turn, and the ranks that it laid."""
    width, players = len(_DEEDS) + len(RANKS), len(view.hand_sizes)
    flags = [0] * (_SEATS * width)
    for event in view.events:
        kind = event.WhichOneof("kind")
        if kind == "laid":
            seat, flag = event.laid.seat, len(_DEEDS) + event.laid.card.rank - 1
        elif kind in _DEEDS:
            seat, flag = getattr(event, kind).seat, _DEEDS.index(kind)
        else:
            continue
        flags[(seat - view.seat) % players * width + flag] = 1
    return flags


def _base(view: pb.View) -> int:
    """More than the copies of a card, and the same for the default decks of every table."""
    return max(view.options.decks, _DECKS) + 1


def _action(view: pb.View, action: pb.Action) -> int:
    if action.kind == pb.ACTION_KIND_DRAW:
        return _DRAW
    if action.kind == pb.ACTION_KIND_LAY:
        return _number(action.cards[0])
    rank = view.game_card.rank
    naturals = [card for card in action.cards if not card.joker]
    jokers = len(action.cards) - len(naturals)
    if naturals[0].rank != rank:
        below = sum(card.rank < rank for card in naturals)
        return _FIRST_RUN + 2 * _RUNS.index((len(naturals), below)) + jokers
    # The cards held back are the digits of a number, so that throwing all is always the first set.
    digits = [_base(view) ** suit for suit in range(len(SUITS))]
    held, thrown = (
        sum(digits[card.suit - 1] for card in cards if card.rank == rank)
        for cards in (view.hand, naturals)
    )
    held_back: int = held - thrown
    return _FIRST_SET + 2 * held_back + jokers

"""A view of Good Joker Bad Joker, as a picture."""

from functools import cache
from pathlib import Path

from arena.games.good_joker_bad_joker.cards import JOKER, RANKS, rank_of, suit_of
from arena.games.good_joker_bad_joker.views import from_wire
from arena.games.interface.drawing import Drawing, Picture, Shape
from arena.model.text import counted
from arena.wire.good_joker_bad_joker.v1 import good_joker_bad_joker_pb2 as pb

_DISCARDS_SHOWN = 4
_SUITS = ("clubs", "diamonds", "hearts", "spades")
_BACK = Shape("card back")
_SPACE = Shape("card space")


def _draw(view: pb.View) -> Picture:
    return Picture(_centre(view), [_seat(view, seat) for seat in range(len(view.hand_sizes))])


@cache
def _card(card: int) -> Shape:
    if card == JOKER:
        return Shape("card joker", ("JK",), "joker")
    rank, suit = RANKS[rank_of(card)], _SUITS[suit_of(card)]  # A ten is T, as in the labels.
    return Shape(f"card {suit}", (rank,), f"{rank} of {suit}")


def _centre(view: pb.View) -> Shape:
    discards = tuple(map(_card, from_wire(view.discards[-_DISCARDS_SHOWN:])))
    heaps = (
        _heap("stock", (_BACK if view.stock_size else _SPACE,), f"stock {view.stock_size}"),
        _heap("game-card", tuple(map(_card, from_wire([view.game_card]))), "game card"),
        _heap("discards", discards or (_SPACE,), f"discards {len(view.discards)}"),
    )
    return Shape("middle", heaps)


def _heap(style: str, cards: tuple[Shape, ...], caption: str) -> Shape:
    return Shape(f"heap {style}", (Shape("fan", cards), caption))


def _seat(view: pb.View, seat: int) -> Shape:
    size = view.hand_sizes[seat]
    if seat == view.seat:
        hand = Shape("hand", tuple(map(_card, from_wire(view.hand))))
    else:
        hand = Shape("hand", (_BACK,) * size, counted(size, "hidden card"))
    tally = Shape("tally", (Shape("count", (str(size),)), "card" if size == 1 else "cards"))
    return Shape("holding", (hand, tally))


DRAWING = Drawing(_draw, Path(__file__).with_name("drawing.css"))

"""A view of Bad Bunnies, as a picture."""

from functools import cache
from pathlib import Path

from arena.games.bad_bunnies.moves import JOKERS
from arena.games.interface.drawing import Drawing, Picture, Shape
from arena.model.text import counted
from arena.wire.bad_bunnies.v1 import bad_bunnies_pb2 as pb

_PILE_SHOWN = 5
_BACK = Shape("card back")
_DEMANDS = {
    pb.CALL_UNSPECIFIED: "any card",
    pb.CALL_HIGHER: "▲ higher",
    pb.CALL_LOWER: "▼ lower",
    pb.CALL_DOUBLE: "= double",
}


def _draw(view: pb.View) -> Picture:
    return Picture(_centre(view), [_seat(view, seat) for seat in range(len(view.scores))])


@cache
def _card(value: int) -> Shape:
    joker = value in JOKERS
    style = f"card value-{value}{' joker' if joker else ''}"
    return Shape(style, (str(value),), f"{value}, a joker" if joker else str(value))


def _centre(view: pb.View) -> Shape:
    if view.phase == pb.PHASE_PLAY:
        demand = _DEMANDS[view.call]
    else:
        demand = "game over" if view.phase == pb.PHASE_OVER else "keep or ditch"
    pile = tuple(map(_card, view.pile[-_PILE_SHOWN:])) or (Shape("card space"),)
    facts = (
        Shape("demand", (demand,)),
        Shape("fact", (f"{counted(len(view.pile), 'card')} played",)),
        Shape("fact", (f"round {view.round + 1}, to {view.options.target_score} points",)),
    )
    return Shape("middle", (Shape("pile", pile), Shape("facts", facts)))


def _seat(view: pb.View, seat: int) -> Shape:
    passed = view.passed[seat] and view.phase == pb.PHASE_PLAY
    style = "hand passed" if passed else "hand"
    if seat == view.seat:
        hand = Shape(style, tuple(map(_card, view.hand)))
    else:
        size = view.hand_sizes[seat]
        hand = Shape(style, (_BACK,) * size, counted(size, "hidden card"))
    points = Shape("points", (str(view.scores[seat]),))
    tally = Shape("tally", (points, "point" if view.scores[seat] == 1 else "points"))
    return Shape("holding", (hand, tally, Shape("stamp", ("passed",) if passed else ())))


DRAWING = Drawing(_draw, Path(__file__).with_name("drawing.css"))

"""The actions of Bad Bunnies, and which cards may follow which."""

from enum import StrEnum
from functools import cache
from typing import NamedTuple

VALUES = range(1, 14)
SMALL_JOKER = 1
LARGE_JOKER = 7
JOKERS = (SMALL_JOKER, LARGE_JOKER)

PASS = "pass"
KEEP = "keep"
DITCH = "ditch"


class Call(StrEnum):
    NONE = ""
    HIGHER = "higher"
    LOWER = "lower"
    DOUBLE = "double"


class Play(NamedTuple):
    card: int
    call: Call

    @property
    def label(self) -> str:
        return f"{self.card} {self.call}".rstrip()


PLAYS = {play.label: play for play in (Play(card, call) for card in VALUES for call in Call)}


def _calls(card: int, top: Play | None) -> tuple[Call, ...]:
    """The calls that `card` can be played with; none if it cannot be played."""
    either_way = (Call.HIGHER, Call.LOWER)
    if card == LARGE_JOKER:
        return either_way
    if top and card == top.card:
        return (Call.DOUBLE,)
    if top and top.call is Call.DOUBLE:
        return ()
    if card == SMALL_JOKER:
        return (Call.NONE,)
    if top is None or top.call is Call.NONE:
        return either_way
    obeys = card > top.card if top.call is Call.HIGHER else card < top.card
    return either_way if obeys else ()


@cache
def labels_on(top: Play | None) -> dict[int, list[str]]:
    """For each value, the ways to play it on `top`, which is None at the opening."""
    return {card: [Play(card, call).label for call in _calls(card, top)] for card in VALUES}

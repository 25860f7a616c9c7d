"""The throws that a hand can make on a game card."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from arena.games.good_joker_bad_joker.cards import JOKER, RANKS, SUITS, card_of, rank_of, suit_of

Cards = tuple[int, ...]


class Throws(NamedTuple):
    options: tuple[Cards, ...]
    """Each sorted; they go by length, then by cards."""
    compulsory: bool
    """Whether one of them needs no joker."""


# For each game card, the cards that could be part of a throw on it.
_RELATED = [
    {JOKER}
    | {card_of(rank_of(game_card), suit) for suit in range(len(SUITS))}
    | {card_of(rank, suit_of(game_card)) for rank in range(len(RANKS))}
    for game_card in range(JOKER)
]


def is_related(card: int | None, game_card: int) -> bool:
    return card in _RELATED[game_card]


def throws_of(hand: Sequence[int], game_card: int) -> Throws:
    # Without the cards that cannot matter, the same hands come up again and again.
    return _throws_of(tuple(filter(_RELATED[game_card].__contains__, hand)), game_card)


@lru_cache(maxsize=2**14)
def _throws_of(hand: Cards, game_card: int) -> Throws:
    has_joker = JOKER in hand
    plain = list(_sets(hand, game_card))
    gapped: list[Cards] = []
    for cards, gaps in _runs(hand, game_card, max_gaps=int(has_joker)):
        (gapped if gaps else plain).append(cards)
    with_joker = [(*cards, JOKER) for cards in plain + gapped] if has_joker else []
    options = sorted(plain + with_joker, key=lambda cards: (len(cards), cards))
    return Throws(tuple(options), bool(plain))


def is_run(throw: Cards, game_card: int) -> bool:
    return rank_of(throw[0]) != rank_of(game_card)


def _sets(hand: Sequence[int], game_card: int) -> Iterator[Cards]:
    rank = rank_of(game_card)
    matching = [card for card in hand if rank_of(card) == rank]
    kinds = sorted(set(matching))
    for copies in product(*(range(matching.count(card) + 1) for card in kinds)):
        if any(copies):
            yield tuple(card for card, n in zip(kinds, copies, strict=True) for _ in range(n))


def _runs(hand: Sequence[int], game_card: int, max_gaps: int) -> Iterator[tuple[Cards, int]]:
    """The natural cards of each run, and how many cards are missing inside it."""
    below = _reaches(hand, game_card, -1, max_gaps)
    above = _reaches(hand, game_card, +1, max_gaps)
    for (lower, low_gaps), (upper, high_gaps) in product(below, above):
        if len(lower) + len(upper) >= 2 and low_gaps + high_gaps <= max_gaps:
            yield lower[::-1] + upper, low_gaps + high_gaps


def _reaches(
    hand: Sequence[int], game_card: int, direction: int, max_gaps: int
) -> list[tuple[Cards, int]]:
    """Each way to extend a run to one side of the game card. It always ends on a held card."""
    cards: Cards = ()
    gaps = 0
    reaches = [(cards, gaps)]
    rank = rank_of(game_card) + direction
    while 0 <= rank < len(RANKS) and gaps <= max_gaps:
        card = card_of(rank, suit_of(game_card))
        if card in hand:
            cards += (card,)
            reaches.append((cards, gaps))
        else:
            gaps += 1
        rank += direction
    return reaches

"""Cards as numbers that sort as the rules sort them: by rank, then suit, with the joker last."""

from collections.abc import Iterable

RANKS = "A23456789TJQK"
SUITS = "CDHS"
JOKER = 52

NAMES = [rank + suit for rank in RANKS for suit in SUITS] + ["JK"]
DECK = [*range(JOKER), JOKER, JOKER]


def rank_of(card: int) -> int:
    """0 for an ace up to 12 for a king. A joker's 13 matches no natural card."""
    return card // len(SUITS)


def suit_of(card: int) -> int:
    return card % len(SUITS)


def card_of(rank: int, suit: int) -> int:
    return rank * len(SUITS) + suit


def spell(cards: Iterable[int]) -> str:
    return " ".join([NAMES[card] for card in cards])

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.games.good_joker_bad_joker.cards import NAMES, RANKS, spell
from arena.games.good_joker_bad_joker.throws import throws_of
from tests.games.good_joker_bad_joker.positions import table


def legal(hand, on):
    return ", ".join(table(hand, "6S", on=on).legal())


@pytest.mark.parametrize(
    ("hand", "on", "labels"),
    [
        ("2C 2S 9D", "2H", "throw 2C, throw 2S, throw 2C 2S"),
        ("2C 9D JK", "2H", "throw 2C, throw 2C JK"),
        ("3H 4H 9D", "2H", "throw 3H 4H"),
        ("AH 3H 9D", "2H", "throw AH 3H"),
        ("3H 9D JK", "2H", "draw"),
        ("3H 5H 9D JK", "2H", "throw 3H 5H JK, draw"),
        ("3H 4H 5H JK", "2H", "throw 3H 4H, throw 3H 4H 5H, throw 3H 4H JK, throw 3H 4H 5H JK"),
        ("QH KH 9D", "AH", "draw"),
        ("TD", "2H", "lay TD"),
        ("2C", "2H", "throw 2C"),
    ],
)
def test_the_worked_cases_have_their_legal_labels(hand, on, labels):
    assert legal(hand, on) == labels


@pytest.mark.parametrize(
    ("hand", "on", "labels"),
    [
        pytest.param("3H 4H", "5H", "throw 3H 4H", id="the game card may end a run"),
        pytest.param("AH QH", "KH", "draw", id="aces are low"),
        pytest.param("3H 4S", "2H", "draw", id="a run keeps to the suit"),
        pytest.param("3H 3H 4H", "2H", "throw 3H 4H", id="no rank twice in a run"),
        pytest.param("2H 3H", "2H", "throw 2H", id="the game card's twin is a set only"),
        pytest.param("2C 2C", "2H", "throw 2C, throw 2C 2C", id="copies give a label once"),
        pytest.param("2C JK JK", "2H", "throw 2C, throw 2C JK", id="one joker at most"),
        pytest.param("4H 5H JK", "2H", "throw 4H 5H JK, draw", id="a gap beside the game card"),
        pytest.param("4H 9D JK", "2H", "draw", id="a gapped run needs two natural cards"),
        pytest.param("4H 6H JK JK", "2H", "draw", id="one gap at most"),
        pytest.param("3H 5H", "2H", "draw", id="a gap needs a joker"),
        pytest.param(
            "2C 3H 5H JK", "2H", "throw 2C, throw 2C JK, throw 3H 5H JK", id="any throw will do"
        ),
    ],
)
def test_the_rulings_on_throws_hold(hand, on, labels):
    assert legal(hand, on) == labels


def is_throw(chosen, hand, on):
    """The rules read literally, on card names."""
    naturals = [card for card in chosen if card != "JK"]
    jokers = len(chosen) - len(naturals)
    if jokers > 1 or not naturals:
        return False
    if all(card[0] == on[0] for card in naturals):
        return True
    ranks = [RANKS.index(card[0]) for card in [*naturals, on]]
    if len(naturals) < 2 or len(set(ranks)) < len(ranks) or any(it[1] != on[1] for it in naturals):
        return False
    missing = [RANKS[rank] + on[1] for rank in range(min(ranks), max(ranks)) if rank not in ranks]
    return len(missing) <= jokers and not any(card in hand for card in missing)


@st.composite
def positions(draw):
    """Mostly cards that matter, or throws would be rare."""
    rank = draw(st.sampled_from(RANKS))
    near = [it + "H" for it in RANKS if abs(RANKS.index(it) - RANKS.index(rank)) <= 4]
    pool = [*near, *near, rank + "C", rank + "S", "JK", "JK", "JK", "AH", "KH", "6D"]
    return sorted(draw(st.lists(st.sampled_from(pool), max_size=8)), key=NAMES.index), rank + "H"


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(positions())
def test_the_throws_are_those_that_trying_every_part_of_the_hand_finds(position):
    hand, on = position
    parts = {part for size in range(len(hand) + 1) for part in combinations(hand, size)}
    expected = [" ".join(part) for part in parts if is_throw(part, hand, on)]
    throws = throws_of([NAMES.index(card) for card in hand], NAMES.index(on))
    assert sorted(map(spell, throws.options)) == sorted(expected)
    assert throws.compulsory == any("JK" not in throw for throw in expected)

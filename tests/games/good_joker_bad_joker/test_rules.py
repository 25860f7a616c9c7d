import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.games.good_joker_bad_joker.cards import DECK, JOKER, NAMES, spell
from arena.games.good_joker_bad_joker.rules import Blocked, Options
from tests.games.good_joker_bad_joker.positions import GAME, all_cards, cards, hand, table
from tests.games.playing import Stacked, play, random_steps, start


def test_the_game_card_is_the_first_natural_and_jokers_above_it_stay():
    chance = Stacked({"deal": [0, 4, 52, 53, 8, 9, 1, 2, 3, 5, 6, 7, *range(10, 52)]})
    state = GAME.start(2, Options(decks=1, hand_size=1), chance)
    assert (hand(state, 0), hand(state, 1), NAMES[state.game_card]) == ("AC", "2C", "3C")
    assert spell(state.stock[::-1]).startswith("JK JK 3D")


def test_seat_zero_starts_and_play_goes_up_round_the_table():
    state = table("2C 4D 9D", "4C 6D 9S", "6C 8D 9H")
    assert state.seat == 0
    assert play(state, "throw 2C", "lay 4D").seat == 1
    assert play(state, "throw 4C", "lay 6D").seat == 2
    assert play(state, "throw 6C", "lay 8D").seat == 0


def test_a_throw_leaves_the_game_card_and_a_lay_replaces_it():
    state = play(table("3H 4H 9D 9D JK", "6S"), "throw 3H 4H")
    assert (NAMES[state.game_card], state.legal()) == ("2H", ["lay 9D"])
    play(state, "lay 9D")
    assert (NAMES[state.game_card], spell(state.discards)) == ("9D", "3H 4H 2H")


@pytest.mark.parametrize(
    ("held", "drawn", "legal"),
    [
        ("3H 9D", "2S", ["throw 2S"]),
        ("3H 9D", "4H", ["throw 3H 4H"]),
        ("3H 9D JK", "5H", ["throw 3H 5H JK"]),
        ("3H 5H 9D", "JK", ["throw 3H 5H JK"]),
        ("3H 5H JK", "2S", ["throw 2S", "throw 2S JK"]),
        ("3H 5H JK", "3H", ["throw 3H 5H JK"]),
    ],
)
def test_a_drawn_card_must_be_thrown_if_a_throw_holds_it(held, drawn, legal):
    assert play(table(held, "6S", stock=drawn), "draw").legal() == legal


def test_a_drawn_card_that_no_throw_holds_means_no_throw_at_all():
    state = play(table("3H 5H JK", "6S", stock="KC"), "draw")
    assert state.legal() == ["lay 3H", "lay 5H", "lay KC"]


def test_a_hand_of_jokers_discards_one_and_draws_four_without_a_decision():
    state = table("JK JK", "6S")
    assert (hand(state), spell(state.discards)) == ("TC JC QC KC JK", "JK")
    assert state.legal() == ["lay TC", "lay JC", "lay QC", "lay KC"]


def test_no_throw_follows_the_bad_joker():
    assert table("JK", "6S", stock="2C 2D 3H 4H").legal() == [
        "lay 2C",
        "lay 2D",
        "lay 3H",
        "lay 4H",
    ]


def test_a_throw_that_leaves_only_jokers_brings_the_bad_joker():
    assert hand(play(table("2C JK", "6S"), "throw 2C")) == "TC JC QC KC"


def test_a_seat_that_threw_a_joker_discards_no_second_one():
    assert hand(play(table("2C JK JK", "6S"), "throw 2C JK")) == "TC JC QC KC JK"


def test_the_bad_joker_draws_on_until_a_natural_card_comes():
    state = table("JK", "6S", stock="JK JK JK JK JK 9D 8D")
    assert (hand(state), spell(state.stock)) == ("9D JK JK JK JK JK", "8D")


def test_an_empty_stock_is_made_anew_from_all_face_up_cards_but_the_game_card():
    state = play(table("9D 9S", "6S", stock="", discards="KC KD KS"), "draw")
    assert spell(sorted(state.stock + state.hands[0])) == "9D 9S KC KD KS"
    assert (len(state.stock), state.discards, NAMES[state.game_card]) == (2, [], "2H")


def test_each_new_stock_has_its_own_shuffle():
    state = table("9D 9S", "6S 6D", stock="", discards="KC")
    state.chance = Stacked({"stock 0": [0], "stock 1": [2, 0, 1]})
    play(state, "draw", "lay 9D")
    state.discards = cards("JC QC TC")
    assert hand(play(state, "draw"), 1) == "6D 6S QC"
    assert state.reshuffles == 2


def test_a_draw_takes_nothing_when_no_card_is_left():
    assert play(table("9D 9S", "6S", stock=""), "draw").legal() == ["lay 9D", "lay 9S"]


def test_a_seat_with_nothing_to_lay_ends_its_turn_on_the_same_game_card():
    state = table("JK", "6S 8S", stock="")
    assert (state.seat, hand(state), NAMES[state.game_card]) == (1, "JK", "2H")


@pytest.mark.parametrize("run", ["3H 4H", "AH 3H JK", "3H 5H JK"])
def test_a_last_run_wins_unchecked(run):
    state = play(table(run, "2S 3S 4S 5S"), f"throw {run}")
    assert (state.seat, list(state.places())) == (None, [1, 2])


LAST_ACTIONS = [
    ("2C", ["throw 2C"], "2S"),
    ("2C 2D JK", ["throw 2C 2D JK"], "2S"),
    ("TD", ["lay TD"], "TS"),
    ("2C TD", ["throw 2C", "lay TD"], "TS"),
]


@pytest.mark.parametrize(("held", "labels", "blocker"), LAST_ACTIONS)
def test_the_next_seat_blocks_a_last_set_or_lay_and_takes_an_ordinary_turn(held, labels, blocker):
    state = play(table(held, f"{blocker} 6S", stock="2D"), *labels)
    assert Blocked(0) in state.events
    assert (hand(state), state.seat, state.legal()) == ("2D", 1, [f"throw {blocker}"])


@pytest.mark.parametrize(("held", "labels", "blocker"), LAST_ACTIONS)
def test_neither_a_joker_nor_a_later_seat_blocks(held, labels, blocker):
    state = play(table(held, "6S JK", blocker), *labels)
    assert (state.seat, state.places()[0]) == (None, 1)


def test_after_a_lay_the_check_is_on_the_card_just_laid():
    assert play(table("TD", "2S"), "lay TD").seat is None


def test_with_last_card_laid_a_single_card_must_draw():
    assert table("TD", "6S", last_card="laid").legal() == ["draw"]


def test_the_others_follow_by_fewest_cards_and_a_score_is_minus_the_cards():
    state = play(table("TD", "4S 5S", "6S", "8S", "9S JS QS"), "lay TD")
    assert state.scores() == (0, -2, -1, -1, -3)
    assert list(state.places()) == [1, 4, 2, 2, 5]


def test_the_turn_limit_stops_the_game_and_fewest_cards_lead():
    state = play(table("4C 6C 9D", "9S 6S 8D", turn_limit=2), "draw", "lay 9D", "throw 9S")
    assert state.seat == 1
    assert (play(state, "lay 6S").seat, list(state.places())) == (None, [2, 1])


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(
    st.sampled_from(GAME.seats),
    st.integers(1, 3),
    st.integers(1, 7),
    st.sampled_from(["turn", "laid"]),
    st.integers(0, 999),
)
def test_no_card_is_ever_made_or_lost(players, decks, hand_size, last_card, seed):
    state = start(GAME, players, seed, decks=decks, hand_size=hand_size, last_card=last_card)
    for _ in random_steps(state, seed):
        assert all_cards(state) == sorted(DECK * decks)
        assert state.game_card != JOKER
    assert all_cards(state) == sorted(DECK * decks)

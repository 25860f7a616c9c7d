from arena.games.good_joker_bad_joker.rules import Options
from tests.games.good_joker_bad_joker.positions import GAME, table
from tests.games.playing import Stacked, play


def test_the_deal_is_told_with_the_seats_own_hand():
    state = GAME.start(2, Options(decks=1, hand_size=2), Stacked({"deal": range(54)}))
    assert GAME.narrate(GAME.view(state, 1, 0)) == [
        "dealt AH AS, with 2C face up",
        "hand AH AS; game card 2C; cards 2 2",
    ]


def test_a_block_is_told_and_the_card_drawn_only_to_its_owner():
    state = play(table("TD", "TS", stock=""), "lay TD")
    told = ["seat 0 lays TD", "seat 0 is blocked", "the discards become a new stock of 1"]
    assert GAME.narrate(GAME.view(state, 0, 0))[:-1] == [*told, "seat 0 draws 2H"]
    assert GAME.narrate(GAME.view(state, 1, 0))[:-1] == [*told, "seat 0 draws a card"]


def test_the_bad_joker_is_told_with_its_discard_if_there_is_one():
    def opening(throw):
        return GAME.narrate(GAME.view(play(table("2C JK JK", "6S"), throw), 1, 0))[:2]

    assert opening("throw 2C JK") == ["seat 0 throws 2C JK", "seat 0 does the Bad Joker"]
    assert opening("throw 2C")[1] == "seat 0 does the Bad Joker, and discards a joker"

import pytest

from arena.games.good_joker_bad_joker.cards import JOKER
from arena.games.good_joker_bad_joker.rules import Options
from arena.model.errors import SettingError
from tests.games.good_joker_bad_joker.positions import GAME, all_cards, table
from tests.games.playing import start


def test_two_to_seven_seats_get_one_to_three_decks():
    decks = {players: GAME.settle(players, Options()).decks for players in GAME.seats}
    assert decks == {2: 1, 3: 1, 4: 2, 5: 2, 6: 3, 7: 3}


def test_a_deck_is_52_natural_cards_and_2_jokers():
    pack = all_cards(start(GAME, decks=4))
    assert (len(pack), len(set(pack)), pack.count(JOKER)) == (216, 53, 8)


@pytest.mark.parametrize(("options", "size"), [({}, 7), ({"hand_size": 17}, 17)])
def test_each_seat_is_dealt_hand_size_cards(options, size):
    assert start(GAME, 3, **options).scores() == (-size,) * 3


@pytest.mark.parametrize(
    ("players", "options", "message"),
    [
        (2, {"hand_size": 26}, "hand_size: 2 hands of 26 .* 53 natural cards; there are 52 in 1"),
        (7, {"decks": 1, "hand_size": 8}, "decks: 7 hands of 8 and a game card need 57"),
    ],
)
def test_impossible_options_name_the_key_and_the_cause(players, options, message):
    with pytest.raises(SettingError, match=message):
        GAME.settle(players, Options(**options))


def test_an_exported_step_shows_every_hand_sorted_and_the_game_card():
    revealed = GAME.reveal(table("JK TH AS AC", "6S"))
    assert revealed == {"hands": [["AC", "AS", "TH", "JK"], ["6S"]], "game_card": "2H"}

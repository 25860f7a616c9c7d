from collections import Counter

import pytest

from arena.games.bad_bunnies.rules import Options
from arena.model.errors import SettingError
from tests.games.bad_bunnies.positions import GAME, table
from tests.games.playing import random_steps, start


def test_the_defaults_are_those_of_the_box():
    state = start(GAME)
    copies = Counter(state.pack)
    assert (copies.total(), copies[1], copies[7], copies[8]) == (110, 17, 17, 4)
    assert (len(state.hand(0)), state.options.target_score, GAME.seats) == (7, 60, range(2, 7))


def test_card_counts_make_the_pack_and_may_just_fill_the_hands():
    state = start(GAME, card_counts=(0, 9, *[0] * 10, 5))
    assert Counter(state.hand(0) + state.hand(1)) == {2: 9, 13: 5}


@pytest.mark.parametrize("counts", [(2, *[0] * 12), (*[0] * 6, 2, *[0] * 6)])
def test_a_game_of_single_jokers_ends(counts):
    state = start(GAME, hand_size=1, card_counts=counts, target_score=5)
    list(random_steps(state))
    assert max(state.scores()) >= 5


@pytest.mark.parametrize(
    ("players", "options", "message"),
    [
        (2, {"card_counts": (9,) * 12}, "card_counts: needs 13 numbers.* not 12"),
        (2, {"card_counts": (1,) * 13}, "card_counts: 2 hands of 7 need 14 cards; the pack has 13"),
        (6, {"hand_size": 19}, "hand_size: 6 hands of 19 need 114 cards; the pack has 110"),
    ],
)
def test_impossible_options_name_the_key_and_the_cause(players, options, message):
    with pytest.raises(SettingError, match=message):
        GAME.settle(players, Options(**options))


def test_an_exported_step_shows_every_hand():
    assert GAME.reveal(table("9", "4 12")) == {"hands": [["9"], ["4", "12"]]}

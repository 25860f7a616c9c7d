from collections import Counter
from itertools import permutations

import pytest

from arena.games.interface.chance import Chance


def test_a_shuffle_never_changes_since_stored_games_depend_on_it():
    assert Chance(b"golden").shuffle("deal", 12) == [7, 6, 3, 9, 0, 10, 2, 11, 5, 1, 8, 4]
    assert Chance(bytes(16)).shuffle("round 3", 110)[:8] == [89, 109, 15, 39, 60, 66, 56, 13]


@pytest.mark.parametrize("size", [0, 1, 2, 110])
def test_a_shuffle_holds_each_position_once(size):
    assert sorted(Chance(b"seed").shuffle("deal", size)) == list(range(size))


def test_a_shuffle_does_not_depend_on_the_shuffles_before_it():
    used = Chance(b"seed")
    used.shuffle("first", 50)
    assert used.shuffle("second", 50) == Chance(b"seed").shuffle("second", 50)


def test_another_seed_or_name_gives_another_order():
    orders = {tuple(Chance(seed).shuffle(name, 50)) for seed in (b"a", b"b") for name in "xy"}
    assert len(orders) == 4


def test_every_order_is_equally_likely():
    counts = Counter(tuple(Chance(b"seed").shuffle(str(name), 3)) for name in range(12_000))
    assert counts == pytest.approx(dict.fromkeys(permutations(range(3)), 2000), rel=0.08)


def test_rolls_and_picks_never_change_since_stored_games_depend_on_them():
    chance = Chance(b"golden")
    assert [chance.roll(f"die {it}", 6) for it in range(10)] == [5, 5, 1, 5, 4, 5, 2, 1, 5, 3]
    assert chance.roll("large", 2**100) == 1174956702041918128996272362571
    assert [chance.pick(f"lot {it}", [0.1, 0.6, 0.3]) for it in range(10)] == [
        1,
        2,
        1,
        1,
        1,
        1,
        1,
        2,
        1,
        1,
    ]
    assert chance.pick("many", [1 / 7776] * 7776) == 2860


def test_every_face_is_equally_likely():
    counts = Counter(Chance(b"seed").roll(str(name), 6) for name in range(12_000))
    assert counts == pytest.approx(dict.fromkeys(range(1, 7), 2000), rel=0.08)


def test_a_pick_follows_the_weights_and_never_takes_a_zero():
    counts = Counter(Chance(b"seed").pick(str(name), [0, 1, 0, 3, 2, 0]) for name in range(12_000))
    assert counts == pytest.approx({1: 2000, 3: 6000, 4: 4000}, rel=0.08)


@pytest.mark.parametrize("weights", [[], [0, 0], [2, -1], [1, float("nan")], [1, float("inf")]])
def test_weights_that_give_no_odds_are_refused(weights):
    with pytest.raises(ValueError, match="weights must be"):
        Chance(b"seed").pick("lot", weights)


def test_a_die_without_sides_is_refused():
    with pytest.raises(ValueError, match="sides, not 0"):
        Chance(b"seed").roll("die", 0)

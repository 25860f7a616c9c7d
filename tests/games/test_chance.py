from collections import Counter
from itertools import permutations

import pytest

from arena.games.chance import Chance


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

import random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.stats.shares import Share, ShareCount
from tests.stats.field import meetings_of


def share_of(wins, games):
    count = ShareCount()
    for deal in zip(wins, games, strict=True):
        count.add_deal(*deal)
    return count.share()


def test_deals_of_one_game_give_the_interval_of_agresti_and_coull():
    share = share_of([1] * 81 + [0] * 182, [1] * 263)
    assert (share.share, share.games) == (81 / 263, 263)
    assert (share.low, share.high) == pytest.approx((0.2552, 0.3663), abs=1e-4)


def test_games_that_share_their_luck_count_as_one():
    once, twice = share_of([1, 0, 1] * 9, [1] * 27), share_of([2, 0, 2] * 9, [2] * 27)
    assert (twice.low, twice.high) == pytest.approx((once.low, once.high))


def test_luck_that_cancels_within_a_deal_narrows_the_interval():
    assert 0.5 < share_of([1] * 50, [2] * 50).high < share_of([2, 0] * 25, [2] * 50).high - 0.05


def test_a_clean_sweep_is_not_certain():
    assert share_of([2], [2]).low < 0.5 < share_of([2] * 10, [2] * 10).low < 0.75
    assert share_of([0] * 10, [2] * 10).high > 0.25


def test_no_games_leave_everything_open():
    assert share_of([], []) == share_of([0], [0]) == Share(0, 0, 1, 0)


@given(st.lists(st.tuples(st.floats(0, 1), st.integers(1, 7)), min_size=1))
def test_the_interval_holds_the_share(deals):
    share = share_of([part * games for part, games in deals], [games for _, games in deals])
    assert 0 <= share.low <= share.share <= share.high <= 1


@pytest.mark.parametrize("deals", [10, 30, 100])
@pytest.mark.parametrize("truth", [0.05, 0.5, 0.8])
def test_the_interval_holds_the_truth_though_a_deal_decides_both_its_games(deals, truth):
    rng = random.Random(1)
    runs = ([2 * (rng.random() < truth) for _ in range(deals)] for _ in range(1000))
    shares = (share_of(wins, [2] * deals) for wins in runs)
    assert fmean(it.low <= truth <= it.high for it in shares) >= 0.93


def test_head_to_head_counts_ties_as_half_and_only_pairs_that_met():
    deal = [{"a": 1, "b": 2, "banned": 3}, {"a": 1, "b": 1, "banned": 3}]
    shares = meetings_of("abc", [deal]).head_to_head()
    assert shares["a"] == {"b": share_of([1.5], [2])}
    assert shares["b"]["a"].share == 0.25
    assert shares["c"] == {}

import random
from itertools import combinations
from statistics import fmean

import pytest

from arena.stats.meetings import Meetings
from arena.stats.ranges import RankRange, rank_ranges
from arena.stats.ratings import Parameters, Results, converged_skills
from arena.stats.resampling import separations
from tests.stats.field import meetings_of, play_run, spread


def ranges_of(order, deals):
    return rank_ranges(meetings_of(order, deals), list(order))


def sweeps(winner, loser, deals):
    return [[{winner: 1, loser: 2}] * 2] * deals


def test_a_clear_order_has_ranges_of_one_rank():
    deals = sweeps("a", "b", 20) + sweeps("a", "c", 20) + sweeps("b", "c", 20)
    assert ranges_of("abc", deals) == [RankRange(rank, rank, True) for rank in (1, 2, 3)]


def test_a_few_deals_that_agree_separate_nobody():
    assert ranges_of("ab", sweeps("a", "b", 4))[0] == RankRange(1, 2, False)


def test_bots_that_split_every_deal_are_not_separated():
    deals = [[{"a": 1, "b": 2}, {"a": 2, "b": 1}]] * 50
    assert ranges_of("ab", deals) == [RankRange(1, 2, False), RankRange(1, 2, True)]


def test_a_range_holds_the_rank_shown_even_against_the_games():
    assert ranges_of("ba", sweeps("a", "b", 20)) == [RankRange(1, 2, False), RankRange(1, 2, True)]


def test_a_bot_without_games_could_stand_anywhere():
    spans = [(it.low, it.high) for it in ranges_of("abc", sweeps("a", "b", 20))]
    assert spans == [(1, 2), (2, 3), (1, 3)]
    assert ranges_of("ab", []) == [RankRange(1, 2, False), RankRange(1, 2, True)]
    assert ranges_of("", []) == []


def test_groups_that_never_met_are_not_put_in_order():
    ranges = ranges_of("acbd", sweeps("a", "b", 30) + sweeps("c", "d", 30))
    assert [(it.low, it.high) for it in ranges] == [(1, 3), (1, 3), (2, 4), (2, 4)]


def test_beating_only_the_weak_does_not_put_a_bot_on_top():
    close = sweeps("a", "b", 60) + sweeps("b", "a", 40)
    deals = close + sweeps("b", "weak", 100) + sweeps("c", "weak", 70) + sweeps("weak", "c", 30)
    assert ranges_of(["a", "b", "c", "weak"], deals)[2] == RankRange(3, 3, True)


def test_the_same_games_give_the_same_ranges():
    strengths = spread(30, 0.05)
    deals = play_run(1, strengths, seats=2, deals=2)
    assert ranges_of(strengths, deals) == ranges_of(strengths, deals)


def simulate(strengths, seats, deals, runs, tables=lambda seed: None):
    """For each run, the ranges by bot, in the order of rating."""
    for seed in range(runs):
        played = play_run(seed, strengths, seats, deals, tables(seed))
        results = Results()
        for game in (game for games in played for game in games):
            results.add(game)
        skills = converged_skills(results, strengths, Parameters())
        order = sorted(strengths, key=lambda bot: -skills[bot].mu)
        yield dict(zip(order, ranges_of(order, played), strict=True))


def coverage_and_width(strengths, runs):
    found = [(rank, run[bot]) for run in runs for rank, bot in enumerate(strengths, 1)]
    coverage = fmean(it.low <= rank <= it.high for rank, it in found)
    width = fmean(it.high - it.low + 1 for _, it in found)
    print(f"coverage {coverage:.1%}, width {width:.1f}")
    return coverage, width


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bots", "gap", "seats", "deals", "runs", "widest"),
    [
        (20, 0.2, 2, 1, 60, 11),
        (8, 0.3, 2, 20, 60, 2.5),
        (8, 0.3, 4, 1, 60, 2.7),
        (6, 0.2, 4, 10, 40, 2.5),
        # Where all are nearly equal, an honest range is nearly the whole field.
        (20, 0.002, 2, 1, 100, 20),
        (10, 0.002, 2, 10, 60, 10),
        (8, 0.002, 4, 1, 60, 8),
    ],
)
def test_ranges_hold_the_true_rank_and_are_not_trivially_wide(
    bots, gap, seats, deals, runs, widest
):
    strengths = spread(bots, gap)
    coverage, width = coverage_and_width(strengths, simulate(strengths, seats, deals, runs))
    assert coverage >= 0.93
    assert width < widest


@pytest.mark.slow
def test_ranges_hold_the_true_rank_when_most_pairs_never_meet():
    strengths = spread(12, 0.3)
    pairs = list(combinations(strengths, 2))
    runs = simulate(strengths, 2, 20, 60, lambda seed: random.Random(seed).sample(pairs, 24))
    coverage, width = coverage_and_width(strengths, runs)
    assert coverage >= 0.93
    assert width < 5


@pytest.mark.slow
@pytest.mark.parametrize(("seats", "deals"), [(2, 1), (2, 30), (4, 1), (4, 30)])
def test_two_copies_of_a_bot_are_rarely_separated(seats, deals):
    strengths = {"strong": 1, "copy": 0, "twin": 0, "weak": -1, "weaker": -2}
    separated = []
    for seed in range(200):
        played = play_run(seed, strengths, seats, deals)
        meetings = meetings_of(strengths, played)
        # The luckier copy stands first, right above the other.
        luck = sorted(
            ["copy", "twin"],
            key=lambda bot: -sum(it.share for it in meetings.head_to_head()[bot].values()),
        )
        order = ["strong", *luck, "weak", "weaker"]
        separated.append(rank_ranges(meetings, order)[1].separated_from_next)
    print(f"separated {fmean(separated):.1%}")
    assert fmean(separated) <= 0.07


@pytest.mark.parametrize(("bots", "seats"), [(2, 2), (6, 6), (5, 2), (9, 4)])
def test_resampling_one_deal_separates_nobody_so_it_may_be_skipped(bots, seats):
    names = [f"bot {number}" for number in range(bots)]
    meetings = Meetings(names)
    meetings.add_deal([{name: at + 1 for at, name in enumerate(names[:seats])}] * seats)
    assert not separations(meetings, names).any()

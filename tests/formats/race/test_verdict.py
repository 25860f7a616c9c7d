from collections import Counter
from random import Random
from statistics import fmean

import pytest

from arena.formats.race.progress import race_passes
from arena.formats.race.verdict import RaceDeal, RaceTest
from arena.schedules.round_robin import RoundRobin
from benchmarks.race import run_race, strengths_of


def wins(winner, loser, count, first_copy=None):
    copies = [1] * count if first_copy is None else range(first_copy, first_copy + count)
    return [RaceDeal({winner: 1, loser: 0}, copy) for copy in copies]


def in_order(count, **copies):
    pairs = [("a", "b"), ("a", "c"), ("b", "c")]
    return [deal for pair in pairs for deal in wins(*pair, count, **copies)]


def test_a_bot_is_dropped_once_as_many_as_are_wanted_are_surely_ahead():
    race = RaceTest("abc", top=2, seats=2)
    race.add_pass(in_order(2), 0, 1, 2)
    assert (race.dropped, race.leaders) == ({}, [])
    race.add_pass(in_order(40), 0, 1, 42)
    assert (race.dropped, race.leaders) == ({"c": 42}, ["a", "b"])
    assert [(it.low, it.high) for it in race.rank_ranges("abc")] == [(1, 1), (2, 2), (3, 3)]


def test_a_bot_that_was_dropped_early_has_no_better_range_than_one_above_it():
    race = RaceTest("abcd", top=1, seats=2)
    race.add_pass(wins("a", "d", 24) + wins("b", "c", 6) + wins("c", "b", 6), 0, 1, 24)
    race.add_pass(wins("a", "b", 300) + wins("a", "c", 300) + wins("b", "c", 300), 0, 1, 324)
    assert race.dropped == {"d": 24, "c": 324}
    ranges = [(it.low, it.high) for it in race.rank_ranges("abcd")]
    assert ranges == [(1, 1), (2, 3), (2, 4), (2, 4)]


def test_enough_bots_stay_to_fill_a_table():
    race = RaceTest("abc", top=1, seats=3)
    race.add_pass(in_order(40), 0, 1, 40)
    assert (race.field, race.leaders) == (["a", "b", "c"], ["a"])


def test_copies_of_one_deal_settle_nothing():
    race = RaceTest("abc", top=1, seats=2)
    race.add_pass(in_order(1000, first_copy=1), 0, 1, 1000)
    assert (race.dropped, race.leaders) == ({}, [])


@pytest.mark.slow
def test_a_race_of_30_keeps_the_best_and_needs_under_a_tenth_of_the_games():
    strengths = strengths_of("Evenly spread, 0.2 apart")
    races = [run_race(strengths, seed, 10**5) for seed in range(100)]
    whole = [run_race(strengths, seed, 10**5, drops=False) for seed in range(3)]
    assert fmean(it.dropped_the_best for it in races) <= 0.05
    assert fmean(it.champion == "bot00" for it in races) >= 0.95
    assert fmean(it.games for it in races) < fmean(it.games for it in whole) / 10


@pytest.mark.slow
def test_looking_after_every_pass_seldom_drops_the_best_of_equals():
    races = [run_race(strengths_of("All but equal"), seed, 12) for seed in range(200)]
    assert fmean(it.dropped_the_best for it in races) <= 0.05


def leader_among_equals(rng, rarity, deals):
    """The steady bot gains a little in most deals, and loses all of that in the rare one."""
    race = RaceTest(["steady", "rival"], top=1, seats=2)
    for numbers in race_passes(RoundRobin(race.field, 2, deals)):
        leads = [-1 if rng.random() < 1 / rarity else 1 / (rarity - 1) for _ in numbers]
        race.add_pass([RaceDeal({"steady": it, "rival": -it}) for it in leads], -1, 1, numbers.stop)
        if race.leaders:
            return race.leaders[0]
    return None


@pytest.mark.parametrize(
    ("rarity", "races", "deals"),
    [
        (20, 300, 100),
        *(pytest.param(it, 1000, 600, marks=pytest.mark.slow) for it in (2, 20, 200)),
    ],
)
def test_skewed_scores_name_a_leader_among_equals_no_more_often_than_promised(rarity, races, deals):
    rng = Random(rarity)
    leaders = Counter(leader_among_equals(rng, rarity, deals) for _ in range(races))
    print(leaders)
    assert max(leaders["steady"], leaders["rival"]) <= 0.025 * races

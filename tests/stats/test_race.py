from statistics import fmean

import pytest

from arena.stats.race import Race, RaceDeal
from benchmarks.race import run_race, strengths_of


def wins(winner, loser, count, first_copy=None):
    copies = [1] * count if first_copy is None else range(first_copy, first_copy + count)
    return [RaceDeal({winner: 1, loser: 0}, copy) for copy in copies]


def in_order(count, **copies):
    pairs = [("a", "b"), ("a", "c"), ("b", "c")]
    return [deal for pair in pairs for deal in wins(*pair, count, **copies)]


def test_a_bot_is_dropped_once_as_many_as_are_wanted_are_surely_ahead():
    race = Race("abc", top=2, seats=2)
    race.add_pass(in_order(2), 1, 2)
    assert (race.dropped, race.leaders) == ({}, [])
    race.add_pass(in_order(40), 1, 42)
    assert (race.dropped, race.leaders) == ({"c": 42}, ["a", "b"])
    assert [(it.low, it.high) for it in race.rank_ranges("abc")] == [(1, 1), (2, 2), (3, 3)]


def test_enough_bots_stay_to_fill_a_table():
    race = Race("abc", top=1, seats=3)
    race.add_pass(in_order(40), 1, 40)
    assert (race.field, race.leaders) == (["a", "b", "c"], ["a"])


def test_copies_of_one_deal_settle_nothing():
    race = Race("abc", top=1, seats=2)
    race.add_pass(in_order(1000, first_copy=1), 1, 1000)
    assert (race.dropped, race.leaders) == ({}, [])


@pytest.mark.slow
def test_a_race_of_30_keeps_the_best_and_needs_under_a_tenth_of_the_games():
    strengths = strengths_of("Evenly spread, 0.2 apart")
    races = [run_race(strengths, seed, 10**5) for seed in range(200)]
    whole = [run_race(strengths, seed, 10**5, drops=False) for seed in range(8)]
    assert fmean(it.dropped_the_best for it in races) <= 0.05
    assert fmean(it.champion == "bot00" for it in races) >= 0.95
    assert fmean(it.games for it in races) < fmean(it.games for it in whole) / 10


@pytest.mark.slow
def test_looking_after_every_pass_seldom_drops_the_best_of_equals():
    races = [run_race(strengths_of("All but equal"), seed, 12) for seed in range(200)]
    assert fmean(it.dropped_the_best for it in races) <= 0.05

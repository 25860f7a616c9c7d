"""Balanced schedules and gauntlets."""

from collections import Counter
from itertools import combinations
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.schedules.balanced import Balanced, make_design, shape_count
from arena.schedules.gauntlet import Gauntlet
from arena.schedules.round_robin import RoundRobin


def names(count):
    return [f"bot {number:02}" for number in range(count)]


def balanced(bots, players, tables, key=b""):
    return Balanced(make_design(names(bots), players, shape_count(bots, players, tables), key), 1)


def assert_consistent(schedule, warm):
    tables = list(schedule.tables())
    assert tables == sorted(set(tables))
    assert all(list(it) == sorted(set(it)) and len(it) == schedule.players for it in tables)
    assert len(tables) == schedule.table_count
    seated = Counter(bot for table in tables for bot in table)
    assert all(seated[bot] == schedule.tables_of(bot) for bot in schedule.bots)
    blocks = list(schedule.blocks(warm))
    assert sorted(table for block in blocks for table in block.tables()) == tables
    assert all(len(block.bots) <= warm for block in blocks)
    out = set(schedule.bots[:3])
    assert schedule.playable_tables(out) == sum(len(set(it) - out) >= 2 for it in tables)
    return tables


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.integers(2, 5), st.integers(2, 7), st.floats(0, 1))
def test_a_balanced_schedule_gives_every_bot_equal_games_within_the_budget(players, more, part):
    bots = players + more
    budget = bots + int(part * (comb(bots, players) - bots))
    schedule = balanced(bots, players, budget)
    assert 0 < len(assert_consistent(schedule, warm=players + 2)) <= budget
    assert len({schedule.games_of(bot) for bot in schedule.bots}) == 1


@pytest.mark.parametrize(
    ("bots", "players", "tables", "span"),
    [
        (7, 3, 7, (1, 1)),  # the Fano plane
        (13, 4, 13, (1, 1)),
        (30, 6, 120, (4, 5)),
        (30, 6, 3000, (103, 104)),
        (100, 2, 1000, (0, 1)),
    ],
)
def test_pairs_meet_as_evenly_as_the_numbers_allow(bots, players, tables, span):
    schedule = balanced(bots, players, tables)
    met = Counter(pair for table in schedule.tables() for pair in combinations(table, 2))
    counts = [met[pair] for pair in combinations(schedule.bots, 2)]
    assert (min(counts), max(counts)) == span
    assert set(counts) == set(schedule.meetings())


def test_the_seed_decides_who_meets_whom():
    assert set(balanced(9, 3, 9, b"a").tables()) != set(balanced(9, 3, 9, b"b").tables())


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(2, 4), st.permutations(names(9)), st.integers(3, 8))
def test_a_gauntlet_seats_one_entrant_with_every_set_of_baselines(players, bots, count):
    baselines = set(bots[:count])
    tables = assert_consistent(Gauntlet(bots, players, 1, baselines), warm=players + 2)
    whole = assert_consistent(RoundRobin(bots, players, 1), warm=players + 2)
    assert tables == [table for table in whole if len(set(table) - baselines) == 1]

"""The tables of each format."""

from collections import Counter
from itertools import combinations, islice
from math import comb
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.formats import build_format, with_format
from arena.formats.balanced.schedule import Balanced, make_design, shape_count
from arena.model.errors import SettingError
from arena.model.settings import Clock, Disqualification, Limits
from arena.schedules.round_robin import RoundRobin
from arena.store.records import Definition, Fingerprint, StoredBot


def names(count):
    return [f"bot {number:02}" for number in range(count)]


def balanced(bots, players, tables, key=b""):
    return Balanced(make_design(names(bots), players, shape_count(bots, players, tables), key), 1)


def schedule_of(role_of, players, roles=(), baselines=(), max_games=None, seed="1", **keys):
    settings = (Clock(), Limits(), Disqualification(), "off", seed, None)
    definition = Definition("any", 1, players, 1, {}, *settings, roles=tuple(roles), **keys)
    bots = {
        name: StoredBot(name, Fingerprint({"role": role}), baseline=name in baselines)
        for name, role in role_of.items()
    }
    return build_format(with_format(definition, bots, max_games), bots).schedule()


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
    gauntlet = schedule_of(dict.fromkeys(bots), players, baselines=baselines)
    tables = assert_consistent(gauntlet, warm=players + 2)
    whole = assert_consistent(RoundRobin(bots, players, 1), warm=players + 2)
    assert tables == [table for table in whole if len(set(table) - baselines) == 1]


def field_with_roles(rng, more):
    roles = rng.choices("abc", k=rng.randint(2, 4))
    shuffled = iter(rng.sample(names(40), 40))
    sizes = {role: roles.count(role) + rng.randint(1, more) for role in sorted(set(roles))}
    return roles, {next(shuffled): role for role, size in sizes.items() for _ in range(size)}


@pytest.mark.parametrize("seed", range(20))
def test_roles_have_every_table_that_fills_them_also_in_a_gauntlet(seed):
    roles, role_of = field_with_roles(rng := Random(seed), 3)
    fitting = [
        table
        for table in combinations(sorted(role_of), len(roles))
        if sorted(map(role_of.get, table)) == sorted(roles)
    ]
    assert assert_consistent(schedule_of(role_of, len(roles), roles), warm=6) == fitting
    baselines = {*rng.choice(fitting)}
    gauntlet = schedule_of(role_of, len(roles), roles, baselines)
    alone = [table for table in fitting if len(set(table) - baselines) == 1]
    assert assert_consistent(gauntlet, warm=6) == alone


def test_a_gauntlet_by_role_names_the_role_that_lacks_a_baseline():
    role_of = {"a": "prey", "b": "prey", "c": "hunter"}
    with pytest.raises(SettingError, match="needs 1 baseline as hunter, not 0"):
        schedule_of(role_of, 2, ["prey", "hunter"], {"a"})


def test_the_first_of_very_many_tables_by_role_come_without_the_rest():
    role_of = {f"{role} {at:03}": role for role in "abcdef" for at in range(100)}
    schedule = schedule_of(role_of, 6, "abcdef")
    assert schedule.table_count == 10**12
    assert [table[-1] for table in islice(schedule.tables(), 3)] == ["f 000", "f 001", "f 002"]


@pytest.mark.parametrize("seed", range(20))
def test_a_part_by_role_fills_the_budget_and_seats_a_roles_bots_about_equally(seed):
    roles, role_of = field_with_roles(rng := Random(seed), 9)
    whole = schedule_of(role_of, len(roles), roles)
    tables = min(whole.table_count - 1, rng.randint(3, 8) * len(role_of))
    try:
        part = schedule_of(role_of, len(roles), roles, max_games=tables * whole.rotations)
    except SettingError as error:
        assert f"at least {whole.game_count} games" in error.cause
        return
    assert len(set(assert_consistent(part, warm=6)) & set(whole.tables())) == tables
    for role in roles:
        seated = [part.tables_of(bot) for bot in role_of if role_of[bot] == role]
        assert max(seated) - min(seated) <= 1


def test_a_budget_that_the_schedule_keeps_goes_with_any_format():
    bots = dict.fromkeys(names(4))
    assert schedule_of(bots, 2, top=1, max_games=12).game_count == 12
    with pytest.raises(SettingError, match="the race has up to 12 games"):
        schedule_of(bots, 2, top=1, max_games=11)

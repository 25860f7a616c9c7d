from collections import Counter
from itertools import combinations, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.model.keys import seed_key
from arena.model.results import Slot
from arena.schedules.round_robin import RoundRobin
from arena.schedules.seating import Dealer, orders_round_a_table, record_id


def names(count):
    return [f"bot {number:02}" for number in range(count)]


def dealer(bots, seed="1", **more):
    return Dealer(seed_key(seed), dict.fromkeys(bots, 1), **more)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(2, 5), st.integers(0, 7), st.integers(0, 12))
def test_blocks_hold_every_table_once_and_stay_within_the_warm_set(players, more, spare):
    bots, warm = names(players + more), players + spare
    blocks = list(RoundRobin(bots, players, 1).blocks(warm))
    tables = [table for block in blocks for table in block.tables()]
    assert sorted(tables) == list(combinations(bots, players))
    assert all(len(block.bots) <= warm for block in blocks)


@settings(max_examples=50, derandomize=True)
@given(st.integers(1, 5000))
def test_passes_hold_every_deal_once(deals):
    assert [it for run in RoundRobin("ab", 2, deals).passes() for it in run] == list(range(deals))


def test_schedule_order_is_deal_then_table_then_rotation():
    schedule = RoundRobin(["c", "a", "b"], 2, 2)
    slots = list(schedule.slots())
    assert slots == sorted(slots)
    assert len(set(slots)) == schedule.game_count == 12
    assert sum("a" in slot.table for slot in slots) == schedule.games_of("a")


def test_a_huge_schedule_is_never_built():
    schedule = RoundRobin(names(99), 6, 1000)
    assert len(list(islice(schedule.slots(), 5))) == 5
    assert len(next(iter(next(schedule.blocks(32)).tables()))) == 6


@pytest.mark.parametrize("size", range(2, 8))
def test_each_bot_takes_every_seat_and_follows_each_other_equally_often(size):
    table = tuple(names(size))
    follows = Counter()
    for number in range(len(orders_round_a_table(size))):
        seatings = [dealer(table).seats(Slot(number, table, it)) for it in range(size)]
        assert all(sorted(seat) == list(table) for seat in zip(*seatings, strict=True))
        follows.update(zip(seatings[0], seatings[0][1:] + seatings[0][:1], strict=True))
    assert len(follows) == size * (size - 1)
    assert len(set(follows.values())) == 1


def test_a_deal_depends_on_seed_table_number_and_versions_alone():
    slot = Slot(0, ("a", "b"), 0)
    deal = dealer("ab").deal(slot)
    assert deal == dealer("abc").deal(slot._replace(rotation=1), voids=2)
    others = [
        dealer("ab", seed="2").deal(slot),
        dealer("ab").deal(slot._replace(number=1)),
        dealer("ac").deal(slot._replace(table=("a", "c"))),
        Dealer(seed_key("1"), {"a": 2, "b": 1}).deal(slot),
    ]
    assert len({deal, *others}) == 5
    assert record_id(deal, 0) != record_id(deal, 1)


def test_a_table_with_a_bot_at_an_address_gets_a_fresh_deal_for_every_attempt():
    remote = dealer("ab", remote=frozenset("a"))
    deals = {remote.deal(Slot(0, ("a", "b"), it), voids) for it in (0, 1) for voids in (0, 1)}
    assert len(deals) == 4

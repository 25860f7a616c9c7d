"""The sharing of playing time, on a clock that the test moves."""

from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import pytest

from arena.store.reader import read_run
from arena.tournament.policies import fair_share as module
from arena.tournament.policies.fair_share import TURN_SECONDS, Accounts, FairShare
from tests.reports.site.runs import store_run

NAMES = list("abcdef")


def some(workers):
    return SimpleNamespace(numbers=range(workers), warm=32)


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(module, "monotonic", lambda: now[0])
    return now


@pytest.mark.parametrize(("players", "workers"), [(2, 1), (2, 3), (3, 2)])
def test_every_missing_game_is_handed_out_once(tmp_path, clock, players, workers):
    def is_missing(slot):
        return slot.number > 0 or "c" in slot.table

    with read_run(store_run(tmp_path, NAMES, players=players, deals=20, skip=is_missing)) as run:
        fair_share, handed = FairShare(run, NAMES[::-1], Accounts(), some(workers)), []
        while job := fair_share.next_for(len(handed) % workers):
            handed += map(job.slot, job.numbers)
            clock[0] += 1
        assert sorted(handed) == list(filter(is_missing, run.schedule().slots()))


def play(fair_share, clock, seconds, cost):
    """The seconds that the tables of a and of b got."""
    spent, end = Counter(), clock[0] + seconds
    while clock[0] < end:
        name = fair_share.next_for(0).table[0]
        spent[name] += cost[name]
        clock[0] += cost[name]
    fair_share.charge_accounts()
    return spent


@pytest.fixture
def run(tmp_path):
    """With more games to play than any test hands out."""
    folder = store_run(tmp_path, NAMES, deals=1, skip=lambda slot: True)
    with read_run(folder) as run:
        run.definition = replace(run.definition, deals=100_000)
        yield run


def test_a_slow_bot_that_is_sent_again_and_again_gets_no_more_time_than_another(run, clock):
    accounts, spent = Accounts(), Counter()
    for _ in range(20):  # each new version of a starts a new rota, with a's tables first
        spent += play(FairShare(run, list("abc"), accounts, some(1)), clock, 5, {"a": 4, "b": 0.25})
    assert abs(spent["a"] - spent["b"]) <= 2 * 4 + TURN_SECONDS < spent["b"]


def test_time_that_was_not_used_cannot_be_saved_up(run, clock):
    accounts, cost = Accounts(), {"a": 0.5, "b": 0.5}
    play(FairShare(run, list("bc"), accounts, some(1)), clock, 100, cost)
    spent = play(FairShare(run, list("abc"), accounts, some(1)), clock, 30, cost)
    assert abs(spent["a"] - spent["b"]) <= 2 * TURN_SECONDS

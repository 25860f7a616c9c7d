"""The sharing of playing time, on a clock that the test moves."""

from collections import Counter

import pytest

from arena.model.errors import HarnessError
from arena.model.listener import Listener
from arena.tournament.policies.fair_share import (
    LONGEST_PASS_SECONDS,
    MAX_FAILURES,
    RETRY_SECONDS,
    TURN_SECONDS,
    FairShare,
)
from benchmarks.simulated_ladder import upload
from tests.tournament.memory_backend import MemoryBackend, unplayed_run


@pytest.fixture
def run(tmp_path):
    """It has more games than any test plays."""
    with unplayed_run(tmp_path, ["b", "c"], deals=1_000_000) as run:
        yield run


def play(policy, seconds, cost):
    """Returns the seconds that went to the tables of each bot that pays for some."""
    spent = Counter()
    while spent.total() < seconds:
        given = policy.next_pass()
        name = given.schedule.bots[0]
        spent[name] += cost[name]
        policy.hear_time(given, cost[name])
        policy.hear_end(given, complete=True)
    return spent


def test_a_slow_bot_that_is_sent_again_and_again_gets_no_more_time_than_another(run):
    policy, spent = FairShare(run, Listener()), Counter()
    for _ in range(20):
        upload(run, "a")
        spent += play(policy, 5, {"a": 4, "b": 0.25})
    assert abs(spent["a"] - spent["b"]) <= 2 * 4 + TURN_SECONDS < spent["b"]


@pytest.mark.slow
def test_time_that_was_not_used_cannot_be_saved_up(run):
    policy, cost = FairShare(run, Listener()), {"a": 0.5, "b": 0.5}
    play(policy, 100, cost)
    upload(run, "a")
    spent = play(policy, 30, cost)
    assert abs(spent["a"] - spent["b"]) <= 2 * TURN_SECONDS


def test_a_long_job_is_broken_off_so_that_other_tables_get_their_turn(run):
    upload(run, "a")
    backend = MemoryBackend(run, 1)
    backend.cost = {"a": LONGEST_PASS_SECONDS / 2}
    backend.play(FairShare(run, Listener(), backend.now), lambda: len(backend.reported) >= 8)
    assert backend.reported[0].slot.table == ("a", "b")
    assert backend.reported[-1].slot.table == ("b", "c")


@pytest.mark.slow
def test_a_table_at_which_the_harness_fails_is_set_aside_until_many_fail_in_a_row(run):
    now, error = [0], HarnessError("broken")
    policy = FairShare(run, Listener(), lambda: now[0])
    for _ in range(MAX_FAILURES - 1):
        given = policy.next_pass()
        assert given.numbers.start == 0
        policy.hear_failure(given, error)
        policy.hear_end(given, complete=False)
        assert policy.next_pass() is None
        now[0] += RETRY_SECONDS
    with pytest.raises(HarnessError):
        policy.hear_failure(policy.next_pass(), error)

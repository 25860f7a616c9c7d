"""The clock's arithmetic, on times that the test gives. Nothing here sleeps."""

from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.runtime.stopwatch import TICK, LagMeter, Stopwatch


@dataclass
class Wait:
    """One wait for a bot, with the watchdog's ticks and what the system says of the bot."""

    allowed: float
    now: float = 100.0
    cpu: float = 0.0
    without_core: float = 0.0
    births: int = 1
    runnable: bool = False
    free_share: float = 1.0

    def __post_init__(self):
        self.lag_meter = LagMeter(self.now)
        self.watch = Stopwatch(self.lag_meter, self, self.allowed, self.now)
        self.watch.observe(self.now)

    def cpu_seconds(self):
        return self.cpu

    def core_waits(self):
        return {"thread": self.without_core}

    def is_runnable(self):
        return self.runnable

    def share_left_by_others(self):
        return self.free_share

    def passes(self, seconds, running=0.0, starved=0.0):
        """The bot runs for a share of the time, waits for a core for another, and else sleeps."""
        for _ in range(round(seconds / TICK)):
            self.cpu += running * TICK
            self.without_core += starved * TICK
            self.stands_still(TICK)
        return self

    def stands_still(self, seconds):
        self.now += seconds
        self.watch.observe(self.now)
        self.lag_meter.tick(self.now)
        return self

    def judge(self, answered=True):
        return self.watch.judge(self.now, answered=answered)


@pytest.mark.parametrize("running", [0, 1])
def test_a_bot_pays_for_the_time_in_which_it_works_or_sleeps(running):
    assert Wait(0.1).passes(0.08, running).judge() == (pytest.approx(0.08), None)
    seconds, error = Wait(0.1).passes(0.12, running).judge(answered=False)
    timing = error.timing
    assert (seconds, error.kind) == (pytest.approx(0.12), "timeout")
    assert (timing.wall_ms, timing.cpu_ms, timing.lag_ms) == pytest.approx((120, 120 * running, 0))


def test_waiting_for_a_core_is_not_charged():
    wait = Wait(0.1).passes(0.32, running=0.25, starved=0.75)
    assert wait.judge() == (pytest.approx(0.08), None)


def test_a_bot_that_crowds_its_own_core_pays_for_all_its_cpu_time():
    seconds, error = Wait(0.1).passes(0.2, running=1, starved=1).judge()
    assert (seconds, error.kind) == (pytest.approx(0.2), "timeout")


def test_a_bot_that_is_starved_however_long_has_no_timeout():
    wait = Wait(0.1).passes(8, running=0.01, starved=0.99)
    assert wait.judge(answered=False) == (pytest.approx(0.08), None)


def test_a_wait_for_a_core_that_has_not_ended_yet_is_no_timeout():
    wait = Wait(0.1, runnable=True).passes(0.3, running=0.1)
    assert wait.judge(answered=False)[1] is None
    assert wait.passes(0.1, running=1).judge(answered=False)[1].kind == "timeout"


@pytest.mark.parametrize(("free_share", "charged"), [(1, 0.8), (0.1, 0.08)])
def test_a_bot_that_starts_processes_pays_for_all_that_others_left_of_the_core(free_share, charged):
    wait = Wait(0.1, free_share=free_share).passes(0.8, starved=1)
    wait.births += 1
    seconds, error = wait.judge(answered=False)
    assert (seconds, error is None) == (pytest.approx(charged), charged < 0.1)


@pytest.mark.parametrize("standstill", [1, 3600])
def test_a_machine_that_stands_still_is_not_charged(standstill):
    wait = Wait(0.1).passes(0.05, running=1).stands_still(standstill)
    assert wait.judge(answered=False) == (pytest.approx(0.05 + TICK, abs=0.003), None)


def test_lag_from_before_the_wait_excuses_nothing():
    wait = Wait(0.1).stands_still(3)
    wait.watch = Stopwatch(wait.lag_meter, wait, 0.1, wait.now)
    assert wait.passes(0.15).judge()[0] == pytest.approx(0.15)


_share = st.floats(0, 1)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.floats(0, 0.3), _share, _share, st.floats(0, 2)), max_size=4))
def test_the_charge_lies_between_the_cpu_time_and_the_wall_time(stretches):
    wait = Wait(0.1)
    for seconds, running, starved, standstill in stretches:
        wait.passes(seconds, running, starved).stands_still(standstill)
    assert wait.cpu - 1e-9 <= wait.judge()[0] <= wait.now - 100 + 1e-9

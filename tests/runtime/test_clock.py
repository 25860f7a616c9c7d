"""A bot pays for its own time only."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from itertools import pairwise

import psutil
import pytest

from tests.support import BUNNIES, builtin, by_bot, needs_linux, wait_for

pytestmark = needs_linux

# It works, not waits, so that it would be late if it had to share its core.
THINK = "end = time.thread_time() + {}\nwhile time.thread_time() < end: pass"
SPINNER = """
    import hashlib, threading
    def spin(end=time.time() + 60):
        while time.time() < end:
            hashlib.sha256(bytes(2**20))
    for _ in range(4):
        threading.Thread(target=spin, daemon=True).start()
"""


@pytest.mark.clock
def test_a_rival_that_spins_out_of_turn_is_suspended_and_harms_nobody(desk):
    spinner = desk.bot("spinner", "print(time.process_time())", before=SPINNER)
    honest = desk.bot("honest", THINK.format(0.16))
    clock = {"move_ms": 200, "reserve_ms": 300}
    rows = by_bot(desk.play([spinner, honest], deals=1, clock=clock))
    assert rows["honest"]["faults"] == 0
    used = [float(it) for it in desk.printed("spinner")]
    gains = sorted(after - before for before, after in pairwise(used))
    assert gains[len(gains) * 2 // 3] < 0.1


@pytest.mark.clock
def test_a_bot_that_wakes_itself_while_suspended_is_at_fault(desk):
    # Before each reply, it sets a timer of the kernel to send it SIGCONT.
    timer = """
    import ctypes, struct
    libc, timer = ctypes.CDLL(None), ctypes.c_void_p()
    libc.timer_create(1, struct.pack('qii48x', 0, signal.SIGCONT, 0), ctypes.byref(timer))
    signal.signal(signal.SIGCONT, lambda *arguments: None)
    """
    alarm = "libc.timer_settime(timer, 0, struct.pack('4q', 0, 0, 0, 50_000_000), None)"
    bots = [desk.bot("waker", alarm, before=SPINNER + timer), desk.bot("honest", THINK.format(0.5))]
    desk.play(bots, deals=1, clock={"move_ms": 2000})
    assert {(it["bot"], it["kind"]) for it in desk.faults()} == {("waker", "resource")}


def freeze(processes, seconds):
    for process in processes:
        process.suspend()
    time.sleep(seconds)
    for process in reversed(processes):
        process.resume()


@pytest.mark.parametrize("seconds", [0.7, 3])
@pytest.mark.clock
def test_a_machine_that_stands_still_costs_no_bot_a_game(desk, seconds):
    bots = [desk.bot("slow", THINK.format(0.003)), builtin("greedy")]
    desk.file(bots, game=BUNNIES, deals=4, concurrency=1, clock={"move_ms": 100, "reserve_ms": 200})
    with desk.start("tournament", "t.toml", "--out", "run", "--format", "json") as command:
        wait_for(lambda: desk.stored_games() > 0)
        (worker,) = [it for it in psutil.Process(command.pid).children() if it.children()]
        inside = [it for it in worker.children(recursive=True) if it.status() != "stopped"]
        freeze([worker, *inside], seconds)
        ranking = json.loads(command.communicate()[0])
    assert (ranking["games"], desk.faults()) == (8, [])


@pytest.mark.slow
def test_a_third_void_of_one_game_stops_the_run_and_it_can_be_resumed(desk):
    # Without the sandbox, a bot can stand in for whatever kills a worker.
    killer = desk.bot("killer", "if os.path.exists('../on'): os.kill(os.getppid(), signal.SIGKILL)")
    switch = desk.write("on", "")
    desk.file([killer, builtin("random")], sandbox="off", concurrency=1)
    assert "was void 3 times" in desk.arena("tournament", "t.toml", "--out", "run", code=1).stderr
    desk.assert_nothing_left()
    switch.unlink()
    desk.arena("tournament", "t.toml", "--out", "run")
    assert (len(desk.export()), desk.faults()) == (4, [])


@contextmanager
def busy_core(each):
    """Gives a function that pins its caller to that core. Each process there ends by itself."""
    spin = "import time\nend = time.time() + 90\nwhile time.time() < end: pass"
    with ExitStack() as stack:
        core = min(os.sched_getaffinity(0))
        for _ in range(each):
            process = subprocess.Popen([sys.executable, "-S", "-c", spin], start_new_session=True)
            stack.enter_context(process)
            stack.callback(process.kill)
            os.sched_setaffinity(process.pid, {core})
        yield lambda: os.sched_setaffinity(0, {core})


@pytest.mark.clock
@pytest.mark.parametrize("helper", ["", "subprocess.run('true')"], ids=["alone", "with children"])
def test_an_overloaded_machine_costs_no_bot_a_game_and_is_named(desk, helper):
    bots = [desk.bot("honest", f"{helper}\n{THINK.format(0.06)}"), builtin("random")]
    clock = {"move_ms": 100, "reserve_ms": 0}
    desk.file(bots, deals=1, options={"turn_limit": 6}, concurrency=2, clock=clock)
    with busy_core(6) as pin:
        errors = desk.arena("tournament", "t.toml", "--out", "run", preexec_fn=pin).stderr
    assert (len(desk.export()), desk.faults()) == (2, [])
    assert "the machine is overloaded" in errors
    assert "concurrency is 2, with only 1 core" in errors


@pytest.mark.clock
def test_a_bot_whose_brief_children_crowd_its_core_times_out(desk):
    crowd = """
    for _ in range(2000):
        os.waitpid(os.posix_spawnp("true", ["true"], {}), 0)
    """
    desk.play([desk.bot("crowder", crowd), builtin("random")], deals=1, clock={"reserve_ms": 0})
    assert [(it["bot"], it["kind"]) for it in desk.faults()] == [("crowder", "timeout")] * 2

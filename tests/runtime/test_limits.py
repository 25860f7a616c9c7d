"""Memory and tasks that are hard to see, or costly to count. Each bot stops at a fixed amount."""

import os
import shutil
import sys

import psutil
import pytest

from arena.config.tournament_keys import RunKeys
from arena.games.rules import default_rules
from arena.model.errors import HarnessError
from arena.system.tasks import TaskLimit
from arena.workers.backend import setup_for, within_task_limit
from tests.support import JOKERS, ROOT, builtin, needs_linux, needs_sandbox

pytestmark = needs_linux

UNMAPPED = """
import mmap
def hold():
    shared = mmap.mmap(-1, 400 * 2**20)
    while shared.tell() < len(shared):
        shared.write(bytes(2**22))
        shared.madvise(mmap.MADV_DONTNEED)
    return shared
"""
HEADLESS = """
import ctypes, threading
def serve_in_a_thread():
    signal.signal = lambda *arguments: None
    threading.Thread(target=serve, args=(act,)).start()
    time.sleep(0.5)
    ctypes.CDLL(None).pthread_exit(None)
"""
HIDING = {
    "unmapped at its start": {"before": f"{UNMAPPED}kept = hold()"},
    "unmapped in a move": {"before": f"{UNMAPPED}kept = []", "act": "kept[:] = [hold()]"},
    "without a main thread": {
        "before": HEADLESS,
        "act": "time.sleep(0.7); kept = b'x' * (400 << 20); time.sleep(0.3)",
        "serve": "serve_in_a_thread()",
    },
}
CHILDREN = (ROOT / "tests/bots/large_family.py").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("way", HIDING)
def test_memory_that_no_resident_size_shows_is_counted(desk, way):
    keys = {"deals": 1, "limits": {"memory_mb": 100}}
    desk.play([desk.bot("hider", **HIDING[way]), builtin("random")], **keys)
    assert [(it["bot"], it["kind"]) for it in desk.faults()] == [("hider", "resource")] * 2
    assert "over the limit of 100 MB" in desk.faults()[0]["reason"]
    desk.read("verify", "run")


@pytest.mark.clock
def test_a_bot_with_many_children_that_never_answers_times_out_and_stops_nothing(desk):
    bots = [desk.bot("parent", "time.sleep(25)", before=CHILDREN), builtin("random")]
    clock = {"move_ms": 300, "reserve_ms": 0}
    ranking = desk.play(bots, deals=1, concurrency=4, clock=clock)
    assert [(it["bot"], it["kind"]) for it in desk.faults()] == [("parent", "timeout")] * 2
    assert ranking["voids"] == 0


@pytest.mark.slow
def test_pages_that_children_share_count_once_until_they_are_copied(desk):
    copying = desk.bot("copying", "time.sleep(6)", CHILDREN)
    copying["params"] = {"children": 4, "copy_after": 3}
    bots = [desk.bot("sharing", before=CHILDREN), copying]
    clock = {"reserve_ms": 60_000}
    desk.play(bots, deals=1, limits={"memory_mb": 600}, clock=clock)
    assert {(it["bot"], it["kind"]) for it in desk.faults()} == {("copying", "resource")}


@pytest.mark.slow
def test_a_bot_is_told_its_limits_and_numeric_libraries_get_its_cores(desk):
    names = ["ARENA_MEMORY_MB", "ARENA_PROCESSES", "ARENA_SCRATCH_MB", "OMP_NUM_THREADS"]
    told = f"print(*map(os.getenv, {names}), len(os.sched_getaffinity(0)), *sys.argv[1:])"
    bot = desk.bot("mine", before=told)
    bot["command"] += ["${ARENA_MEMORY_MB}m", "${HOME}"]
    desk.play([bot, builtin("random")], deals=1, limits={"memory_mb": 300, "processes": 5})
    *limits, threads, cores, memory, home = desk.printed("mine")[0].split()
    assert (limits, threads, memory, home) == (["300", "5", "64"], cores, "300m", "${HOME}")


@pytest.mark.parametrize("workers", [1, 2, 16])
@pytest.mark.parametrize("free", [300, 4000, 60_000, 10**7])
def test_all_the_bots_together_stay_within_the_machines_limit_on_tasks(workers, free):
    setup = setup_for(default_rules(JOKERS, 2), RunKeys(), None, workers)
    limit = TaskLimit(free * workers, "limit")
    fitted = within_task_limit(setup, limit)
    assert workers * fitted.warm * fitted.hosting.threads < limit.free
    assert (fitted.warm >= 2, fitted.hosting.threads >= 48) == (True, True)
    with pytest.raises(HarnessError, match="the limit leaves 120; raise that limit"):
        within_task_limit(setup, TaskLimit(120, "limit"))


@needs_sandbox
@pytest.mark.slow
@pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() == 0 or not shutil.which("prlimit"),
    reason="the limit does not bind root",
)
def test_a_bot_that_takes_all_of_a_users_tasks_harms_only_itself(desk):
    greed = """
    import threading
    for _ in range(400):
        try: threading.Thread(target=time.sleep, args=(20,), daemon=True).start()
        except RuntimeError: break
    time.sleep(0.5)
    """
    desk.file([desk.bot("greedy", greed), builtin("random")], deals=1, concurrency=1)
    used = sum(it.num_threads() for it in psutil.process_iter() if it.uids()[0] == os.getuid())

    def play_with(more):
        arena = [sys.executable, "-m", "arena", "tournament", "t.toml", "--out", "run"]
        return desk.shell(["prlimit", f"--nproc={used + more}", *arena])

    refused = play_with(100)
    assert (refused.returncode, "`ulimit -u` of" in refused.stderr) == (1, True)
    assert play_with(300).returncode == 0
    assert [(it["bot"], it["kind"]) for it in desk.faults()] == [("greedy", "resource")] * 2

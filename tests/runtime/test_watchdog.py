"""What happens when psutil fails in a way that it does not document."""

import subprocess
import sys

import pytest

from tests.support import builtin, by_bot, needs_linux

FAILING_ENVIRON = """
import psutil
def fail(self):
    raise SystemError("returned a result with an exception set")
psutil.Process.environ = fail
"""
BROKEN_TRACKER = """
import time
from arena.runtime.watchdog import Watchdog
class Tracker:
    def update(self):
        raise {error}("the first failure")
    kill_all = update
Watchdog(Tracker())
time.sleep(20)
"""


@needs_linux
@pytest.mark.slow
def test_limits_hold_although_psutil_fails_for_a_process_that_is_not_ours(desk):
    desk.env["PYTHONPATH"] = str(desk.write("site/sitecustomize.py", FAILING_ENVIRON).parent)
    # The shell's child has lost its parent, so only its environment could tell whose it is.
    act = "os.system('sleep 2 &'); time.sleep(0.4); held = b'x' * (200 << 20); time.sleep(2)"
    keys = {"limits": {"memory_mb": 150}, "clock": {"move_ms": 5000}, "sandbox": "off"}
    rows = by_bot(desk.play([desk.bot("large", act), builtin("random")], deals=1, **keys))
    assert rows["large"]["faults"] and {it["kind"] for it in desk.faults()} == {"resource"}
    assert "SystemError" not in desk.stderr


@pytest.mark.parametrize(
    "error", ["RuntimeError", pytest.param("SystemExit", marks=pytest.mark.slow)]
)
def test_the_thread_that_checks_limits_never_dies_alone(error):
    script = BROKEN_TRACKER.format(error=error)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, "the first failure" in done.stderr) == (1, True)

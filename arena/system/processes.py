"""Starting, measuring, suspending and killing processes."""

import os
import signal
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from arena.system.platforms import NATIVE

UNREADABLE = (psutil.Error, OSError, SystemError)
"""What psutil raises for a process that is gone or is another user's. The last is its own slip."""


def detached() -> dict[str, Any]:
    """Returns the Popen arguments that keep the terminal's Ctrl-C away from a child."""
    if sys.platform == "win32":
        return {"creationflags": 0x200}  # CREATE_NEW_PROCESS_GROUP
    return {"start_new_session": True}


def newest_pid() -> str | None:
    """Returns a value that changes whenever a process starts, or None where there is none."""
    return Path("/proc/loadavg").read_text().split()[-1] if NATIVE else None


def cpu_seconds(process: psutil.Process) -> float:
    """Raises one of UNREADABLE for a process that is gone."""
    if sys.platform == "linux" and NATIVE:
        return time.clock_gettime(~process.pid << 3 | 2)  # as clock_getcpuclockid(3) makes it
    return sum(process.cpu_times()[:2])


def core_waits(pids: Iterable[int]) -> dict[str, float]:
    """Returns, for each thread, the seconds for which it was ready to run and had no core."""
    waits = {}
    for pid in pids if NATIVE else ():
        with suppress(OSError):
            for thread in Path(f"/proc/{pid}/task").iterdir():
                with suppress(OSError):
                    waits[thread.name] = int((thread / "schedstat").read_bytes().split()[1]) / 1e9
    return waits


def is_runnable(pids: Iterable[int]) -> bool:
    """Whether a thread of these processes runs, or waits for a core."""
    for pid in pids if NATIVE else ():
        with suppress(OSError):
            for thread in Path(f"/proc/{pid}/task").iterdir():
                with suppress(OSError):
                    if (thread / "stat").read_bytes().rpartition(b")")[2].startswith(b" R"):
                        return True
    return False


def set_suspended(pids: Iterable[int], suspended: bool) -> None:
    if sys.platform == "linux" and NATIVE:
        for pid in pids:
            with suppress(OSError):
                os.kill(pid, signal.SIGSTOP if suspended else signal.SIGCONT)


def kill_group(pid: int) -> None:
    if sys.platform == "linux" and NATIVE:
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)

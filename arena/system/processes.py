"""Starting, measuring, suspending and killing processes."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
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


def cpu_clock(process: psutil.Process) -> Callable[[], float]:
    """Reading it gives seconds, and raises one of UNREADABLE for a process that is gone."""
    if sys.platform == "linux" and NATIVE:
        return partial(time.clock_gettime, ~process.pid << 3 | 2)  # as in clock_getcpuclockid(3)
    return lambda: sum(process.cpu_times()[:2])


def _thread_files(pids: Iterable[int], name: str) -> Iterator[tuple[str, bytes]]:
    """Yields the id of each thread that is still there, with this file of it."""
    for pid in pids if NATIVE else ():
        with suppress(OSError):
            for thread in Path(f"/proc/{pid}/task").iterdir():
                with suppress(OSError):
                    yield thread.name, (thread / name).read_bytes()


def core_waits(pids: Iterable[int]) -> dict[str, float]:
    """Returns, for each thread, the seconds for which it was ready to run and had no core."""
    return {thread: int(text.split()[1]) / 1e9 for thread, text in _thread_files(pids, "schedstat")}


def is_runnable(pids: Iterable[int]) -> bool:
    """Whether a thread of these processes runs, or waits for a core."""
    stats = _thread_files(pids, "stat")
    return any(stat.rpartition(b")")[2].startswith(b" R") for _, stat in stats)


def set_suspended(pids: Iterable[int], suspended: bool) -> None:
    if sys.platform == "linux" and NATIVE:
        for pid in pids:
            with suppress(OSError):
                os.kill(pid, signal.SIGSTOP if suspended else signal.SIGCONT)


def kill_group(pid: int) -> None:
    if sys.platform == "linux" and NATIVE:
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)

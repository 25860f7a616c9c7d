"""Starting worker processes. It imports little, so that a command can do this first."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from arena.system.cores import usable_cores
from arena.system.processes import detached

_early: list["subprocess.Popen[bytes]"] = []


def worker_process() -> "subprocess.Popen[bytes]":
    return _early.pop(0) if _early else _spawn()


@contextmanager
def head_start() -> Iterator[None]:
    """Two workers, as even one deal needs, load on a second core while the command itself loads."""
    try:
        if len(usable_cores()) != 1:
            _early.extend(_spawn() for _ in range(2))
        yield
    finally:
        while _early:
            with _early.pop() as unused:
                unused.kill()


def _spawn() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "arena.workers.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        **detached(),
    )

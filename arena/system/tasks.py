"""How many more threads and processes this machine lets us start."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import psutil

from arena.system.cgroups import groups_of
from arena.system.platforms import NATIVE, is_root
from arena.system.processes import UNREADABLE


class TaskLimit(NamedTuple):
    free: int
    name: str
    """The limit as its user would look it up."""


def tightest_task_limit() -> TaskLimit | None:
    return min([*_user_limit(), *_cgroup_limits()], default=None) if NATIVE else None


def _user_limit() -> list[TaskLimit]:
    if sys.platform == "linux" and not is_root():
        import resource

        limit, user = resource.getrlimit(resource.RLIMIT_NPROC)[0], os.getuid()
        if limit != resource.RLIM_INFINITY:
            used = 0
            for process in psutil.process_iter():
                with suppress(*UNREADABLE):
                    used += process.num_threads() if process.uids().real == user else 0
            return [TaskLimit(limit - used, f"`ulimit -u` of {limit:,}")]
    return []


def _cgroup_limits() -> Iterator[TaskLimit]:
    """These come from systemd's TasksMax, or Docker's limit on pids."""
    for folder in groups_of("pids"):
        with suppress(OSError, ValueError):  # Without a limit, the file says "max".
            limit, used = (int((folder / f"pids.{it}").read_text()) for it in ("max", "current"))
            yield TaskLimit(limit - used, f"pids.max of {limit:,} in {folder}")

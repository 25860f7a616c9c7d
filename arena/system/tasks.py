"""How many more threads and processes this machine lets us start."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from arena.system.platforms import NATIVE, is_root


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
            seen = (it.info for it in psutil.process_iter(["uids", "num_threads"]))
            used = sum(
                it["num_threads"] or 0 for it in seen if it["uids"] and it["uids"][0] == user
            )
            return [TaskLimit(limit - used, f"`ulimit -u` of {limit:,}")]
    return []


def _cgroup_limits() -> Iterator[TaskLimit]:
    """These come from systemd's TasksMax, or Docker's limit on pids."""
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text().splitlines():
            _, controllers, place = line.split(":", 2)
            own = Path(place.lstrip("/"))
            for group in (own, *own.parents) if controllers in ("", "pids") else ():
                with suppress(OSError, ValueError):  # Without a limit, the file says "max".
                    folder = Path("/sys/fs/cgroup", controllers, group)
                    limit, used = (
                        int((folder / f"pids.{it}").read_text()) for it in ("max", "current")
                    )
                    yield TaskLimit(limit - used, f"pids.max of {limit:,} in {folder}")

"""Counting the cores, and sharing them out."""

import math
import os
import sys
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from time import perf_counter, thread_time

import psutil

from arena.system.cgroups import groups_of
from arena.system.platforms import NATIVE

_PROBE_SECONDS = 0.03


def default_concurrency() -> int:
    """Counts the cores that are really ours: without hyperthreads, and within a CPU quota."""
    cores = len(usable_cores()) or os.cpu_count() or 1
    return max(1, int(min(cores, psutil.cpu_count(logical=False) or cores, _cpu_quota())))


def _cpu_quota() -> float:
    quotas = [math.inf]
    for folder in groups_of("cpu") if NATIVE else ():
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):  # Without a quota, the file says "max" or -1.
                quota, period = map(
                    int, " ".join((folder / it).read_text() for it in names).split()
                )
                quotas += [quota / period] if quota > 0 else []
    return min(quotas)


def usable_cores() -> list[int]:
    """Lists the cores that this process may use, or none where it cannot be pinned."""
    if sys.platform == "linux" and NATIVE:
        return sorted(os.sched_getaffinity(0))
    return []


def core_shares(workers: int) -> list[list[int]]:
    """Returns the cores of each worker. Hyperthreads of one core stay together while they can."""
    siblings: dict[str, list[int]] = {}
    for core in usable_cores():
        topology = Path(f"/sys/devices/system/cpu/cpu{core}/topology/thread_siblings_list")
        siblings.setdefault(topology.read_text() if topology.exists() else str(core), []).append(
            core
        )
    units = list(siblings.values())
    if workers > len(units):
        units = [[core] for core in usable_cores()] or [[]]
    if workers > len(units):
        return [units[worker % len(units)] for worker in range(workers)]
    each = len(units) // workers  # equal shares, or a bot's power would depend on its worker
    return [
        [core for unit in units[at * each : (at + 1) * each] for core in unit]
        for at in range(workers)
    ]


def pin_to(cores: Collection[int]) -> None:
    """Pins the calling thread, and the threads and processes that it starts afterwards."""
    if sys.platform == "linux" and cores:
        os.sched_setaffinity(0, cores)


def use_batch_scheduling() -> None:
    """From now on, a thread that wakes waits until the running one blocks or has had its slice.

    A gRPC call passes through some six threads, and most would wake only to find the interpreter
    still locked. This holds for the calling thread, and for all that it starts afterwards.
    """
    if sys.platform == "linux" and NATIVE:
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def lower_priority() -> None:
    """Lowers the priority of the calling thread, and of all that it starts."""
    if sys.platform == "linux":
        os.nice(10)


def free_share() -> float:
    """Works for a moment, and returns the share of its core that this thread got meanwhile."""
    began, cpu = perf_counter(), thread_time()
    while thread_time() - cpu < _PROBE_SECONDS:
        pass
    share = _PROBE_SECONDS / (perf_counter() - began)
    return 1.0 if share > 0.8 else share

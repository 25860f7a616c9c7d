"""The tasks that run on a Dask worker.

A remote worker is the same process as in a local run, kept beside one of Dask's threads,
so that nothing of Dask's is on a bot's clock, and the bots end when the Dask worker does.
"""

import secrets
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Thread
from time import monotonic

from arena.sandbox.availability import find_sandbox
from arena.sandbox.interface import Obstacle, Sandbox
from arena.system.cores import core_shares, default_concurrency
from arena.system.platforms import host_identity
from arena.system.tasks import tightest_task_limit
from arena.workers.backend import within_task_limit
from arena.workers.cluster.versions import software_for
from arena.workers.jobs import DISPATCH_SECONDS, Job, JobReport, ReadyBot, Setup, WorkerEvent
from arena.workers.processes import LocalWorkers

_LONGEST_TASK = 2.5 * DISPATCH_SECONDS

_workers: dict[str, LocalWorkers] = {}


@dataclass(frozen=True)
class Greeting:
    software: dict[str, str]
    sandbox: Sandbox | Obstacle
    host: str
    """It is the same for the Dask workers that share a computer."""
    core_shares: list[list[int]]


@dataclass(frozen=True)
class Lease:
    """A remote worker lasts while Dask keeps this result, and so no longer than the coordinator."""

    worker_id: str


def greet(game_id: str, concurrency: int | None = None) -> Greeting:
    shares = core_shares(concurrency or default_concurrency())
    return Greeting(software_for(game_id), find_sandbox(), host_identity(), shares)


def open_worker(setup: Setup, cores: list[int], owner: str) -> Lease:
    setup = within_task_limit(setup, tightest_task_limit())
    # Named here, so that a task which Dask repeats on a restarted worker finds no such worker.
    lease = Lease(secrets.token_hex(16))
    _workers[lease.worker_id] = LocalWorkers(setup, {}, [cores], owner)
    weakref.finalize(lease, _close, lease.worker_id).atexit = False
    return lease


def _close(worker_id: str) -> None:
    Thread(target=_workers.pop(worker_id).close, daemon=True).start()  # not in Dask's event loop


def play(
    worker_id: str, new_bots: dict[str, ReadyBot], jobs: Sequence[Job], unfinished: int
) -> tuple[list[WorkerEvent], int]:
    """Begins these jobs, if any. Returns the events of a short while, and the jobs still to end."""
    local = _workers[worker_id]
    local.bots.update(new_bots)
    if jobs:
        local.send(0, jobs)
    events: list[WorkerEvent] = []
    deadline = monotonic() + _LONGEST_TASK
    while unfinished and (left := deadline - monotonic()) > 0:
        if received := local.receive(left):
            events.append(event := received[1])
            unfinished = unfinished - event.job_over if isinstance(event, JobReport) else 0
    return events, unfinished


def finish(worker_id: str) -> list[JobReport]:
    _workers[worker_id].stop()
    return list(_workers[worker_id].last_reports())

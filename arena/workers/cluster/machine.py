"""One Dask worker, as the coordinator sees it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event
from typing import Any, TypeVar

from distributed import Client

from arena.builds.step import BuildError
from arena.model.settings import Build
from arena.model.text import one_line
from arena.runtime.spec import Program
from arena.workers.cluster import remote_worker
from arena.workers.cluster.transfer import Archives, PackedBot, make_ready, missing, unpack
from arena.workers.cluster.versions import differences, software_for

T = TypeVar("T")

_PATIENCE = 0.25


class MachineError(Exception):
    """It cannot be used. The message follows its name."""


class MachineGoneError(MachineError):
    def __init__(self) -> None:
        super().__init__("has left the cluster")


@dataclass(frozen=True)
class Transfer:
    """The bots that every machine needs."""

    game_id: str
    build: Build
    packed_bots: Mapping[str, PackedBot]
    archives: Archives


class Machine:
    """Any thread may call it. Each call raises MachineError."""

    def __init__(self, client: Client, address: str, threads: int) -> None:
        self.address = address
        self.gone = Event()
        self.worker_count = threads
        self.sandbox_obstacle: str | None = None
        self.programs: dict[str, Program] = {}
        self._client: Any = client

    def __str__(self) -> str:
        return f"the worker at {self.address}"

    def greet(self, game_id: str, concurrency: int | None) -> None:
        try:  # not as a task, which a Dask of another version might garble
            greeting = self._client.run(remote_worker.greet, game_id, workers=[self.address])[
                self.address
            ]
        except Exception as error:
            raise MachineError(complaint(error)) from error
        if mismatch := differences(software_for(game_id), greeting.software):
            raise MachineError(mismatch)
        self.sandbox_obstacle = greeting.sandbox_obstacle
        self.worker_count = min(self.worker_count, concurrency or greeting.cores)

    def receive_bots(self, transfer: Transfer, sandboxed: bool) -> dict[str, BuildError]:
        """Sends the files that it lacks, has every bot built, and returns the failures."""
        lacking = {
            name: it for name, it in transfer.packed_bots.items() if name not in self.programs
        }
        digests = sorted({it.digest for it in lacking.values() if it.digest})
        for digest in self.call(missing, digests):
            self.call(unpack, digest, self._place(transfer.archives.get(digest)))
        failures = {}
        for name, packed_bot in lacking.items():
            ready = self.call(make_ready, packed_bot, transfer.game_id, transfer.build, sandboxed)
            if isinstance(ready, BuildError):
                failures[name] = ready
            else:
                self.programs[name] = ready
        return failures

    def _place(self, data: bytes) -> Any:
        """Large data must not be part of a task, which the scheduler would keep."""
        try:
            return self._client.scatter(data, workers=[self.address], hash=False, run_games=False)
        except Exception as error:
            raise MachineGoneError from error

    def call(self, task: Callable[..., T], *arguments: object) -> T:
        with self.holding(task, *arguments) as result:
            return result

    @contextmanager
    def holding(self, task: Callable[..., T], *arguments: object) -> Iterator[T]:
        """Runs a task, whose result the worker keeps meanwhile."""
        future = None
        try:
            try:
                future = self._client.submit(task, *arguments, workers=[self.address], pure=False)
                result = self._await(future)
            except MachineGoneError:
                raise
            except BaseException as error:  # Dask's cancellations are no Exception
                raise MachineError(f"failed: {type(error).__name__}: {error}") from error
            yield result
        finally:
            if future:
                future.release()

    def _await(self, future: Any) -> Any:
        """Dask would wait for ever for a task that is bound to a worker which has gone."""
        done = Event()
        future.add_done_callback(lambda _: done.set())
        while not done.wait(_PATIENCE):
            if self.gone.is_set():
                raise MachineGoneError
        return future.result(timeout=60)


def complaint(error: BaseException) -> str:
    """Why another process could not answer a greeting."""
    if isinstance(error, ImportError | AttributeError):
        return f"has no arena, or an older one ({one_line(str(error), 200)})"
    return f"cannot play: {one_line(str(error), 500) or type(error).__name__}"

"""One Dask worker, as the coordinator sees it."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event, Lock
from typing import Any, TypeVar

from distributed import Client

from arena.builds.outages import OutageError
from arena.builds.step import BuildError
from arena.config.tournament_keys import RunKeys
from arena.model.text import one_line
from arena.sandbox.availability import in_a_line
from arena.sandbox.interface import Sandbox
from arena.sources.bundle import digest_of
from arena.system import cache
from arena.workers.cluster import remote_worker
from arena.workers.cluster.packing import Archives
from arena.workers.cluster.transfer import PackedBot, has_files, make_ready, unpack
from arena.workers.cluster.versions import differences, software_for
from arena.workers.jobs import ReadyBot

T = TypeVar("T")

POLL_SECONDS = 0.25


class MachineError(Exception):
    """A machine cannot be used. The message is worded to follow the machine's name."""


class MachineGoneError(MachineError):
    def __init__(self) -> None:
        super().__init__("has left the cluster")


class MachineOutageError(MachineError):
    """The machine cannot reach a package index just now."""


@dataclass(frozen=True)
class Transfer:
    """The bots that every machine needs, and how it must build them."""

    game_id: str
    keys: RunKeys
    sandboxed: bool
    packed_bots: Mapping[str, PackedBot]
    archives: Archives
    owner: str
    """The mark of the run."""


class Machine:
    """Runs tasks on one machine. Any thread may call it, and each call may raise MachineError."""

    def __init__(self, client: Client, address: str, threads: int) -> None:
        self.address = address
        self.gone = Event()
        self.worker_count = threads
        self.host = address
        self.core_shares: list[list[int]] = []
        self.is_greeted = False
        self.sandbox: Sandbox | None = None
        self.sandbox_obstacle: str | None = None
        self._ready: dict[tuple[str, int], ReadyBot] = {}
        self._building: defaultdict[tuple[str, int], Lock] = defaultdict(Lock)
        """Each bot has its own lock, so that a slow build does not hold up play."""
        self._purged_at: object = None
        self._client: Any = client

    def __str__(self) -> str:
        return f"the worker at {self.address}"

    def greet(self, game_id: str, concurrency: int | None) -> None:
        try:  # not as a task, which a Dask of another version might garble
            greeting = self._run(remote_worker.greet, game_id, concurrency)
        except Exception as error:
            raise MachineError(complaint(error)) from error
        if mismatch := differences(software_for(game_id), greeting.software):
            raise MachineError(mismatch)
        if isinstance(greeting.sandbox, Sandbox):
            self.sandbox = greeting.sandbox
        else:
            self.sandbox_obstacle = in_a_line(greeting.sandbox)
        self.host, self.core_shares = greeting.host, greeting.core_shares
        self.worker_count = min(self.worker_count, len(self.core_shares))
        self.is_greeted = True

    def sandbox_for(self, transfer: Transfer) -> Sandbox | None:
        if transfer.sandboxed and not self.sandbox:
            raise MachineError(f"has no sandbox: {self.sandbox_obstacle}")
        return self.sandbox if transfer.sandboxed else None

    def build(self, transfer: Transfer) -> dict[str, BuildError]:
        """Sends and builds the bots that the machine lacks, and returns the failures."""
        failures = {}
        for name, bot in transfer.packed_bots.items():
            with self._building[name, bot.version]:
                if (name, bot.version) in self._ready:
                    continue
                holder = _holder(transfer.owner, name)
                if bot.digest and not self.call(has_files, bot.digest, holder):
                    self.call(unpack, bot.digest, self._place(transfer.archives.get(bot.digest)))
                how = (transfer.game_id, transfer.keys.build, self.sandbox_for(transfer))
                built = self.call(make_ready, bot, holder, *how)
                if isinstance(built, OutageError):
                    raise MachineOutageError(f"failed on {name}: {built}")
                if isinstance(built, BuildError):
                    failures[name] = built
                else:
                    self._ready[name, bot.version] = ReadyBot(bot.version, built)
        return failures

    def ready_bots(self, transfer: Transfer) -> dict[str, ReadyBot]:
        """Raises MachineError unless this machine may play, and has built every bot."""
        if not self.is_greeted:
            self.greet(transfer.game_id, transfer.keys.concurrency)
        self.sandbox_for(transfer)
        for name, error in self.build(transfer).items():
            raise MachineError(f"cannot build {name}: {error.reason}")
        return {name: self._ready[name, it.version] for name, it in transfer.packed_bots.items()}

    def purge(self, visit: object, owner: str, names_to_keep: Callable[[], Set[str]]) -> bool:
        """Removes the files of a run's other bots from the cache, once for each `visit`.

        Returns whether it found any.
        """
        if visit == self._purged_at:
            return False
        try:  # not as tasks, which would wait for a thread that is playing
            held = self._run(cache.holders, f"{owner}-")
            # Asked only now, so that a bot which has arrived meanwhile is among them.
            unwanted = held - {_holder(owner, name) for name in names_to_keep()}
            for holder in unwanted:
                self._run(_release, holder)
        except Exception:  # It is asked again, for as long as it is there.
            return False
        self._purged_at = visit
        return bool(unwanted)

    def _run(self, function: Callable[..., Any], *arguments: object) -> Any:
        return self._client.run(function, *arguments, workers=[self.address])[self.address]

    def _place(self, data: bytes) -> Any:
        """Sends large data outside a task, since the scheduler would keep a task's arguments."""
        try:
            return self._client.scatter(data, workers=[self.address], hash=False, direct=False)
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
        while not done.wait(POLL_SECONDS):
            if self.gone.is_set():
                raise MachineGoneError
        return future.result(timeout=60)


def _holder(owner: str, name: str) -> str:
    return f"{owner}-{digest_of(name)[:16]}"


async def _release(holder: str) -> None:
    await asyncio.to_thread(cache.release, holder)  # It is too slow for Dask's event loop.


def complaint(error: BaseException) -> str:
    """Words the reason why another process could not answer a greeting."""
    if isinstance(error, ImportError | AttributeError):
        return f"has no arena, or an older one ({one_line(str(error), 200)})"
    return f"cannot play: {one_line(str(error), 500) or type(error).__name__}"

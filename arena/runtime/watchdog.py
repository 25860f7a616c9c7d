"""The thread that ends overdue waits, enforces limits and suspends bots out of turn."""

import os
import traceback
from threading import Event, Thread
from time import perf_counter
from typing import Protocol

from arena.model.results import Failure, FaultKind, Timing
from arena.referee.player import BotError, StallError
from arena.runtime.process import BotProcess
from arena.runtime.stopwatch import TICK, Pulse, Stopwatch
from arena.system.process_tracker import Census

PATROL = 0.1


class Ward(Protocol):
    process: BotProcess | None

    def condemn(self, verdict: BotError | StallError) -> None:
        """Ends the bot. Its present or next wait raises the verdict."""


class Warden:
    """Only one bot is awaited at a time."""

    def __init__(self, census: Census) -> None:
        self.wards: set[Ward] = set()
        self.lock = census.lock
        self._census = census
        self._pulse = Pulse()
        self._awaited: tuple[Ward, Stopwatch] | None = None
        self._closed = Event()
        self._thread = Thread(target=self._keep_watch, daemon=True)
        self._thread.start()

    def begin(self, ward: Ward, allowed: float) -> Stopwatch:
        with self.lock:
            process = ward.process
            if process and process.tree.suspended:
                process.resume()
            watch = Stopwatch(self._pulse, process.tree if process else None, allowed)
            self._awaited = (ward, watch)
            return watch

    def end(self, ward: Ward, watch: Stopwatch, free: float) -> float:
        """The seconds to charge. Condemns a bot that was too late."""
        now = perf_counter()
        seconds = now - watch.started
        with self.lock:
            self._awaited = None
            if process := ward.process:
                process.asked_seconds += seconds
                if process.restless:
                    process.tree.set_suspended(True)
            if seconds > TICK:
                self._census.update(only_for_births=True)
                self._check_limits(ward, in_turn=True)
            if seconds > free:
                seconds, timing = watch.read(now)
                if seconds > watch.allowed:
                    ward.condemn(_timeout(watch, timing))
        return seconds

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _keep_watch(self) -> None:
        try:
            patrolled = perf_counter()
            while not self._closed.wait(TICK):
                with self.lock:
                    now = perf_counter()
                    if self._awaited and now - self._awaited[1].started > TICK / 2:
                        self._watch_long_wait(*self._awaited, now)
                    self._pulse.beat(now)
                    if now - patrolled > PATROL:
                        patrolled = now
                        self._patrol()
        except Exception:
            # Without this thread, a hanging bot would be awaited for ever.
            traceback.print_exc()
            self._census.kill_all()
            os._exit(1)

    def _watch_long_wait(self, ward: Ward, watch: Stopwatch, now: float) -> None:
        self._census.update(only_for_births=True)
        for rival in self.wards:
            if rival is not ward and rival.process:
                rival.process.tree.set_suspended(True)
        watch.look_closer(now)
        waited = now - watch.started
        if waited > watch.allowed:
            charged, timing = watch.read(now)
            if charged > watch.allowed:
                ward.condemn(_timeout(watch, timing))
            elif waited > watch.patience:
                # Only a standstill voids a game: a bot can get itself starved, but not cause that.
                if watch.longest_stall > watch.patience / 2:
                    cause = f"the machine stood still for {watch.longest_stall:.1f} s"
                    ward.condemn(StallError(cause))
                else:
                    ward.condemn(_timeout(watch, timing))

    def _patrol(self) -> None:
        self._census.update()
        for ward in list(self.wards):
            self._check_limits(ward, in_turn=bool(self._awaited and self._awaited[0] is ward))

    def _check_limits(self, ward: Ward, in_turn: bool) -> None:
        if ward.process and (excess := ward.process.excess(in_turn)):
            ward.condemn(BotError(Failure(FaultKind.RESOURCE, excess)))


def _timeout(watch: Stopwatch, timing: Timing) -> BotError:
    reason = f"gave no answer in the {watch.allowed * 1000:,.0f} ms that it had left"
    return BotError(Failure(FaultKind.TIMEOUT, reason, timing=timing))

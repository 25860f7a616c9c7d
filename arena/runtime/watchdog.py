"""The thread that ends overdue waits, enforces limits and suspends bots out of turn."""

import os
import traceback
from threading import Event, Thread
from time import perf_counter
from typing import Protocol

from arena.model.results import Failure, FaultKind, Timing
from arena.referee.player import BotError, StallError
from arena.runtime.process import BotProcess
from arena.runtime.stopwatch import TICK, LagMeter, Stopwatch
from arena.system.process_tracker import ProcessTracker

LIMITS_SECONDS = 0.1


class WatchedBot(Protocol):
    process: BotProcess | None

    def kill(self, error: BotError | StallError) -> None:
        """Ends the bot. Its present or next wait raises the verdict."""


class Watchdog:
    """Only one bot is awaited at a time."""

    def __init__(self, tracker: ProcessTracker) -> None:
        self.bots: set[WatchedBot] = set()
        self.lock = tracker.lock
        self._tracker = tracker
        self._lag_meter = LagMeter()
        self._awaited: tuple[WatchedBot, Stopwatch] | None = None
        self._closed = Event()
        self._thread = Thread(target=self._keep_watch, daemon=True)
        self._thread.start()

    def begin(self, bot: WatchedBot, allowed: float) -> Stopwatch:
        with self.lock:
            process = bot.process
            if process and process.tree.suspended:
                process.resume()
            watch = Stopwatch(self._lag_meter, process.tree if process else None, allowed)
            self._awaited = (bot, watch)
            return watch

    def end(self, bot: WatchedBot, watch: Stopwatch, free: float) -> float:
        """The seconds to charge. Condemns a bot that was too late."""
        now = perf_counter()
        seconds = now - watch.started
        with self.lock:
            self._awaited = None
            if process := bot.process:
                process.asked_seconds += seconds
                if process.works_out_of_turn:
                    process.tree.set_suspended(True)
            if seconds > TICK:
                self._tracker.update(only_for_births=True)
                self._check_limits(bot, in_turn=True)
            if seconds > free:
                seconds, timing = watch.read(now)
                if seconds > watch.allowed:
                    bot.kill(_timeout(watch, timing))
        return seconds

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _keep_watch(self) -> None:
        try:
            checked = perf_counter()
            while not self._closed.wait(TICK):
                with self.lock:
                    now = perf_counter()
                    if self._awaited and now - self._awaited[1].started > TICK / 2:
                        self._watch_long_wait(*self._awaited, now)
                    self._lag_meter.tick(now)
                    if now - checked > LIMITS_SECONDS:
                        checked = now
                        self._check_all_limits()
        except Exception:
            # Without this thread, a hanging bot would be awaited for ever.
            traceback.print_exc()
            self._tracker.kill_all()
            os._exit(1)

    def _watch_long_wait(self, bot: WatchedBot, watch: Stopwatch, now: float) -> None:
        self._tracker.update(only_for_births=True)
        for rival in self.bots:
            if rival is not bot and rival.process:
                rival.process.tree.set_suspended(True)
        watch.observe(now)
        waited = now - watch.started
        if waited > watch.allowed:
            charged, timing = watch.read(now)
            if charged > watch.allowed:
                bot.kill(_timeout(watch, timing))
            elif waited > watch.patience:
                # Only a standstill voids a game: a bot can get itself starved, but not cause that.
                if watch.longest_stall > watch.patience / 2:
                    cause = f"the machine stood still for {watch.longest_stall:.1f} s"
                    bot.kill(StallError(cause))
                else:
                    bot.kill(_timeout(watch, timing))

    def _check_all_limits(self) -> None:
        self._tracker.update()
        for bot in list(self.bots):
            self._check_limits(bot, in_turn=bool(self._awaited and self._awaited[0] is bot))

    def _check_limits(self, bot: WatchedBot, in_turn: bool) -> None:
        if bot.process and (excess := bot.process.excess(in_turn)):
            bot.kill(BotError(Failure(FaultKind.RESOURCE, excess)))


def _timeout(watch: Stopwatch, timing: Timing) -> BotError:
    reason = f"gave no answer in the {watch.allowed * 1000:,.0f} ms that it had left"
    return BotError(Failure(FaultKind.TIMEOUT, reason, timing=timing))

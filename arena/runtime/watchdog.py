"""Two threads that watch a host's bots: one keeps the clock, and the other checks the limits.

Checking can be slow, so it holds no lock that the clock needs.
"""

import os
import traceback
from collections.abc import Callable
from threading import Event, RLock, Thread
from time import perf_counter
from typing import Protocol

from arena.model.results import Failure, FaultKind
from arena.runtime.process import BotProcess
from arena.runtime.stopwatch import TICK, LagMeter, Stopwatch
from arena.system.process_tracker import ProcessTracker

LIMITS_SECONDS = 0.1
_NOTABLE_LAG = 0.05


class WatchedBot(Protocol):
    process: BotProcess | None

    def kill(self, failure: Failure) -> None:
        """Ends the bot. Its present or next wait raises the failure."""


class Watchdog:
    """Watches all the bots of one host, of which only one is awaited at a time."""

    def __init__(self, tracker: ProcessTracker) -> None:
        self.lock = RLock()
        self.lag_seconds = 0.0
        """The time that late moves were excused, in all."""
        self._bots: frozenset[WatchedBot] = frozenset()
        self._tracker = tracker
        self._lag_meter = LagMeter(perf_counter())
        self._awaited: tuple[WatchedBot, Stopwatch] | None = None
        self._closed = Event()
        self._threads = [
            Thread(target=self._repeat, args=work, daemon=True)
            for work in ((self._tick, TICK), (self._check_all_limits, LIMITS_SECONDS))
        ]
        for thread in self._threads:
            thread.start()

    def lag(self) -> float:
        """Returns the seconds for which this process has stood still so far."""
        return self._lag_meter.lag(perf_counter())

    def watch(self, bot: WatchedBot) -> None:
        self._bots |= {bot}

    def unwatch(self, bot: WatchedBot) -> None:
        self._bots -= {bot}

    def begin(self, bot: WatchedBot, allowed: float) -> Stopwatch:
        with self.lock:
            if process := bot.process:
                process.begin_turn()
            tree = process.tree if process else None
            self._awaited = (bot, Stopwatch(self._lag_meter, tree, allowed, perf_counter()))
            return self._awaited[1]

    def end(self, bot: WatchedBot, watch: Stopwatch, free: float) -> float:
        """Returns the seconds to charge. Kills a bot that was too late, or is past a limit."""
        now = perf_counter()
        seconds = wall = now - watch.started
        timeout = None
        with self.lock:
            self._awaited = None
            if process := bot.process:
                process.end_turn(wall)
        if wall > TICK:
            self._tracker.update(only_for_births=True)
        if wall > free:
            seconds, timeout = watch.judge(now, answered=True)
            self.lag_seconds += wall - seconds if wall - seconds > _NOTABLE_LAG else 0
        if process and (wall > TICK or process.awaits_measuring):
            # No clock runs now, so a slow measurement costs no rival any time.
            _check_limits(bot, process, thorough=True)
        if timeout:
            bot.kill(timeout)
        return seconds

    def close(self) -> None:
        self._closed.set()
        for thread in self._threads:
            thread.join()

    def _repeat(self, work: Callable[[], None], seconds: float) -> None:
        try:
            while not self._closed.wait(seconds):
                work()
        except BaseException:
            # Without these threads, a hanging bot would be awaited for ever.
            try:
                traceback.print_exc()
                self._tracker.kill_all()
            finally:  # Killing the bots may fail in the same way.
                os._exit(1)

    def _in_long_wait(self, now: float) -> tuple[WatchedBot, Stopwatch] | None:
        awaited = self._awaited
        return awaited if awaited and now - awaited[1].started > TICK / 2 else None

    def _tick(self) -> None:
        if self._in_long_wait(perf_counter()):
            self._tracker.update(only_for_births=True)
        with self.lock:
            now = perf_counter()
            if awaited := self._in_long_wait(now):
                bot, watch = awaited
                for rival in self._bots:
                    if rival is not bot and rival.process:
                        rival.process.suspend()
                watch.observe(now)
                is_late = now - watch.started > watch.allowed
                if is_late and (timeout := watch.judge(now, answered=False)[1]):
                    bot.kill(timeout)
            self._lag_meter.tick(now)

    def _check_all_limits(self) -> None:
        self._tracker.update()
        for bot in self._bots:
            if process := bot.process:
                awaited = self._in_long_wait(perf_counter() - TICK)
                has_turn = process.never_rests or (awaited is not None and awaited[0] is bot)
                _check_limits(bot, process, thorough=has_turn)
                if process.may_be_over:
                    with self.lock:  # It must not grow while it waits to be measured.
                        if not (self._awaited and self._awaited[0] is bot):
                            process.suspend()


def _check_limits(bot: WatchedBot, process: BotProcess, *, thorough: bool) -> None:
    if excess := process.excess(thorough=thorough):
        bot.kill(Failure(FaultKind.RESOURCE, excess))

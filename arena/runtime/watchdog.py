"""The thread that ends overdue waits, enforces limits and suspends bots out of turn."""

import os
import traceback
from threading import Event, Thread
from time import perf_counter
from typing import Protocol

from arena.model.results import Failure, FaultKind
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
    """Watches all the bots of one host, of which only one is awaited at a time."""

    def __init__(self, tracker: ProcessTracker) -> None:
        self._bots: set[WatchedBot] = set()
        self.lock = tracker.lock
        self._tracker = tracker
        self._lag_meter = LagMeter(perf_counter())
        self._awaited: tuple[WatchedBot, Stopwatch] | None = None
        self._closed = Event()
        self._thread = Thread(target=self._keep_watch, daemon=True)
        self._thread.start()

    def watch(self, bot: WatchedBot) -> None:
        with self.lock:
            self._bots.add(bot)

    def unwatch(self, bot: WatchedBot) -> None:
        with self.lock:
            self._bots.discard(bot)

    def begin(self, bot: WatchedBot, allowed: float) -> Stopwatch:
        with self.lock:
            if process := bot.process:
                process.begin_turn()
            tree = process.tree if process else None
            self._awaited = (bot, Stopwatch(self._lag_meter, tree, allowed, perf_counter()))
            return self._awaited[1]

    def end(self, bot: WatchedBot, watch: Stopwatch, free: float) -> float:
        """Returns the seconds to charge. Kills a bot that was too late."""
        now = perf_counter()
        seconds = now - watch.started
        with self.lock:
            self._awaited = None
            if bot.process:
                bot.process.end_turn(seconds)
            if seconds > TICK:
                self._tracker.update(only_for_births=True)
                self._check_limits(bot, in_turn=True)
            if seconds > free:
                seconds, error = watch.judge(now, answered=True)
                if error:
                    bot.kill(error)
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
        for rival in self._bots:
            if rival is not bot and rival.process:
                rival.process.suspend()
        watch.observe(now)
        if now - watch.started > watch.allowed and (error := watch.judge(now, answered=False)[1]):
            bot.kill(error)

    def _check_all_limits(self) -> None:
        self._tracker.update()
        for bot in list(self._bots):
            self._check_limits(bot, in_turn=bool(self._awaited and self._awaited[0] is bot))

    def _check_limits(self, bot: WatchedBot, in_turn: bool) -> None:
        if bot.process and (excess := bot.process.excess(in_turn)):
            bot.kill(BotError(Failure(FaultKind.RESOURCE, excess)))

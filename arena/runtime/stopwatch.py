"""Telling a bot's own time from the time that passed. It reads no clock: callers pass `now`."""

from typing import Protocol

from arena.model.results import Failure, FaultKind, Timing
from arena.referee.player import BotError, StallError

TICK = 0.01
_SLACK = 0.002


class Usage(Protocol):
    """What the operating system says about a bot's processes."""

    births: int

    def cpu_seconds(self) -> float: ...

    def core_waits(self) -> dict[str, float]: ...


class LagMeter:
    """Measures the referee's lag, from how late a thread wakes that sleeps for a TICK."""

    def __init__(self, now: float) -> None:
        self._state = (now, 0.0)

    def overdue(self, now: float) -> float:
        return max(0.0, now - self._state[0] - TICK - _SLACK)

    def lag(self, now: float) -> float:
        return self._state[1] + self.overdue(now)

    def tick(self, now: float) -> None:
        self._state = (now, self.lag(now))


class Stopwatch:
    """Times one wait for a bot. It costs little until the wait grows long."""

    def __init__(self, lag_meter: LagMeter, tree: Usage | None, allowed: float, now: float) -> None:
        self.allowed = allowed
        self.longest_stall = 0.0
        self._lag_meter = lag_meter
        self._tree = tree
        self._cpu = tree.cpu_seconds() if tree else 0.0
        self._births = tree.births if tree else 0
        self._waits: dict[str, float] | None = None
        self.started = now
        self._lag = lag_meter.lag(self.started)

    def observe(self, now: float) -> None:
        """Notes the lag so far. Call it on each tick of a long wait, before the lag meter's."""
        stall = min(self._lag_meter.overdue(now), now - self.started)
        self.longest_stall = max(self.longest_stall, stall)
        if self._waits is None and self._tree:
            self._waits = self._tree.core_waits()

    def read(self, now: float) -> tuple[float, Timing]:
        """Returns the seconds to charge, and the evidence for them."""
        self.observe(now)
        wall = now - self.started
        lag = self._lag_meter.lag(now) - self._lag
        cpu = 0.0
        if tree := self._tree:
            cpu = tree.cpu_seconds() - self._cpu
            before = self._waits or {}
            waits = tree.core_waits()
            lag += max((waits[it] - before.get(it, 0.0) for it in waits), default=0.0)
            if tree.births != self._births:
                # Short-lived children can cause lag with CPU time that nobody sees.
                lag = self.longest_stall
        lag = min(lag, wall)
        # CPU time is never excused, so a bot gains nothing by crowding its own core.
        return min(wall, max(cpu, wall - lag)), Timing(wall * 1000, cpu * 1000, lag * 1000)

    def judge(self, now: float, *, answered: bool) -> tuple[float, BotError | StallError | None]:
        """Returns the seconds to charge, and the error that ends the wait if it has to end."""
        charged, timing = self.read(now)
        patience = 4 * self.allowed + 1
        if charged <= self.allowed:
            if answered or now - self.started <= patience:
                return charged, None
            # Only a standstill voids a game: a bot can get itself starved, but not cause that.
            if self.longest_stall > patience / 2:
                cause = f"the machine stood still for {self.longest_stall:.1f} s"
                return charged, StallError(cause)
        reason = f"gave no answer in the {self.allowed * 1000:,.0f} ms that it had left"
        return charged, BotError(Failure(FaultKind.TIMEOUT, reason, timing=timing))

"""Telling a bot's own time from the time that passed. It reads no clock: callers pass `now`."""

from typing import Protocol

from arena.model.results import Failure, FaultKind, Timing

TICK = 0.01
_SLACK = 0.002


class Usage(Protocol):
    """What the operating system says about a bot's processes."""

    births: int

    def cpu_seconds(self) -> float: ...

    def core_waits(self) -> dict[str, float]: ...

    def is_runnable(self) -> bool: ...

    def share_left_by_others(self) -> float: ...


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
        self._longest_stall = 0.0
        self._lag_meter = lag_meter
        self._tree = tree
        self._cpu = tree.cpu_seconds() if tree else 0.0
        self._births = tree.births if tree else 0
        self._share = 1.0
        self._waits: dict[str, float] | None = None
        self.started = now
        self._lag = lag_meter.lag(self.started)

    def observe(self, now: float) -> None:
        """Notes the lag so far. Call it on each tick of a long wait, before the lag meter's."""
        stall = min(self._lag_meter.overdue(now), now - self.started)
        self._longest_stall = max(self._longest_stall, stall)
        if self._waits is None and self._tree:
            self._waits = self._tree.core_waits()

    def judge(self, now: float, *, answered: bool) -> tuple[float, Failure | None]:
        """Returns the seconds to charge, and the timeout if they are more than allowed."""
        self.observe(now)
        wall, tree = now - self.started, self._tree
        cpu = tree.cpu_seconds() - self._cpu if tree else 0.0
        own = wall - (self._lag_meter.lag(now) - self._lag)
        if tree and tree.births != self._births:
            # Short-lived children use time that nobody sees. So the bot pays for all that it could
            # have had of the core, as measured while it is suspended.
            own = wall - self._longest_stall
            if answered or own * self._share > self.allowed:
                self._share = min(self._share, tree.share_left_by_others())
            own *= self._share
        elif tree:
            before, waits = self._waits or {}, tree.core_waits()
            own -= max((waits[it] - before.get(it, 0.0) for it in waits), default=0.0)
            if not answered and own > self.allowed and tree.is_runnable():
                own = self.allowed  # The kernel counts a wait for a core only once it has ended.
        # CPU time is never excused, so a bot gains nothing by crowding its own core.
        charged = min(wall, max(cpu, own))
        if charged <= self.allowed:
            return charged, None
        reason = f"gave no answer in the {self.allowed * 1000:,.0f} ms that it had left"
        timing = Timing(wall * 1000, cpu * 1000, (wall - max(0.0, own)) * 1000)
        return charged, Failure(FaultKind.TIMEOUT, reason, timing=timing)

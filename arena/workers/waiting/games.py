"""Choosing which games to begin, so that every bot that waits has its turns in flight."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from threading import Condition, Thread

from arena.workers.jobs import Job, JobReport, ReadyBot, Setup
from arena.workers.play import play_jobs
from arena.workers.waiting.gate import Gate
from arena.workers.waiting.seats import Seats
from arena.workers.waiting.shared_pool import SharedPool
from arena.workers.waiting.workers import LaneReport

_TELLING_SECONDS = 0.5
"""The time that the games get to pass on their last answers."""


@dataclass(eq=False)
class _Lane:
    number: int
    job: Job
    gates: list[Gate]
    unbegun: deque[tuple[int, ...]]
    """Each holds the number of one deal, or none in a job that only tries a start."""
    playing: int = 0
    has_started: bool = False


class Games:
    """A game begins only when one of its bots has room, so few are open when a run stops."""

    def __init__(
        self,
        setup: Setup,
        pool: SharedPool,
        send: Callable[[LaneReport], None],
        give_up: Callable[[BaseException], None],
    ) -> None:
        self._setup, self._pool, self._send, self._give_up = setup, pool, send, give_up
        self._changed = Condition()
        self._gates: dict[str, Gate] = {}
        self._lanes: list[_Lane] = []
        self._requests = 0
        self._is_stopping = False
        Thread(target=self._begin_games, daemon=True).start()

    def add_bots(self, bots: Mapping[str, ReadyBot]) -> None:
        self._pool.run(self._pool.add_bots, bots)
        for name, bot in bots.items():
            if size := bot.spec.access.in_flight:
                self._gates.setdefault(name, Gate(size, self._changed))

    def add(self, number: int, job: Job) -> None:
        gates = [self._gates[it] for it in job.table if it in self._gates.keys() - job.absent]
        numbers = sorted(job.numbers, key=lambda it: it not in job.begun)
        unbegun: deque[tuple[int, ...]] = deque(zip(numbers, strict=True) if numbers else [()])
        with self._changed:
            self._lanes.append(_Lane(number, job, gates, unbegun))
            self._changed.notify_all()

    def recall(self) -> None:
        with self._changed:
            for lane in self._lanes[:]:
                lane.unbegun.clear()
                self._end_if_idle(lane)

    def _end_if_idle(self, lane: _Lane) -> None:
        if not (lane.playing or lane.unbegun):
            self._lanes.remove(lane)
            self._send(LaneReport(job_over=True, has_started=lane.has_started, lane=lane.number))

    def _begin_games(self) -> None:
        with self._changed:
            while lane := self._changed.wait_for(self._next_lane):
                lane.playing += 1
                for gate in lane.gates:
                    gate.games, gate.expected = gate.games + 1, gate.expected + 1
                Thread(target=self._play, args=(lane, lane.unbegun.popleft()), daemon=True).start()

    def _next_lane(self) -> _Lane | None:
        """Games that have begun come first, and then the earliest deals, so tables stay level."""
        most_games = 2 * self._setup.rules.players
        loads = {it: it.load / it.size for it in self._gates.values()}
        roomy = {it for it, load in loads.items() if load < 1}
        full = {it for it, load in loads.items() if load >= 2 or it.games >= most_games * it.size}
        if self._is_stopping or not roomy - full:
            return None

        def order(lane: _Lane) -> tuple[bool, bool, tuple[int, ...]]:
            is_new = lane.job.begun.keys().isdisjoint(lane.unbegun[0])
            return is_new, not roomy.issuperset(lane.gates), lane.unbegun[0]

        fitting = (
            it
            for it in self._lanes
            if it.unbegun and full.isdisjoint(it.gates) and not roomy.isdisjoint(it.gates)
        )
        return min(fitting, key=order, default=None)

    def _play(self, lane: _Lane, numbers: tuple[int, ...]) -> None:
        expected = lane.gates[:]

        def arrive() -> None:
            while expected:
                expected.pop().expected -= 1

        def enter(gate: Gate, places: int) -> None:
            with self._changed:
                arrive()
                self._changed.notify_all()
                gate.enter(places)

        def tell(report: JobReport) -> None:
            lane.has_started |= report.has_started
            self._send(LaneReport(**vars(replace(report, job_over=False)), lane=lane.number))

        begun = {it: lane.job.begun[it] for it in numbers if it in lane.job.begun}
        job = replace(lane.job, numbers=numbers, begun=begun)
        seats = Seats(self._pool, self._setup.hosting, self._gates, enter, self._asking)
        try:
            for report in play_jobs(self._setup.rules, seats, [job], tell):
                tell(report)
        except BaseException as error:
            self._stop(error)
            return
        with self._changed:
            arrive()
            for gate in lane.gates:
                gate.games -= 1
            lane.playing -= 1
            self._end_if_idle(lane)
            self._changed.notify_all()

    @contextmanager
    def _asking(self) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: not self._is_stopping)
            self._requests += 1
        try:
            yield
        finally:
            with self._changed:
                self._requests -= 1
                self._changed.notify_all()

    def _stop(self, error: BaseException) -> None:
        """The answers that are on their way have been paid for, so they are awaited."""
        with self._changed:
            self._is_stopping = True
            self._changed.wait_for(lambda: not self._requests)
            self._changed.wait_for(lambda: False, _TELLING_SECONDS)
        self._give_up(error)

"""The players of one game, on processes that other games share."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from threading import Event, Thread
from time import perf_counter

from arena.model.results import Failure, FaultKind, Table, Timing
from arena.referee.outage import Outage
from arena.referee.player import BotError, DisplacedError, Player
from arena.runtime.bot import HostedBot
from arena.runtime.spec import Hosting
from arena.transports.interface import Transport
from arena.wire.v1.bot_pb2 import PlayRequest, PlayResponse
from arena.workers.jobs import Job, JobReport
from arena.workers.waiting.gate import Gate
from arena.workers.waiting.shared_pool import SharedPool


class SharedSeat(Player):
    """The seat of a bot that computes. Its clock starts only once it has the core."""

    def __init__(self, seats: "Seats", bot: HostedBot) -> None:
        self.bot, self.dialect, self.note_bytes = bot, bot.dialect, bot.note_bytes
        self.outage = bot.outage and Outage(seats.hosting.limits.outage_seconds)
        self._seats, self._pool = seats, seats.pool

    def new_turn_ids(self, count: int) -> range:
        return self.bot.new_turn_ids(count)

    def ask(self, request: PlayRequest, free: float, allowed: float) -> tuple[PlayResponse, float]:
        return self._pool.run(self._ask, request, free, allowed)

    def _ask(self, request: PlayRequest, free: float, allowed: float) -> tuple[PlayResponse, float]:
        if not self._pool.holds(self.bot):
            return _without_a_process(request)
        try:
            return self.bot.ask(request, free, allowed)
        except BotError:
            self._pool.retire(self.bot)
            raise

    def with_output(self, failure: Failure) -> Failure:
        return self.bot.with_output(failure)

    def has_new_output(self) -> bool:
        return self.bot.has_new_output()

    def label_output(self, moments: str) -> None:
        self.bot.label_output(moments)

    def leave(self, *, has_failed: bool) -> None:
        self._pool.run(self._pool.give_back, self.bot)
        if has_failed:
            self._pool.run(self._pool.retire, self.bot)


class WaitingSeat(SharedSeat):
    """The seat of a bot that waits. It has a stream of its own, so each turn is timed alone."""

    def __init__(self, seats: "Seats", bot: HostedBot, gate: Gate) -> None:
        super().__init__(seats, bot)
        self._gate = gate
        self._places = 0
        self._stream: Transport | None = None

    def new_turn_ids(self, count: int) -> range:
        return Player.new_turn_ids(self, count)

    def ask(self, request: PlayRequest, free: float, allowed: float) -> tuple[PlayResponse, float]:
        if request.turns and not self._places:
            places = self._gate.size if self._gate in self._seats.suspects else 1
            self._seats.enter(self._gate, places)
            self._places = places
        keeps_place = False
        try:
            if not (self._stream or request.turns) or not self._pool.holds(self.bot):
                return _without_a_process(request)
            response, seconds = self._exchange(request, allowed)
            # During an outage, its other games must not rush in to take the place.
            keeps_place = bool(self.outage) and any(it.unavailable for it in response.choices)
            self._seats.suspects.discard(self._gate)
            return self.bot.masked(response), seconds
        finally:
            if not keeps_place:
                self._give_up_place()

    def _exchange(self, request: PlayRequest, allowed: float) -> tuple[PlayResponse, float]:
        with self._seats.asking():
            if self._stream is None:
                self._stream = self.bot.another_stream()
                with self._timed(self._stream, self._seats.hosting.start_seconds):
                    self._stream.greet()
            with self._timed(self._stream, allowed) as seconds:
                return self._stream.exchange(request, 1), seconds()

    @contextmanager
    def _timed(self, stream: Transport, allowed: float) -> Iterator[Callable[[], float]]:
        began, lag, is_over, is_late = perf_counter(), self.bot.lag(), Event(), Event()

        def seconds() -> float:
            return max(0.0, perf_counter() - began - (self.bot.lag() - lag))

        def keep_time() -> None:
            while not is_over.wait(allowed - seconds()):
                if seconds() >= allowed:
                    is_late.set()
                    return stream.close()
            return None

        Thread(target=keep_time, daemon=True).start()
        try:
            yield seconds
        except BotError as error:
            if not is_late.is_set():
                raise self._blame(error.failure) from None
        finally:
            is_over.set()
        if is_late.is_set():
            wall, reason = perf_counter() - began, f"gave no answer in the {allowed * 1000:,.0f} ms"
            timing = Timing(wall * 1000, 0.0, (wall - seconds()) * 1000)
            raise BotError(Failure(FaultKind.TIMEOUT, f"{reason} that it had left", timing=timing))

    def _blame(self, failure: Failure) -> Exception:
        """Any turn in flight may have ended the process, so each is asked again by itself."""
        failure = self.bot.explain(failure)
        if self.bot.is_running:
            return BotError(failure)
        is_first = self._pool.run(self._pool.retire, self.bot)
        if not self._places or (is_first and self._places == self._gate.size):
            return BotError(failure)
        self._seats.suspects.add(self._gate)
        return DisplacedError()

    def label_output(self, moments: str) -> None:
        self.bot.label_output(moments if self._gate.size == 1 else "")

    def _give_up_place(self) -> None:
        if self._places:
            self._gate.leave(self._places)
            self._places = 0

    def leave(self, *, has_failed: bool) -> None:
        """A fault ends only its own stream."""
        self._give_up_place()
        if self._stream:
            self._stream.close()
        super().leave(has_failed=False)


def _without_a_process(request: PlayRequest) -> tuple[PlayResponse, float]:
    if request.turns:
        raise DisplacedError
    return PlayResponse(), 0.0


class Seats:
    """It lends one game its players."""

    def __init__(
        self,
        pool: SharedPool,
        hosting: Hosting,
        gates: Mapping[str, Gate],
        enter: Callable[[Gate, int], None],
        asking: Callable[[], AbstractContextManager[None]],
    ) -> None:
        self.pool, self.hosting, self.enter, self.asking = pool, hosting, enter, asking
        self.suspects: set[Gate] = set()
        """The gates of the bots whose process has died in this game's turn."""
        self._gates = gates

    def may_cost_money(self, table: Table) -> bool:
        return True

    def lend(self, name: str, job: Job) -> SharedSeat:
        bot, gate = self.pool.run(self.pool.lend, name, job), self._gates.get(name)
        return WaitingSeat(self, bot, gate) if gate else SharedSeat(self, bot)

    def forget(self, bot: SharedSeat, job: Job, numbers: list[int]) -> None:
        bot.leave(has_failed=False)

    def discard(self, bot: SharedSeat) -> None:
        bot.leave(has_failed=True)

    def account(self, report: JobReport) -> JobReport:
        """A game that has ended is told at once, as the pool's thread may be busy for long."""
        return self.pool.run(self.pool.account, report) if report.job_over else report

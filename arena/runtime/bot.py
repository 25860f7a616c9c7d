"""A bot as the referee's player: started, greeted, asked under a clock, and stopped."""

import re
from dataclasses import replace
from enum import Enum

from arena.model import protocol
from arena.model.masking import Mask
from arena.model.results import Failure, FaultKind, Printed
from arena.model.settings import Access
from arena.referee.outage import Outage
from arena.referee.player import BotError, Player
from arena.runtime.process import BotProcess
from arena.runtime.spec import Hosting
from arena.runtime.watchdog import Watchdog
from arena.transports.interface import Transport
from arena.wire.v1.bot_pb2 import PlayRequest, PlayResponse

_MISSES_A_FILE = re.compile("No such file|Read-only file system|Permission denied")
_OFFLINE = re.compile(
    r"(?i)connection ?(refused|error)|network is unreachable|name resolution|ECONNREFUSED|EAI_AGAIN"
    r"|_socket\.socket\.__init__"
)
_NETWORK_HINT = "in the sandbox it has no network; its entry needs network = true for that"
_SANDBOX_HINT = (
    "in the sandbox it has only its own folder, read-only; write to TMPDIR, or print; "
    f"listen only at {protocol.LISTEN_VARIABLE}"
)


class Stage(Enum):
    """A bot only moves down this list, and may skip stages."""

    STARTING = 1
    READY = 2
    KILLED = 3
    """The watchdog has ended it, and every wait raises the reason."""
    STOPPING = 4
    CLOSED = 5


class HostedBot(Player):
    def __init__(
        self,
        transport: Transport,
        process: BotProcess | None,
        access: Access,
        hosting: Hosting,
        watchdog: Watchdog,
    ) -> None:
        self.stage = Stage.STARTING
        self.process = process
        self.start_seconds = 0.0
        self.dialect = transport.dialect
        self.access = access
        self.note_bytes = hosting.limits.note_bytes
        self.outage = Outage(hosting.limits.outage_seconds) if access.network else None
        self._mask = process.child.output.mask if process else Mask({})
        self._transport = transport
        self._hosting = hosting
        self._watchdog = watchdog
        self._killed_for: Failure | None = None
        watchdog.watch(self)

    def _advance(self, stage: Stage) -> bool:
        """Returns False, and stays, if the bot has come that far already."""
        with self._watchdog.lock:
            if advances := stage.value > self.stage.value:
                self.stage = stage
            return advances

    def greet(self) -> None:
        """Waits until the bot can play. Raises BotError, of kind START unless it passed a limit."""
        watch = self._watchdog.begin(self, self._hosting.start_seconds)
        failure, kind = None, BotError
        try:
            self.batching = self._transport.greet()
        except BotError as error:
            failure, kind = error.failure, type(error)
        self.start_seconds = self._watchdog.end(self, watch, watch.allowed)
        if self.has_new_output():
            self.label_output("")
        if failure or not self._advance(Stage.READY):
            failure = self.with_output(self.explain(failure))
            if "No module named" in failure.stderr:
                advice = "keep modules in its folder, and list packages in requirements.txt"
                failure = replace(failure, reason=f"{failure.reason}; {advice}")
            if failure.kind is not FaultKind.RESOURCE:
                failure = replace(failure, kind=FaultKind.START)
            raise kind(failure)

    def ask(self, request: PlayRequest, free: float, allowed: float) -> tuple[PlayResponse, float]:
        # The referee chooses the size of an automatic batch, so that must not cost the bot.
        replies = self.batching.is_automatic and len(request.turns)
        watch = self._watchdog.begin(self, allowed)
        try:
            response = self._transport.exchange(request, replies or 1)
        except BotError as error:
            self._watchdog.end(self, watch, free)
            raise BotError(self.explain(error.failure)) from None
        seconds = self._watchdog.end(self, watch, free)
        if self._killed_for:
            raise BotError(self._killed_for)
        return self.masked(response) if self._mask else response, seconds

    def masked(self, response: PlayResponse) -> PlayResponse:
        """Secrets go before any text is cut, or a part of one could stay."""
        for choice in response.choices:
            for name in ("note", "error", "unavailable"):
                if text := getattr(choice, name):
                    setattr(choice, name, self._mask.text(text))
        return response

    def another_stream(self) -> Transport:
        """Returns a further way to the same process. Its caller keeps its clock."""
        return type(self._transport)(self._transport.peer)

    def lag(self) -> float:
        return self._watchdog.lag()

    @property
    def is_running(self) -> bool:
        return self.stage is Stage.READY and not (
            self.process and self.process.exit_code() is not None
        )

    def explain(self, failure: Failure | None) -> Failure:
        """Finds the cause behind a failure of the connection, such as a kill or an exit."""
        if self._killed_for:
            return self._killed_for
        assert failure
        if failure.kind is not FaultKind.CRASH or not self.process:
            return failure
        child = self.process.child
        if excess := self.process.scratch_excess():
            return Failure(FaultKind.RESOURCE, excess)
        with self._watchdog.lock:
            self.process.begin_turn()  # A suspended process could not exit.
        # A connection breaks a moment before its process is seen to end.
        if child.exit_code(wait=0.02 if "with INTERNAL" in failure.reason else 0.5) is None:
            return self._killed_for or failure
        child.output.wait_until_closed(0.2)
        child.check_sandbox()
        return Failure(FaultKind.CRASH, child.describe_exit() + self._transport.about_exit())

    def kill(self, failure: Failure) -> None:
        with self._watchdog.lock:
            if failure.timing and self.stage is Stage.STARTING:
                within = f"within start_ms, {self._hosting.start_seconds * 1000:,.0f} ms"
                failure = replace(failure, reason=self._transport.why_not_started(within))
            elif failure.timing and self.stage is Stage.READY:
                reasons = filter(None, [failure.reason, self._transport.why_silent()])
                failure = replace(failure, reason="; ".join(reasons))
            if not self._advance(Stage.KILLED):
                return
            self._killed_for = failure
        if self.process:
            self.process.child.kill()
        self._transport.close()

    def with_output(self, failure: Failure) -> Failure:
        if not self.process:
            return failure
        child = self.process.child
        child.output.wait_until_closed(0.02)
        stderr, reason = child.output.tail("stderr"), self._mask.text(failure.reason)
        if child.enclosure.is_confined and (hint := self._hint(stderr)) and hint not in reason:
            reason += f"; {hint}"
        failure = replace(failure, action=self._mask.text(failure.action))
        return replace(failure, reason=reason, stderr=stderr, stdout=child.output.tail("stdout"))

    def _hint(self, stderr: str) -> str | None:
        if not self.access.network and _OFFLINE.search(stderr):
            return _NETWORK_HINT
        return _SANDBOX_HINT if _MISSES_A_FILE.search(stderr) else None

    def has_new_output(self) -> bool:
        return self.process is not None and self.process.child.output.has_new()

    def label_output(self, moments: str) -> None:
        assert self.process
        self.process.child.output.label(moments)

    def take_output(self) -> list[Printed]:
        return self.process.child.output.take() if self.process else []

    def rest(self) -> None:
        """Suspends the bot until it is next asked."""
        if self.process:
            with self._watchdog.lock:
                self.process.suspend()

    def ask_to_stop(self) -> None:
        if self._advance(Stage.STOPPING):
            self._watchdog.unwatch(self)
            self._transport.close()
            if self.process:
                self.process.child.ask_to_stop()

    def close(self) -> None:
        if self._advance(Stage.CLOSED):
            self._watchdog.unwatch(self)
            if self.process:
                self.process.close()
            self._transport.close()

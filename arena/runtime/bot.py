"""A bot as the referee's player: started, greeted, asked under a clock, and stopped."""

import re
import time
from dataclasses import replace
from enum import Enum

from arena.games.registry import load_game
from arena.model import protocol
from arena.model.results import Failure, FaultKind, Printed
from arena.model.text import one_line
from arena.referee.batching import MAX_BATCH, AutomaticBatching, Batching
from arena.referee.player import BotError, Player
from arena.referee.replies import read_choices
from arena.runtime.connection import Connection
from arena.runtime.process import BotProcess
from arena.runtime.spec import Hosting
from arena.runtime.watchdog import Watchdog
from arena.system.sockets import accepts_connections, listening_addresses
from arena.wire.v1.bot_pb2 import DescribeResponse, PlayRequest, PlayResponse

_POLL = 0.003
_MISSES_A_FILE = re.compile("No such file|Read-only file system|Permission denied")
_SANDBOX_HINT = (
    "in the sandbox it has only its own folder, read-only; write to TMPDIR, or print; "
    f"listen only at {protocol.LISTEN_VARIABLE}"
)
_NEVER_SERVED = (
    "the script never calls serve: end it with serve(act), or give a kit's whole folder, "
    "whose bot.py does that"
)


class OtherGameError(BotError):
    """The bot works, but does not play this game."""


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
        self, address: str, process: BotProcess | None, hosting: Hosting, watchdog: Watchdog
    ) -> None:
        self.stage = Stage.STARTING
        self.process = process
        self.start_seconds = 0.0
        self._address = address
        self._hosting = hosting
        self._watchdog = watchdog
        self._connection: Connection | None = None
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
            connection = self._connect()
            self._accept(connection.describe(self._hosting.game_id))
            # The first request of a stream is slow in most runtimes, so it holds no turn.
            read_choices(0, [], connection.exchange(PlayRequest()))
        except BotError as error:
            failure, kind = error.failure, type(error)
        self.start_seconds = self._watchdog.end(self, watch, watch.allowed)
        if self.has_new_output():
            self.label_output("")
        if failure or not self._advance(Stage.READY):
            failure = self.with_output(self._explain(failure))
            if "No module named" in failure.stderr:
                advice = "keep modules in its folder, and list packages in requirements.txt"
                failure = replace(failure, reason=f"{failure.reason}; {advice}")
            if failure.kind is not FaultKind.RESOURCE:
                failure = replace(failure, kind=FaultKind.START)
            raise kind(failure)

    def _connect(self) -> Connection:
        process = self.process
        while not self._killed_for and (process is None or process.child.exit_code() is None):
            if process:
                address = process.reachable_at()
            else:
                address = self._address if accepts_connections(self._address) else None
            with self._watchdog.lock:
                if address and not self._killed_for:
                    self._connection = Connection(address, self._hosting.limits.message_kb)
                    return self._connection
            time.sleep(_POLL if process else 0.1)
        raise BotError(Failure(FaultKind.CRASH, "did not listen"))

    def _accept(self, description: DescribeResponse) -> None:
        game_id = self._hosting.game_id
        if description.protocol_version != protocol.VERSION:
            reason = (
                f"expected protocol version {protocol.VERSION}, got {description.protocol_version}"
                f"; set DescribeResponse.protocol_version to {protocol.VERSION}"
            )
            raise BotError(Failure(FaultKind.PROTOCOL, reason))
        if description.games and game_id not in description.games:
            games = one_line(", ".join(description.games), 200)
            reason = f"expected a bot for {game_id}, got one for {games}; check its list of games"
            raise OtherGameError(Failure(FaultKind.PROTOCOL, reason))
        if load_game(game_id).action_type is not None and not description.open_actions:
            reason = (
                f"expected a bot that can send open actions, as {game_id} takes JSON in place of "
                "labels; set DescribeResponse.open_actions, or pass open_actions=True to serve"
            )
            raise OtherGameError(Failure(FaultKind.PROTOCOL, reason))
        if description.automatic_batches:
            assert self._connection
            self.batching = AutomaticBatching(self._connection.most_replies)
        else:
            self.batching = Batching(min(max(1, description.max_batch), MAX_BATCH))

    def ask(self, request: PlayRequest, free: float, allowed: float) -> tuple[PlayResponse, float]:
        assert self._connection
        # The referee chooses the size of an automatic batch, so that must not cost the bot.
        replies = self.batching.is_automatic and len(request.turns)
        watch = self._watchdog.begin(self, allowed)
        try:
            response = self._connection.exchange(request, replies or 1)
        except BotError as error:
            self._watchdog.end(self, watch, free)
            raise BotError(self._explain(error.failure)) from None
        seconds = self._watchdog.end(self, watch, free)
        if self._killed_for:
            raise BotError(self._killed_for)
        return response, seconds

    def _explain(self, failure: Failure | None) -> Failure:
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
        when = "" if self._connection else f" before it listened at {protocol.LISTEN_VARIABLE}"
        if when and child.exit_code() == 0:
            when += f"; {_NEVER_SERVED if self.process.runs_python else 'a bot must keep running'}"
        return Failure(FaultKind.CRASH, child.describe_exit() + when)

    def kill(self, failure: Failure) -> None:
        with self._watchdog.lock:
            if failure.timing and self.stage is Stage.STARTING:
                failure = replace(failure, reason=self._why_not_started())
            if not self._advance(Stage.KILLED):
                return
            self._killed_for = failure
        if self.process:
            self.process.child.kill()
        if self._connection:
            self._connection.close()

    def _why_not_started(self) -> str:
        within = f"within start_ms, {self._hosting.start_seconds * 1000:,.0f} ms"
        if self._connection:
            return (
                f"expected answers to Describe and to a PlayRequest without turns {within}, got "
                "none; send one response for each request, also for an empty one"
            )
        if not self.process:
            return f"expected a server at {self._address} {within}, got none; start the bot first"
        expected = f"expected it to listen at {self._address} {within}"
        fix = f"listen on the address in {protocol.LISTEN_VARIABLE}"
        if found := listening_addresses(self.process.tree.members):
            elsewhere = one_line(", ".join(found), 200)
            return f"{expected}, but it listens on the wrong address, {elsewhere}; {fix}"
        return f"{expected}, but it listens nowhere; {fix}, or raise start_ms"

    def with_output(self, failure: Failure) -> Failure:
        if not self.process:
            return failure
        child = self.process.child
        child.output.wait_until_closed(0.02)
        stderr, reason = child.output.tail("stderr"), child.output.mask.text(failure.reason)
        if (
            child.enclosure.is_confined
            and _MISSES_A_FILE.search(stderr)
            and _SANDBOX_HINT not in reason
        ):
            reason += f"; {_SANDBOX_HINT}"
        return replace(failure, reason=reason, stderr=stderr, stdout=child.output.tail("stdout"))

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
            if self._connection:
                self._connection.close()
            if self.process:
                self.process.child.ask_to_stop()

    def close(self) -> None:
        if self._advance(Stage.CLOSED):
            self._watchdog.unwatch(self)
            if self.process:
                self.process.close()
            if self._connection:
                self._connection.close()

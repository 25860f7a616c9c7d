"""Finding a bot's gRPC server, and learning what it can play."""

import time
from threading import Lock

from arena.games.registry import load_game
from arena.model import protocol
from arena.model.results import Failure, FaultKind
from arena.model.text import one_line
from arena.referee.batching import MAX_BATCH, AutomaticBatching, Batching
from arena.referee.player import BotError
from arena.referee.replies import read_choices
from arena.system.sockets import accepts_connections, listening_addresses
from arena.transports.grpc.connection import Connection
from arena.transports.interface import OtherGameError, Peer, Transport
from arena.wire.v1.bot_pb2 import DescribeRequest, DescribeResponse, PlayRequest, PlayResponse

_POLL = 0.003
_NEVER_SERVED = (
    "the script never calls serve: end it with serve(act), or give a kit's whole folder, "
    "whose bot.py does that"
)
_ON_STDIN = 'one that reads stdin needs transport = "stdio", or "uci"'


class Grpc(Transport):
    def __init__(self, peer: Peer) -> None:
        super().__init__(peer)
        self._connection: Connection | None = None
        self._is_closed = False
        self._closing = Lock()

    def greet(self) -> Batching:
        connection = self._connect()
        greeting = DescribeRequest(
            protocol_version=protocol.VERSION,
            game=self.peer.game_id,
            rules=self.peer.rules_in_words,
            note_bytes=self.peer.limits.note_bytes,
        )
        description = connection.describe(greeting)
        self._check(description)
        # The first request of a stream is slow in most runtimes, so it holds no turn.
        read_choices(0, [], connection.exchange(PlayRequest()))
        if description.automatic_batches:
            return AutomaticBatching(connection.most_replies)
        return Batching(min(max(1, description.max_batch), MAX_BATCH))

    def _connect(self) -> Connection:
        process = self.peer.process
        while not self._is_closed and (process is None or process.exit_code() is None):
            if process:
                address = process.reachable_at()
            else:
                address = self.peer.address if accepts_connections(self.peer.address) else None
            with self._closing:
                if address and not self._is_closed:
                    self._connection = Connection(address, self.peer.limits.message_kb)
                    return self._connection
            time.sleep(_POLL if process else 0.1)
        raise BotError(Failure(FaultKind.CRASH, "did not listen"))

    def _check(self, description: DescribeResponse) -> None:
        game_id = self.peer.game_id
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

    def exchange(self, request: PlayRequest, replies: int) -> PlayResponse:
        assert self._connection
        return self._connection.exchange(request, replies)

    def why_not_started(self, within: str) -> str:
        address, process = self.peer.address, self.peer.process
        if self._connection:
            return (
                f"expected answers to Describe and to a PlayRequest without turns {within}, got "
                "none; send one response for each request, also for an empty one"
            )
        if not process:
            return f"expected a server at {address} {within}, got none; start the bot first"
        expected = f"expected it to listen at {address} {within}"
        fix = f"listen on the address in {protocol.LISTEN_VARIABLE}"
        if found := listening_addresses(process.tree.members):
            elsewhere = one_line(", ".join(found), 200)
            return f"{expected}, but it listens on the wrong address, {elsewhere}; {fix}"
        return f"{expected}, but it listens nowhere; {fix}, or raise start_ms"

    def about_exit(self) -> str:
        if self._connection or not (process := self.peer.process):
            return ""
        when = f" before it listened at {protocol.LISTEN_VARIABLE}"
        if process.exit_code() != 0:
            return when
        advice = _NEVER_SERVED if process.runs_python else "a bot must keep running"
        return f"{when}; {advice}; {_ON_STDIN}"

    def close(self) -> None:
        with self._closing:
            self._is_closed = True
        if self._connection:
            self._connection.close()

"""The gRPC client for one bot."""

import os
from threading import Lock
from typing import Any

# Read by gRPC as it loads. Its logs would land among ours, and we never fork without exec.
os.environ.setdefault("GRPC_VERBOSITY", "NONE")
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

import grpc
from google.protobuf.message import DecodeError

from arena.model import protocol
from arena.model.results import Failure, FaultKind
from arena.model.text import one_line
from arena.referee.batching import AUTOMATIC_GAMES
from arena.referee.player import BotError
from arena.transports.grpc.stream import Stream, StreamEndedError
from arena.wire.v1.bot_pb2 import DescribeRequest, DescribeResponse, PlayRequest, PlayResponse

_LARGEST_BATCH_KB = 64 * 1024
_OPTIONS: list[tuple[str, Any]] = [
    ("grpc.use_local_subchannel_pool", 1),  # or a new bot inherits an old one's back-off
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.enable_http_proxy", 0),
    ("grpc.default_authority", "localhost"),  # some servers reject a socket's path here
    ("grpc.http2.bdp_probe", 0),
    ("grpc.enable_retries", 0),
    ("grpc.enable_channelz", 0),
]


class Connection:
    """A channel to a bot. Its calls block until the bot answers or another thread calls `close`."""

    def __init__(self, address: str, message_kb: int) -> None:
        self._message_kb = message_kb
        self.most_replies = max(1, min(AUTOMATIC_GAMES, _LARGEST_BATCH_KB // message_kb))
        """So many replies of the full size fit in one response."""
        limit = ("grpc.max_receive_message_length", self.most_replies * message_kb * 1024)
        self._channel = grpc.insecure_channel(address, [*_OPTIONS, limit])
        self._stream: Stream | None = None
        self._closing = Lock()

    def describe(self, request: DescribeRequest) -> DescribeResponse:
        try:
            call: Any = self._channel.unary_unary(f"/{protocol.SERVICE}/Describe")
            return DescribeResponse.FromString(
                self._within_limit(call(request.SerializeToString()))
            )
        except (grpc.RpcError, DecodeError, ValueError) as error:
            raise BotError(self._failure(error, "Describe")) from None

    def exchange(self, request: PlayRequest, replies: int = 1) -> PlayResponse:
        """The response may have the size of so many `replies`."""
        try:
            if self._stream is None:
                with self._closing:
                    self._stream = Stream(self._channel, f"/{protocol.SERVICE}/Play")
            reply = self._stream.exchange(request.SerializeToString())
            return PlayResponse.FromString(self._within_limit(reply, replies))
        except (StreamEndedError, DecodeError, ValueError) as error:
            raise BotError(self._failure(error, "Play")) from None

    def _within_limit(self, message: bytes, replies: int = 1) -> bytes:
        if len(message) > replies * self._message_kb * 1024:
            raise BotError(self._oversized())
        return message

    def _oversized(self) -> Failure:
        reason = f"sent a message over the limit of {self._message_kb:,} KB"
        return Failure(FaultKind.PROTOCOL, reason)

    def _failure(self, error: Any, method: str) -> Failure:
        if isinstance(error, DecodeError):
            reason = f"expected a {method}Response, got bytes that are none; use arena's protos"
            return Failure(FaultKind.PROTOCOL, reason)
        if isinstance(error, grpc.Call):
            error = StreamEndedError(error.code(), error.details() or "")
        if not isinstance(error, StreamEndedError) or error.code is grpc.StatusCode.OK:
            return Failure(FaultKind.CRASH, "ended the stream; keep it open for further requests")
        code, details = error.code, one_line(error.details, 300)
        if code is grpc.StatusCode.RESOURCE_EXHAUSTED and "larger than max" in details:
            return self._oversized()
        if code is grpc.StatusCode.UNIMPLEMENTED:
            reason = f"expected the method {protocol.SERVICE}/{method}, got UNIMPLEMENTED; serve it"
            return Failure(FaultKind.PROTOCOL, reason)
        return Failure(FaultKind.CRASH, f"failed in {method} with {code.name}: {details}")

    def close(self) -> None:
        with self._closing:
            if self._stream:
                self._stream.close()
            self._channel.close()

"""A bot's gRPC server."""

import os
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import dropwhile
from pathlib import Path
from typing import Literal

import grpc

from arena.model import protocol
from arena.sdk.main_thread import MainThread
from arena.sdk.prose import GREETING
from arena.sdk.stream import BatchBot, BatchStream, Bot, Stream
from arena.sdk.turn import Result, load_views
from arena.wire.v1.bot_pb2 import DescribeRequest, DescribeResponse, PlayRequest, PlayResponse

Batch = int | Literal["auto"]
_NewStream = Callable[[], Stream | BatchStream]

# A bot at an address gets one stream from each worker. Threads are made only as needed.
_MAX_STREAMS = 256
_OPTIONS = [
    ("grpc.so_reuseport", 0),
    ("grpc.http2.bdp_probe", 0),
    ("grpc.max_receive_message_length", -1),
    ("grpc.minimal_stack", 1),
    ("grpc.enable_channelz", 0),
]


def serve(
    bot: Bot, *, batch: Batch = 1, games: Sequence[str] = (), open_actions: bool = False
) -> None:
    """Plays until the process is told to stop.

    `bot` is a function from a Turn to a label, or a class with such a method named `act`.
    Either may be async.
    `batch` is the most games to have in play at once, or "auto" to leave that to the referee.
    `games` names the ids that the bot can play; by default, any.
    `open_actions` says that it answers a turn without labels with a value that JSON can hold.
    """
    if not (hasattr(bot, "act") if isinstance(bot, type) else callable(bot)):
        raise TypeError("serve takes a function, or a class (not an instance) with an act method")
    _serve(lambda: Stream(bot), batch, games, open_actions)


def serve_batch(
    act: BatchBot,
    *,
    batch: Batch = 64,
    games: Sequence[str] = (),
    game_over: Callable[[Result], object] | None = None,
    open_actions: bool = False,
) -> None:
    """Like `serve`, but `act` takes a list of up to `batch` turns, and returns a label for each."""
    if isinstance(act, type) or not callable(act):
        raise TypeError("serve_batch takes a function from a list of turns to a list of labels")
    _serve(lambda: BatchStream(act, game_over), batch, games, open_actions)


def _serve(new_stream: _NewStream, batch: Batch, games: Sequence[str], open_actions: bool) -> None:
    if batch != "auto" and (isinstance(batch, str) or batch < 1):
        raise ValueError(f'batch must be at least 1, or "auto", not {batch!r}')
    address = os.environ.get(protocol.LISTEN_VARIABLE)
    if not address:
        sys.exit(
            f"{protocol.LISTEN_VARIABLE} is not set. The arena starts this bot for you; "
            f"to run it yourself, set {protocol.LISTEN_VARIABLE}=127.0.0.1:50051."
        )
    description = DescribeResponse(
        name=Path(sys.argv[0]).stem,
        protocol_version=protocol.VERSION,
        games=[games] if isinstance(games, str) else games,
        max_batch=1 if batch == "auto" else batch,
        automatic_batches=batch == "auto",
        open_actions=open_actions,
    )
    main = MainThread(_MAX_STREAMS)
    service = _service(new_stream, description, main)
    server = grpc.server(ThreadPoolExecutor(1), [service], options=_OPTIONS)
    server.add_insecure_port(address)
    server.start()
    try:
        main.run_until_stopped(lambda: server.stop(grace=None))
    finally:
        server.stop(grace=None)


def _service(
    new_stream: _NewStream, description: DescribeResponse, main: MainThread
) -> grpc.GenericRpcHandler:
    def describe(request: DescribeRequest, context: grpc.ServicerContext) -> DescribeResponse:
        load_views(request.game)
        GREETING.game, GREETING.rules = request.game, request.rules
        GREETING.note_bytes = request.note_bytes or protocol.NOTE_BYTES
        return description

    def play(
        requests: Iterator[PlayRequest], context: grpc.ServicerContext
    ) -> Iterator[PlayResponse]:
        stream = new_stream()
        context.add_callback(stream.close)
        for request in requests:
            try:
                response = stream.answer(request)
            except KeyboardInterrupt:
                raise
            except BaseException as error:  # Even sys.exit() is reported as this move's failure.
                if context.is_active():
                    _print_own_frames(error)
                details = f"{type(error).__name__}: {error}"[:300]
                context.abort(grpc.StatusCode.INTERNAL, details)
            yield response

    play.experimental_thread_pool = main  # type: ignore[attr-defined]
    return grpc.method_handlers_generic_handler(
        protocol.SERVICE,
        {
            "Describe": grpc.unary_unary_rpc_method_handler(
                describe, DescribeRequest.FromString, DescribeResponse.SerializeToString
            ),
            "Play": grpc.stream_stream_rpc_method_handler(
                play, PlayRequest.FromString, PlayResponse.SerializeToString
            ),
        },
    )


def _print_own_frames(error: BaseException) -> None:
    """The SDK's frames would come first, and tell the bot's author nothing."""
    report = traceback.TracebackException.from_exception(error)
    sdk = Path(__file__).parent
    report.stack[:] = dropwhile(lambda frame: Path(frame.filename).parent == sdk, report.stack)
    report.print()

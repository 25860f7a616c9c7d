"""The echo: a bare gRPC stream between two Pythons, with one message in flight."""

import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import grpc

MESSAGE = bytes(200)  # about the size of a turn
WARM_UP = 500


def serve(address: str) -> None:
    def echo(requests: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[bytes]:
        yield from requests

    handlers: dict[str, Any] = {"Echo": grpc.stream_stream_rpc_method_handler(echo)}
    service = grpc.method_handlers_generic_handler("Echo", handlers)
    server = grpc.server(ThreadPoolExecutor(1), [service])
    server.add_insecure_port(address)
    server.start()
    print("listening", flush=True)
    server.wait_for_termination(timeout=600)


def round_trips_per_second(count: int, servers: int = 1) -> float:
    """With several servers, they are asked in turn."""
    with ExitStack() as stack:
        streams = [stack.enter_context(_stream()) for _ in range(servers)]
        for trips in (WARM_UP, count):
            began = perf_counter()
            for requests, responses in islice(cycle(streams), trips):
                requests.put(MESSAGE)
                next(responses)
        return count / (perf_counter() - began)


@contextmanager
def _stream() -> Iterator[tuple[SimpleQueue[bytes | None], Iterator[bytes]]]:
    requests: SimpleQueue[bytes | None] = SimpleQueue()
    with TemporaryDirectory() as folder, ExitStack() as stack:
        address = f"unix:{folder}/echo.sock"
        server = subprocess.Popen([sys.executable, __file__, address], stdout=subprocess.PIPE)
        stack.enter_context(server)
        stack.callback(server.kill)
        assert server.stdout
        server.stdout.readline()
        call: Any = stack.enter_context(grpc.insecure_channel(address)).stream_stream("/Echo/Echo")
        stack.callback(requests.put, None)
        yield requests, call(iter(requests.get, None))


if __name__ == "__main__":
    serve(sys.argv[1])

"""The echo: a bare gRPC stream between two Pythons, with one message in flight."""

import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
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


def round_trips_per_second(count: int) -> float:
    with TemporaryDirectory() as folder:
        address = f"unix:{folder}/echo.sock"
        with subprocess.Popen(
            [sys.executable, __file__, address], stdout=subprocess.PIPE
        ) as server:
            try:
                assert server.stdout
                server.stdout.readline()
                return _measure(address, count)
            finally:
                server.kill()


def _measure(address: str, count: int) -> float:
    requests: SimpleQueue[bytes | None] = SimpleQueue()
    with grpc.insecure_channel(address) as channel:
        call: Any = channel.stream_stream("/Echo/Echo")
        responses = call(iter(requests.get, None))
        for trips in (WARM_UP, count):
            began = perf_counter()
            for _ in range(trips):
                requests.put(MESSAGE)
                next(responses)
        seconds = perf_counter() - began
        requests.put(None)
    return count / seconds


if __name__ == "__main__":
    serve(sys.argv[1])

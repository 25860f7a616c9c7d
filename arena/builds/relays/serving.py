"""What the two kinds of relay share."""

import socket
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import BoundedSemaphore, Thread
from typing import Any

import httpx

HOST = "127.0.0.1"
SECONDS = 120
_MAX_CONNECTIONS = 128
_PASSED_BACK = ("content-type", "content-encoding", "content-length", "location")


class Request(BaseHTTPRequestHandler):
    timeout = SECONDS
    server: "_Server"

    def do_GET(self) -> None:
        self.server.answer(self)

    do_HEAD = do_CONNECT = do_GET  # noqa: N815

    def reply(
        self, status: int, headers: Mapping[str, str] | None = None, body: Iterable[bytes] = ()
    ) -> None:
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()
        for piece in body:
            self.wfile.write(piece)

    def pass_back(self, answer: httpx.Response) -> None:
        """An error's page is dropped, since it may quote the request with its password."""
        if answer.is_error:
            self.reply(answer.status_code)
        else:
            headers = {it: answer.headers[it] for it in _PASSED_BACK if it in answer.headers}
            self.reply(answer.status_code, headers, answer.iter_raw())

    def log_message(self, *_: Any, **__: Any) -> None:
        pass


class _Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = _MAX_CONNECTIONS

    def __init__(self, answer: Callable[[Request], None]) -> None:
        super().__init__((HOST, 0), Request)
        self.answer = answer
        self._room = BoundedSemaphore(_MAX_CONNECTIONS)

    def verify_request(self, *_: Any, **__: Any) -> bool:
        """A build must not be able to use up this process's threads."""
        return self._room.acquire(blocking=False)

    def finish_request(self, request: Any, client_address: Any) -> None:
        # The build sees a broken connection, as it would without a relay.
        with suppress(OSError, ValueError, httpx.HTTPError, httpx.InvalidURL):
            try:
                super().finish_request(request, client_address)
                request.shutdown(socket.SHUT_WR)
            finally:
                self._room.release()


@contextmanager
def serving(answer: Callable[[Request], None]) -> Iterator[str]:
    """Gives the relay's HOST:PORT."""
    with _Server(answer) as server:
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"{HOST}:{server.server_address[1]}"
        finally:
            server.shutdown()

"""Passing what comes to a Unix socket on to a bot that listens on TCP.

Where the bot has a loopback of its own, this file runs as a script beside it. So it imports only
the standard library, and has no right that the bot lacks.
"""

import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Thread

PORT = 50051
"""Every sandbox has all the ports to itself."""
_IN_THE_BACKGROUND = '"$1" -I -S "$2" "$3" & shift 3; exec "$@"'


def with_relay(command: list[str], socket_path: str) -> list[str]:
    """The shell becomes the bot, so the relay is the only process that is added."""
    relay = [sys.executable, __file__, socket_path]
    return ["/bin/sh", "-c", _IN_THE_BACKGROUND, "sh", *relay, *command]


def _dial() -> socket.socket:
    while True:
        with suppress(OSError):
            return socket.create_connection(("127.0.0.1", PORT))
        time.sleep(0.01)


def _copy(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while chunk := source.recv(65536):
            target.sendall(chunk)
    with suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)


def relay(server: socket.socket, dial: Callable[[], socket.socket]) -> None:
    while True:
        referee, _ = server.accept()
        bot = dial()
        bot.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for ends in ((referee, bot), (bot, referee)):
            Thread(target=_copy, args=ends).start()


def _serve(socket_path: str) -> None:
    if sys.platform == "linux":
        _dial().close()  # The referee takes the socket as the sign that the bot listens.
        relay(socket.create_server(socket_path, family=socket.AF_UNIX), _dial)


if __name__ == "__main__":
    _serve(sys.argv[1])

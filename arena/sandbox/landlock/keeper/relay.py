"""A TCP socket for a bot without the network, and the way to it from the referee's Unix socket.

The socket lies on the machine's loopback. It takes only packets that are signed with a key of the
keeper's, so no other process can talk to the bot.
"""

import os
import socket
import struct
import sys
from threading import Thread

from arena.sandbox.relay import relay

assert sys.platform == "linux"

_SET_KEY = 32  # TCP_MD5SIG_EXT


class Relay:
    def __init__(self, socket_path: str) -> None:
        # The layout of tcp_md5sig, for every IPv4 address.
        self._key = struct.pack("=H126xBBHi80s", socket.AF_INET, 1, 0, 32, 0, os.urandom(32))
        self._socket_path = socket_path
        self._is_open = False
        # A socket keeps only a port that it asked for by number, once it has been shut down.
        with socket.socket() as finder:
            for each in (finder, bound := self._signed()):
                each.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                each.bind(("127.0.0.1", finder.getsockname()[1]))
        bound.listen()
        self._bound = bound

    def _signed(self) -> socket.socket:
        made = socket.socket()
        try:
            made.setsockopt(socket.IPPROTO_TCP, _SET_KEY, self._key)
        except OSError as error:
            cause = "this kernel cannot keep a TCP port private; listen on a Unix socket"
            raise OSError(error.errno, cause) from error
        return made

    def copy_of_socket(self) -> int:
        return os.dup(self._bound.fileno())

    def open(self) -> None:
        """The referee takes the Unix socket as the sign that the bot listens."""
        if not self._is_open:
            self._is_open = True
            server = socket.create_server(self._socket_path, family=socket.AF_UNIX)
            Thread(target=relay, args=(server, self._dial), daemon=True).start()

    def _dial(self) -> socket.socket:
        bot = self._signed()
        bot.connect(self._bound.getsockname())
        return bot

"""A command's sockets, which reach one another and nothing else.

Each Unix socket that the keeper hands out is listening already, and so can never connect. To bind
one is to give it a second name, and to connect one is to get another in its place.
"""

import _socket
import errno
import os
import struct
import sys

assert sys.platform == "linux"

from arena.sandbox.landlock.keeper.files import hold_within, split_last
from arena.sandbox.landlock.keeper.kernel import Held, failure, path_of
from arena.sandbox.landlock.keeper.plan import TCP_PORT, Plan
from arena.sandbox.landlock.keeper.request import CURRENT_FOLDER, GO_ON, Request, as_int

_LONGEST_NAME = 107
_BACKLOG = 128


class Sockets:
    """Each public method answers the system call of its name."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        if plan.has_relay:
            from arena.sandbox.landlock.keeper.relay import Relay

            self._relay = Relay(plan.socket_path)

    def socket(self, request: Request) -> int:
        family, kind = map(as_int, request.arguments[:2])
        made = self._listening() if family == _socket.AF_UNIX else self._relay.copy_of_socket()
        with Held(made):
            if kind & _socket.SOCK_NONBLOCK:
                os.set_blocking(made, False)
            return request.give(made, inheritable=not kind & _socket.SOCK_CLOEXEC)

    def _listening(self) -> int:
        made = _socket.socket(_socket.AF_UNIX)
        name = self._first_name(os.fstat(made.fileno()))
        # The keeper's current folder is the private one.
        made.bind(name if len(os.fsencode(name)) <= _LONGEST_NAME else split_last(name)[1])
        made.listen(_BACKLOG)
        return made.detach()

    def _first_name(self, socket: os.stat_result) -> str:
        return f"{self._plan.private}/{socket.st_ino:x}"

    def _address(self, request: Request) -> tuple[int, bytes]:
        raw = request.read(request.arguments[1], min(128, request.arguments[2]))
        return struct.unpack_from("=H", raw)[0], raw[2:]

    def _path(self, request: Request, address: bytes) -> str:
        if not (name := address.partition(b"\0")[0]):
            raise failure(errno.EACCES)  # The whole machine shares the abstract names.
        return request.path(CURRENT_FOLDER, os.fsdecode(name))

    def bind(self, request: Request) -> int | None:
        family, address = self._address(request)
        if family == _socket.AF_UNIX:
            parent, name = split_last(self._path(request, address))
            first_name = self._first_name(os.stat(request.path(request.arguments[0], "")))
            with hold_within(self._plan.writable, parent, os.O_DIRECTORY) as folder:
                try:
                    os.link(first_name, name, dst_dir_fd=folder)
                except FileExistsError:
                    raise failure(errno.EADDRINUSE) from None
            return 0
        if self._plan.network:
            return GO_ON
        if self._plan.has_relay and address[:2] == struct.pack("!H", TCP_PORT):
            self._relay.open()
            return 0
        raise failure(errno.EACCES)

    def connect(self, request: Request) -> int | None:
        family, address = self._address(request)
        if family != _socket.AF_UNIX:
            if self._plan.network:
                return GO_ON
            raise failure(errno.EACCES)
        number = as_int(request.arguments[0])
        flags = request.field(f"fdinfo/{number}", b"flags", base=8)
        own = [*self._plan.writable, self._plan.private]
        with hold_within(own, self._path(request, address)) as target:
            made = _socket.socket(_socket.AF_UNIX)
            made.setblocking(False)
            made.connect(path_of(target))
        made.setblocking(not flags & os.O_NONBLOCK)
        first_name = self._first_name(os.stat(request.path(number, "")))
        with Held(made.detach()) as connected:
            request.give(connected, inheritable=not flags & os.O_CLOEXEC, number=number)
        os.unlink(first_name)
        return 0

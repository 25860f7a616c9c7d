"""One system call that waits for the keeper's answer, as seccomp_unotify(2) describes."""

import ctypes
import errno
import os
import struct
import sys

assert sys.platform == "linux"

from arena.sandbox.landlock.keeper.kernel import Held, call, failure

GO_ON = None
"""The answer that lets the kernel carry the call out, under the command's Landlock rules."""
CURRENT_FOLDER = -100

_RECEIVE, _SEND, _IS_VALID, _ADD_DESCRIPTOR = 0xC0502100, 0xC0182101, 0x40082102, 0x40182103
_REQUEST = struct.Struct("=QIIiIQ6Q")
_LONGEST_PATH = 4096


def as_int(argument: int) -> int:
    return ctypes.c_int(argument).value


class Request:
    def __init__(self, listener: int) -> None:
        """Raises OSError if the caller has stopped waiting."""
        received = ctypes.create_string_buffer(_REQUEST.size)
        call("ioctl", listener, _RECEIVE, received)
        fields = _REQUEST.unpack(received.raw)
        self._listener = listener
        self._id: int = fields[0]
        self.thread: int = fields[1]
        self.number: int = fields[3]
        self.arguments: tuple[int, ...] = fields[6:]

    def answer(self, result: int | None, error: int = 0) -> None:
        reply = struct.pack("=QqiI", self._id, result or 0, -error, result is GO_ON)
        call("ioctl", self._listener, _SEND, reply)

    def give(self, descriptor: int, *, inheritable: bool, number: int | None = None) -> int:
        """Gives the caller a copy of a descriptor, and returns the number that it has there."""
        flags = 0 if inheritable else os.O_CLOEXEC
        order = struct.pack("=QIIII", self._id, number is not None, descriptor, number or 0, flags)
        return call("ioctl", self._listener, _ADD_DESCRIPTOR, order)

    def memory(self, flags: int = os.O_RDONLY) -> Held:
        descriptor = os.open(f"/proc/{self.thread}/mem", flags)
        try:  # Had the caller died, its id might be another process's by now.
            call("ioctl", self._listener, _IS_VALID, struct.pack("=Q", self._id))
        except OSError:
            os.close(descriptor)
            raise
        return Held(descriptor)

    def read(self, address: int, size: int) -> bytes:
        with self.memory() as memory:
            return os.pread(memory, size, address)

    def text(self, address: int) -> str:
        text, end, _ = self.read(address, _LONGEST_PATH).partition(b"\0")
        if not end:
            raise failure(errno.ENAMETOOLONG)
        return os.fsdecode(text)

    def path(self, folder: int, name: str) -> str:
        """Returns a path that leads the keeper where `name` leads the caller from its `folder`."""
        own = f"/proc/{self.thread}"
        if name.startswith("/proc/self/"):
            return own + name.removeprefix("/proc/self")
        if name.startswith("/"):
            return name
        base = f"{own}/cwd" if as_int(folder) == CURRENT_FOLDER else f"{own}/fd/{as_int(folder)}"
        return f"{base}/{name}" if name else base

    def field(self, file: str, name: bytes, base: int = 10) -> int:
        """Reads a number from one of the caller's files in /proc."""
        with Held(os.open(f"/proc/{self.thread}/{file}", os.O_RDONLY)) as descriptor:
            return int(os.read(descriptor, 4096).split(b"\n" + name + b":")[1].split()[0], base)

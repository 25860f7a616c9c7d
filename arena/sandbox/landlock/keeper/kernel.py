"""The system calls that Python's quick modules lack."""

import ctypes
import os
import sys

assert sys.platform == "linux"

SIGKILL, SIGPIPE, SIGIO = 9, 13, 29
libc = ctypes.CDLL(None, use_errno=True)


def failure(number: int) -> OSError:
    return OSError(number, os.strerror(number))


def call(function: str, *arguments: object) -> int:
    """Calls the C library, with each number as a long. Raises OSError."""
    wide = [ctypes.c_long(it) if isinstance(it, int) else it for it in arguments]
    if (result := int(getattr(libc, function)(*wide))) == -1:
        raise failure(ctypes.get_errno())
    return result


def prctl(option: int, value: int) -> None:
    call("prctl", option, value, 0, 0, 0)


def path_of(descriptor: int) -> str:
    """Returns a path that leads to just this file, whatever has become of its name."""
    return f"/proc/self/fd/{descriptor}"


class Held:
    """A descriptor for a `with` block."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def __enter__(self) -> int:
        return self._descriptor

    def __exit__(self, *error: object) -> None:
        os.close(self._descriptor)

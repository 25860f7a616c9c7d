"""A child's stdin and stdout, with waits that another thread can break off."""

import os
import sys
from contextlib import suppress

_CHUNK = 65536
_LOOK_MS = 50


class Pipes:
    """Its reads and writes raise EOFError once the child is gone, or after `interrupt`."""

    def __init__(self) -> None:
        self.child_stdin, self._writing = os.pipe()
        self._reading, self.child_stdout = os.pipe()
        self._open = {self.child_stdin, self._writing, self._reading, self.child_stdout}
        self._is_interrupted = False
        if sys.platform != "win32":
            import select

            os.set_blocking(self._writing, False)
            self._output, self._unread, self._room = (select.poll() for _ in range(3))
            self._output.register(self._reading, select.POLLIN)
            self._unread.register(self.child_stdin, select.POLLIN)
            self._room.register(self._writing, select.POLLOUT)
            self._room.register(self._reading, select.POLLIN)

    def hand_over(self) -> None:
        """Call it once the child has its ends. Ours of its stdin tells what it has not read."""
        self._close(self.child_stdout)
        if sys.platform == "win32":  # There a write ends only when no reader is left.
            self._close(self.child_stdin)

    def write(self, data: bytes) -> bytes:
        """Returns what is left to write if the child's pipe is full and it has printed."""
        while data:
            try:
                data = data[os.write(self._writing, data) :]
            except BlockingIOError:
                if self._wait_for_room():
                    break
            except OSError:
                raise EOFError from None
        return data

    def read(self) -> bytes:
        while not self.has_output(_LOOK_MS):
            pass
        if chunk := os.read(self._reading, _CHUNK):
            return chunk
        raise EOFError

    def wait_until_read(self) -> bool:
        """Returns False, and at once, if the child prints before it has read all its input."""
        if sys.platform == "win32":
            with suppress(OSError):
                os.fsync(self._writing)  # On a pipe, this waits for the reader.
        else:
            os.sched_yield()  # The child has our core, and most often needs only a moment.
            while self.has_unread_input():
                if self.has_output(1):
                    return False
        return not self.has_output(0)

    if sys.platform == "win32":

        def has_output(self, wait_ms: int) -> bool:
            import _winapi
            import msvcrt

            if self._is_interrupted:
                raise EOFError
            try:  # It cannot wait for a pipe without reading it, so the read does the waiting.
                handle = msvcrt.get_osfhandle(self._reading)
                return bool(wait_ms or _winapi.PeekNamedPipe(handle)[0])
            except OSError:
                raise EOFError from None

        def has_unread_input(self) -> bool:
            return False

        def _wait_for_room(self) -> bool:
            return False

    else:

        def has_output(self, wait_ms: int) -> bool:
            if self._is_interrupted:
                raise EOFError
            return bool(self._output.poll(wait_ms))

        def has_unread_input(self) -> bool:
            return bool(self._unread.poll(0))

        def _wait_for_room(self) -> bool:
            self._room.poll(_LOOK_MS)
            return self.has_output(0)

    def interrupt(self) -> None:
        self._is_interrupted = True

    def close(self) -> None:
        for descriptor in list(self._open):
            self._close(descriptor)

    def _close(self, descriptor: int) -> None:
        self._open.remove(descriptor)
        os.close(descriptor)

"""Draining a child's pipes, so that it never blocks on them, and keeping a bounded part."""

import os
from threading import Lock, Thread
from typing import IO

from arena.model.text import printable

TAIL_BYTES = 4096


class Output:
    def __init__(self, keep: int) -> None:
        self._room = keep
        self._kept = bytearray()
        self._tail = b""
        self._lock = Lock()
        self._readers: list[Thread] = []
        self.dropped = False

    def follow(self, pipe: IO[bytes], *, tail: bool) -> None:
        self._readers.append(Thread(target=self._drain, args=(pipe, tail), daemon=True))
        self._readers[-1].start()

    def _drain(self, pipe: IO[bytes], tail: bool) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), 65536):
                with self._lock:
                    self._kept += chunk[: self._room]
                    self.dropped |= len(chunk) > self._room
                    self._room = max(0, self._room - len(chunk))
                    if tail:
                        self._tail = (self._tail + chunk)[-TAIL_BYTES:]

    def wait_until_closed(self, seconds: float) -> None:
        """Waits until the pipes are closed and empty, but no longer than this for each."""
        for reader in self._readers:
            reader.join(seconds)

    def tail(self) -> str:
        return printable(self._tail.decode(errors="replace")).rstrip()

    def take(self) -> bytes:
        """Returns the output that was kept since the last call."""
        with self._lock:
            kept, self._kept = self._kept, bytearray()
        return bytes(kept)

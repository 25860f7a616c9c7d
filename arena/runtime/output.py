"""Draining a child's pipes, so that it never blocks on them, and keeping a bounded part."""

import os
import select
import sys
from contextlib import suppress
from threading import Lock, Thread
from typing import IO, Literal

from arena.model.masking import Mask
from arena.model.results import Printed
from arena.model.text import printable

TAIL_BYTES = 4096
_CHUNK = 65536

StreamName = Literal["stdout", "stderr"]


class Output:
    def __init__(self, keep: int, mask: Mask | None = None) -> None:
        self.mask = Mask({}) if mask is None else mask
        self._room = keep
        self._parts: list[Printed] = []
        self._new = bytearray()
        self._tails = {"stdout": b"", "stderr": b""}
        self._lock = Lock()
        self._readers: list[Thread] = []
        self._open: dict[int, StreamName] = {}
        self.dropped = False
        if sys.platform != "win32":
            self._poll = select.poll()

    def follow(self, pipe: IO[bytes], name: StreamName) -> None:
        self._open[pipe.fileno()] = name
        if sys.platform != "win32":
            os.set_blocking(pipe.fileno(), False)
            self._poll.register(pipe, select.POLLIN)
        self._readers.append(Thread(target=self._drain, args=(pipe,), daemon=True))
        self._readers[-1].start()

    def _drain(self, pipe: IO[bytes]) -> None:
        with pipe:
            descriptor = pipe.fileno()
            if sys.platform == "win32":  # It cannot wait for a pipe without reading it.
                while chunk := os.read(descriptor, _CHUNK):
                    with self._lock:
                        self._keep(descriptor, chunk)
            else:
                readable = select.poll()
                readable.register(descriptor, select.POLLIN)
                while readable.poll() and self._read(descriptor):
                    pass
                with self._lock:
                    self._poll.unregister(descriptor)
                    del self._open[descriptor]

    def _read(self, descriptor: int) -> bool:
        """Returns whether the pipe is still open."""
        with self._lock, suppress(BlockingIOError):
            if not (chunk := descriptor in self._open and os.read(descriptor, _CHUNK)):
                return False
            self._keep(descriptor, chunk)
        return True

    def _keep(self, descriptor: int, chunk: bytes) -> None:
        chunk = self.mask.output(chunk)  # A cut could leave a part of a secret.
        self._new += chunk[: self._room]
        self.dropped |= len(chunk) > self._room
        self._room = max(0, self._room - len(chunk))
        name = self._open[descriptor]
        self._tails[name] = (self._tails[name] + chunk)[-TAIL_BYTES:]

    def has_new(self) -> bool:
        """Whether anything was kept since the last label. It first reads what the pipes hold."""
        if sys.platform != "win32" and self._room:
            with self._lock:
                readable = self._poll.poll(0)
            for descriptor, _ in readable:
                self._read(descriptor)
        return bool(self._new)

    def label(self, moments: str) -> None:
        with self._lock:
            if self._new:
                self._parts.append(Printed(moments, self.mask.output(bytes(self._new))))
                self._new.clear()

    def wait_until_closed(self, seconds: float) -> None:
        """Waits until the pipes are closed and empty, but no longer than this for each."""
        for reader in self._readers:
            reader.join(seconds)

    def tail(self, name: StreamName) -> str:
        return printable(self.mask.output(self._tails[name]).decode(errors="replace")).rstrip()

    def take(self) -> list[Printed]:
        """Returns the output that was kept since the last call."""
        self.label("")
        parts, self._parts = self._parts, []
        return parts

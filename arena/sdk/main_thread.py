"""Running a bot's code on the main thread, where a script's files, signals and pools work."""

import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Lock, Thread, current_thread, main_thread
from typing import Any, TypeVar

R = TypeVar("R")

_LOOK_SECONDS = 0.05
"""Another thread may receive a signal, and that does not wake this one."""


class MainThread(ThreadPoolExecutor):
    """A pool whose first thread is the main one, so that no turn must be handed over to it."""

    def __init__(self, threads: int) -> None:
        super().__init__(threads)
        self._taken = Lock()
        self._calls: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()

    def submit(self, function: Callable[..., R], /, *arguments: Any, **named: Any) -> Future[R]:
        if not self._taken.acquire(blocking=False):
            return super().submit(function, *arguments, **named)
        future: Future[R] = Future()
        self._calls.put((partial(function, *arguments, **named), future))
        return future

    def run_until_stopped(self, end_streams: Callable[[], object]) -> None:
        """SIGTERM raises nothing here, as an exception in the midst of gRPC's code can hang it."""

        def stop() -> None:
            end_streams()
            self._calls.put(None)

        def on_sigterm(*_: object) -> None:
            _die_on_sigterm()  # A second signal ends a bot that is stuck in a move.
            Thread(target=stop).start()  # This thread may hold a lock that the server needs.

        if current_thread() is main_thread():
            signal.signal(signal.SIGTERM, on_sigterm)
            if sys.platform != "win32":  # A pool ends its processes with this signal.
                os.register_at_fork(after_in_child=_die_on_sigterm)
        with suppress(KeyboardInterrupt):
            while self._run_next():
                pass

    def _run_next(self) -> bool:
        """Returns whether more calls may come."""
        try:
            task = self._calls.get(timeout=_LOOK_SECONDS)
        except Empty:
            return True
        if task is None:
            return False
        call, future = task
        try:
            future.set_result(call())
        except Exception as error:
            future.set_exception(error)
        self._taken.release()
        return True


def _die_on_sigterm() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

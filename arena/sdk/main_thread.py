"""Running a bot's code on the main thread, where a script's files, signals and pools work."""

import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Lock, current_thread, main_thread
from typing import Any, TypeVar

R = TypeVar("R")

_LOOK_SECONDS = 0.05
"""Another thread may receive a signal, and that does not wake this one."""


class MainThread(ThreadPoolExecutor):
    """A pool whose first thread is the main one, so that no turn must be handed over to it."""

    def __init__(self, threads: int) -> None:
        super().__init__(threads)
        self._taken = Lock()
        self._calls: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()

    def submit(self, function: Callable[..., R], /, *arguments: Any, **named: Any) -> Future[R]:
        if not self._taken.acquire(blocking=False):
            return super().submit(function, *arguments, **named)
        future: Future[R] = Future()
        self._calls.put((partial(function, *arguments, **named), future))
        return future

    def run_until_stopped(self) -> None:
        if current_thread() is main_thread():
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            if sys.platform != "win32":  # A pool ends its processes with this signal.
                os.register_at_fork(after_in_child=_die_on_sigterm)
        with suppress(KeyboardInterrupt):
            while True:
                self._run_next()

    def _run_next(self) -> None:
        try:
            call, future = self._calls.get(timeout=_LOOK_SECONDS)
        except Empty:
            return
        try:
            future.set_result(call())
        except Exception as error:
            future.set_exception(error)
        self._taken.release()


def _die_on_sigterm() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

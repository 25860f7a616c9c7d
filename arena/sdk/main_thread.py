"""Running a bot's code on the main thread, where a script's files, signals and pools work."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from threading import Lock, current_thread, main_thread
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_LOOK_SECONDS = 0.05
"""Another thread may receive a signal, and that does not wake this one."""


class MainThread:
    """It serves one stream at a time, so that a further stream need not wait for its moves."""

    def __init__(self) -> None:
        self._taken = Lock()
        self._calls: SimpleQueue[tuple[Callable[[Any], Any], Any]] = SimpleQueue()
        self._results: SimpleQueue[Any] = SimpleQueue()

    @contextmanager
    def running(self, function: Callable[[T], R]) -> Iterator[Callable[[T], R]]:
        """Gives a function that runs this one on the main thread if that is free, and else here."""

        def call(argument: T) -> R:
            self._calls.put((function, argument))
            result: R = self._results.get()
            if isinstance(result, BaseException):
                raise result
            return result

        if self._taken.acquire(blocking=False):
            try:
                yield call
            finally:
                self._taken.release()
        else:
            yield function

    def run_until_stopped(self) -> None:
        if current_thread() is main_thread():
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            if sys.platform != "win32":  # A pool ends its processes with this signal.
                os.register_at_fork(after_in_child=_die_on_sigterm)
        try:
            with suppress(KeyboardInterrupt):
                while True:
                    self._run_next()
        finally:
            self._results.put(SystemExit("the bot was told to stop"))

    def _run_next(self) -> None:
        try:
            function, argument = self._calls.get(timeout=_LOOK_SECONDS)
        except Empty:
            return
        try:
            self._results.put(function(argument))
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # Even sys.exit() is reported as this move's failure.
            self._results.put(error)


def _die_on_sigterm() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

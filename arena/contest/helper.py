"""Running a function in a process of its own, so that the web server outlives its failures."""

import signal
import time
from collections.abc import Callable, Iterator, Mapping
from threading import Lock

from arena.model.errors import HarnessError
from arena.system.log import log_to_stderr
from arena.system.python_child import EXIT_SECONDS, Parent, PythonChild, serve_parent

Send = Callable[[object], None]


class Helpers:
    """The helper processes of one server."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self._lock = Lock()
        self._stopped = False
        self._running: set[PythonChild] = set()

    def run(self, work: Callable[..., None], *arguments: object) -> Iterator[object]:
        """Yields what `work(send, *arguments)` sends. Raises ArenaError unless it returns."""
        with self._lock:
            if self._stopped:
                raise HarnessError("the server is stopping")
            self._running.add(child := PythonChild(__name__, self._env))
            child.send((work, arguments))
        try:
            yield from child.messages()
        finally:
            code = child.close()
            with self._lock:
                self._running.discard(child)
        if code:
            raise HarnessError(f"its process ended with code {code}")

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            running = list(self._running)
        for step in (PythonChild.hang_up, PythonChild.close):
            for child in running:
                step(child)


def _main(parent: Parent) -> None:
    def interrupt() -> None:
        signal.raise_signal(signal.SIGINT)
        time.sleep(EXIT_SECONDS)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    log_to_stderr()
    work, arguments = parent.receive()
    parent.listen(on_hang_up=interrupt)
    try:
        work(parent.send, *arguments)
    finally:
        signal.signal(signal.SIGINT, lambda *_: None)


if __name__ == "__main__":
    serve_parent(_main)

"""A function at work in a process of its own, which ends when its parent does.

The web server keeps its interpreter to itself this way, and outlives whatever goes wrong there.
"""

import _thread
import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from threading import Lock, Thread
from typing import NoReturn

import psutil

from arena.model.errors import ArenaError, HarnessError
from arena.model.listener import Listener
from arena.system.processes import detached

_EXIT_SECONDS = 10

Send = Callable[[object], None]


@dataclass(frozen=True)
class _Remark:
    text: str
    is_warning: bool


class Relay(Listener):
    """Inside a helper: speaks to the parent's listener."""

    def __init__(self, send: Send) -> None:
        self._send = send

    def note(self, text: str) -> None:
        self._send(_Remark(text, is_warning=False))

    def warn(self, text: str) -> None:
        self._send(_Remark(text, is_warning=True))


class Helpers:
    """All those of one server."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self._lock = Lock()
        self._stopped = False
        self._running: set[subprocess.Popen[bytes]] = set()

    def run(
        self, listener: Listener, work: Callable[..., None], *arguments: object
    ) -> Iterator[object]:
        """Yields what `work(send, *arguments)` sends. Raises ArenaError unless it returns."""
        with self._lock:
            if self._stopped:
                raise HarnessError("the server is stopping")
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import main; main()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=self._env,
                **detached(),
            )
            self._running.add(process)
            assert process.stdin and process.stdout
            with suppress(OSError):  # its exit code will tell
                pickle.dump((work, arguments), process.stdin)
                process.stdin.flush()
        try:
            with process.stdout as messages, suppress(EOFError, pickle.UnpicklingError):
                while True:
                    match pickle.load(messages):
                        case _Remark(text, is_warning):
                            (listener.warn if is_warning else listener.note)(text)
                        case ArenaError() as error:
                            raise error
                        case message:
                            yield message
        finally:
            code = _wait_for(process)
            with self._lock:
                self._running.discard(process)
        if code:
            raise HarnessError(f"its process ended with code {code}")

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            running = list(self._running)
        for step in (_hang_up, _wait_for):
            for process in running:
                step(process)


def _hang_up(process: "subprocess.Popen[bytes]") -> None:
    assert process.stdin
    with suppress(OSError):
        process.stdin.close()


def _wait_for(process: "subprocess.Popen[bytes]") -> int:
    _hang_up(process)
    with suppress(subprocess.TimeoutExpired):
        return process.wait(_EXIT_SECONDS + 2)
    process.kill()
    return process.wait()


def lower_priority() -> None:
    """Lowers the priority of the calling thread, and of all that it starts."""
    if sys.platform == "linux":
        os.nice(10)


def main() -> NoReturn:
    messages, sending = os.fdopen(os.dup(1), "wb"), Lock()
    os.dup2(2, 1)  # a game that prints must not garble the messages
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def send(message: object) -> None:
        with sending, suppress(BrokenPipeError):
            messages.write(pickle.dumps(message))
            messages.flush()

    def watch_parent() -> None:
        os.read(0, 1)
        _thread.interrupt_main()
        time.sleep(_EXIT_SECONDS)
        _leave(1)

    code = 1
    try:
        work, arguments = pickle.load(sys.stdin.buffer)
        Thread(target=watch_parent, daemon=True).start()
        work(send, *arguments)
        code = 0
    except (ArenaError, OSError) as error:
        send(error if isinstance(error, ArenaError) else HarnessError(str(error)))
    except (KeyboardInterrupt, EOFError):
        pass
    except Exception:
        sys.excepthook(*sys.exc_info())
    finally:
        signal.signal(signal.SIGINT, lambda *_: None)
        _leave(code)


def _leave(code: int) -> NoReturn:
    try:
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
    finally:
        os._exit(code)

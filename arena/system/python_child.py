"""A Python process that exchanges pickles with its parent, and ends when its parent hangs up."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from queue import SimpleQueue
from threading import Lock, Thread
from typing import IO, Any, NoReturn, cast

import psutil

from arena.model.errors import ArenaError, HarnessError, explained
from arena.system.processes import UNREADABLE, detached

EXIT_SECONDS = 10
_HUNG_UP = (EOFError, pickle.UnpicklingError)


class _Pipes:
    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        self._sending = Lock()

    def send(self, message: object) -> None:
        """If the other side is gone, that shows in what is received."""
        packed = pickle.dumps(message)
        with self._sending, suppress(OSError, ValueError):
            self._outgoing.write(packed)
            self._outgoing.flush()

    def receive(self) -> Any:
        return pickle.load(self._incoming)


class PythonChild(_Pipes):
    """The parent's side. `module` is run as a script, and must call `serve_parent`."""

    def __init__(self, module: str, env: Mapping[str, str] | None = None) -> None:
        command, pipe = [sys.executable, "-P", "-m", module], subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=env, **detached())
        super().__init__(cast(IO[bytes], self.process.stdout), cast(IO[bytes], self.process.stdin))

    def messages(self) -> Iterator[Any]:
        """Yields what the child sends until it ends. Raises the ArenaError that ended it."""
        with self._incoming, suppress(*_HUNG_UP):
            while not isinstance(message := self.receive(), ArenaError):
                yield message
            raise message

    def hang_up(self) -> None:
        with suppress(OSError):
            self._outgoing.close()

    def close(self) -> int:
        """Hangs up, kills a child that takes too long to end, and returns its exit code."""
        self.hang_up()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(EXIT_SECONDS + 2)
        self.process.kill()
        return self.process.wait()


class Parent(_Pipes):
    """The child's side."""

    def __init__(self) -> None:
        # A game that prints or reads must not reach the pipes.
        super().__init__(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def listen(self, on_hang_up: Callable[[], None]) -> "SimpleQueue[Any]":
        """Receives all further messages on a thread. After `on_hang_up`, the process exits."""
        inbox: SimpleQueue[Any] = SimpleQueue()

        def receive_all() -> None:
            try:
                with suppress(*_HUNG_UP):
                    while True:
                        inbox.put(self.receive())
                on_hang_up()
            finally:
                _exit(1)

        Thread(target=receive_all, daemon=True).start()
        return inbox


def serve_parent(main: Callable[[Parent], None]) -> NoReturn:
    parent, code = Parent(), 1
    try:
        main(parent)
        code = 0
    except (ArenaError, OSError) as error:
        parent.send(error if isinstance(error, ArenaError) else HarnessError(str(explained(error))))
    except (KeyboardInterrupt, *_HUNG_UP):
        pass
    except Exception:
        sys.excepthook(*sys.exc_info())
    finally:
        _exit(code)


def _exit(code: int) -> NoReturn:
    try:
        for child in psutil.Process().children(recursive=True):
            with suppress(*UNREADABLE):
                child.kill()
    finally:
        os._exit(code)

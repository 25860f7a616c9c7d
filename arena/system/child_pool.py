"""Calling functions in Python processes of their own, to use every core."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any, TypeVar

from arena.model.errors import HarnessError
from arena.system.python_child import Parent, PythonChild, serve_parent

T = TypeVar("T")


class ChildPool:
    """Unlike those of the standard library's pool, its processes end whenever their parent does."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._children = [PythonChild(__name__) for _ in range(size)]
        self._idle: SimpleQueue[tuple[PythonChild, Iterator[Any]]] = SimpleQueue()
        self._threads = ThreadPoolExecutor(size)
        for child in self._children:
            self._idle.put((child, child.messages()))

    def submit(self, function: Callable[..., T], *arguments: object) -> Future[T]:
        return self._threads.submit(self._call, (function, arguments))

    def _call(self, work: object) -> Any:
        child, results = self._idle.get()
        try:
            child.send(work)
            return next(results)
        except StopIteration:
            raise HarnessError("a process that shared the work has died") from None
        finally:
            self._idle.put((child, results))

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for step in (PythonChild.hang_up, PythonChild.close):
            for child in self._children:
                step(child)


def _main(parent: Parent) -> None:
    inbox = parent.listen(on_hang_up=lambda: None)
    while True:
        function, arguments = inbox.get()
        parent.send(function(*arguments))


if __name__ == "__main__":
    serve_parent(_main)

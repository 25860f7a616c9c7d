"""Starting worker processes. It imports little, so that a command can do this first."""

from collections.abc import Iterator
from contextlib import contextmanager

from arena.system.cores import usable_cores
from arena.system.python_child import PythonChild

_MODULE = "arena.workers.worker"
_early: list[PythonChild] = []


def worker_process() -> PythonChild:
    return _early.pop(0) if _early else PythonChild(_MODULE)


@contextmanager
def head_start() -> Iterator[None]:
    """Starts the two workers that even one deal needs, so they load while the command does."""
    try:
        if len(usable_cores()) != 1:
            _early.extend(PythonChild(_MODULE) for _ in range(2))
        yield
    finally:
        while _early:
            with _early.pop().process as unused:
                unused.kill()

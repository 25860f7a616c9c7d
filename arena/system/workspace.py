"""Temporary folders whose name also marks the processes that use them."""

import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.system.folders import remove_folder
from arena.system.platforms import NATIVE
from arena.system.process_tracker import kill_marked

_LONGEST_BASE = 50  # a socket's path holds about 103 bytes


def _base() -> Path:
    base = Path(tempfile.gettempdir())
    return Path("/tmp") if NATIVE and len(bytes(base)) > _LONGEST_BASE else base


def name_workspace(owner: str) -> Path:
    return _base() / f"arena-{owner}-{secrets.token_hex(4)}"


def sweep(workspace: Path) -> None:
    """Removes a workspace, and ends the processes that were started in it."""
    if workspace.exists():
        kill_marked(str(workspace))
        remove_folder(workspace)


def sweep_all(owner: str, sparing: Path) -> None:
    """Clears up after a command that was killed. Only the holder of the run's lock may call it."""
    for workspace in _base().glob(f"arena-{owner}-*"):
        if workspace != sparing:
            sweep(workspace)


@contextmanager
def temporary_workspace(owner: str) -> Iterator[Path]:
    workspace = name_workspace(owner)
    workspace.mkdir(mode=0o700)
    try:
        yield workspace
    finally:
        remove_folder(workspace)

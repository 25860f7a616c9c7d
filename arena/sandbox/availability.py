"""Deciding whether bots run in a sandbox, and in which."""

from collections.abc import Collection

from arena.model.errors import HarnessError
from arena.model.listener import Listener
from arena.model.settings import SandboxMode
from arena.sandbox.bubblewrap.sandbox import Bubblewrap
from arena.sandbox.interface import Obstacle, Sandbox
from arena.sandbox.landlock.sandbox import Landlock
from arena.system.platforms import NATIVE

SANDBOXES = (Bubblewrap(), Landlock())
"""The first that works is used."""

_NOT_LINUX = Obstacle(
    "it needs Linux", "# Use a Linux virtual machine. On Windows, this installs one.\nwsl --install"
)


def find_sandbox() -> Sandbox | Obstacle:
    """If none works, the obstacle has every cause, and the remedy for the first choice."""
    if not NATIVE:
        return _NOT_LINUX
    obstacles = []
    for sandbox in SANDBOXES:
        if (obstacle := sandbox.obstacle()) is None:
            return sandbox
        obstacles.append(obstacle)
    return Obstacle(", and ".join(it.cause for it in obstacles), obstacles[0].remedy)


def use_sandbox(mode: SandboxMode, listener: Listener) -> Sandbox | None:
    if mode == "off":
        return None
    if isinstance(found := find_sandbox(), Sandbox):
        return found
    if mode == "required":
        raise refusal(in_a_line(found))
    listener.warn(f"bots run with all your rights, as there is no sandbox: {in_a_line(found)}")
    return None


def refusal(obstacle: str) -> HarnessError:
    return HarnessError(
        f'there is no sandbox: {obstacle}. Submissions need one, as does sandbox = "required". '
        'To run the bots with all your rights instead, put sandbox = "off" in the tournament file'
    )


def in_a_line(obstacle: Obstacle) -> str:
    """Says why there is no sandbox, and how to get one."""
    is_short = "\n" not in obstacle.remedy
    return f"{obstacle.cause}; {f'run `{obstacle.remedy}`' if is_short else 'see `arena doctor`'}"


def sandbox_to_report(kinds: Collection[str | None]) -> Sandbox:
    """A run that used several kinds is named for the last choice among them.

    One that names none was stored when there was only the first.
    """
    return next((it for it in reversed(SANDBOXES) if it.kind in kinds), SANDBOXES[0])

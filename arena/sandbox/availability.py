"""Deciding whether bots run in the sandbox."""

import errno
import shutil
import subprocess
from pathlib import Path

from arena.model.errors import HarnessError
from arena.model.listener import Listener
from arena.model.settings import SandboxMode
from arena.model.text import last_lines
from arena.sandbox.bubblewrap import Confinement, start_confined
from arena.sandbox.remedies import NOT_LINUX, Obstacle, diagnose, not_installed
from arena.system.platforms import NATIVE


def use_sandbox(mode: SandboxMode, listener: Listener) -> bool:
    if mode == "off":
        return False
    obstacle = sandbox_obstacle()
    if obstacle and mode == "required":
        raise refusal(obstacle)
    if obstacle:
        listener.warn(f"bots run with all your rights, as there is no sandbox: {obstacle}")
    return obstacle is None


def refusal(obstacle: str) -> HarnessError:
    return HarnessError(
        f'there is no sandbox: {obstacle}. Submissions need one, as does sandbox = "required". '
        'To run the bots with all your rights instead, put sandbox = "off" in the tournament file'
    )


def sandbox_obstacle() -> str | None:
    """Says in a line why there is no sandbox, and how to get one."""
    if (obstacle := find_obstacle()) is None:
        return None
    is_short = "\n" not in obstacle.remedy
    return f"{obstacle.cause}; {f'run `{obstacle.remedy}`' if is_short else 'see `arena doctor`'}"


def find_obstacle() -> Obstacle | None:
    """Runs a command in the sandbox, and if that fails, finds out why."""
    if not NATIVE:
        return NOT_LINUX
    if not (bwrap := shutil.which("bwrap")):
        return not_installed()
    try:
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        command = ["/bin/sh", "-c", ":"]
        process, _ = start_confined(command, Path("/"), {}, Confinement(), 64, **pipes)
        complaint = last_lines(process.communicate()[0].decode(errors="replace"), 1)
        if process.returncode == 0:
            return None
    except HarnessError as error:
        complaint = str(error)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EAGAIN):
            raise  # The machine is short of something, which is no reason to drop the sandbox.
        complaint = str(error)
    return diagnose(complaint, Path(bwrap).resolve())

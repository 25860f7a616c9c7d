"""Deciding whether bots run in the sandbox."""

import shutil
import subprocess
from pathlib import Path

from arena.model.errors import HarnessError
from arena.model.listener import Listener
from arena.model.settings import SandboxMode
from arena.model.text import last_lines
from arena.sandbox.bubblewrap import Confinement, start_confined
from arena.system.platforms import NATIVE

_INSTALL = "install bubblewrap 0.8 or later, for example with `sudo apt install bubblewrap`"


def use_sandbox(mode: SandboxMode, listener: Listener) -> bool:
    if mode == "off":
        return False
    obstacle = sandbox_obstacle()
    if obstacle and mode == "required":
        raise HarnessError(f'sandbox = "required", but there is no sandbox: {obstacle}')
    if obstacle:
        listener.warn(f"bots run with all your rights, as there is no sandbox: {obstacle}")
    return obstacle is None


def sandbox_obstacle() -> str | None:
    """Runs a command in the sandbox. If that fails, it returns the cause and the remedy."""
    if not NATIVE:
        return "it needs Linux; elsewhere, run arena in a Linux virtual machine or in WSL 2"
    if not shutil.which("bwrap"):
        return f"bwrap is not on PATH; {_INSTALL}"
    try:
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        process, _ = start_confined(["/bin/sh", "-c", ":"], Path("/"), {}, Confinement(), **pipes)
        complaint = last_lines(process.communicate()[0].decode(errors="replace"), 1)
        if process.returncode == 0:
            return None
    except (HarnessError, OSError) as error:
        complaint = str(error)
    if "Unknown option" in complaint:
        return f"this bubblewrap is too old; {_INSTALL}"
    return (
        f"bubblewrap cannot run here ({complaint}); allow it user namespaces, which Docker's "
        "defaults and Ubuntu 24.04's AppArmor rules deny"
    )

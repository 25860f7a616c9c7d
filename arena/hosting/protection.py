"""Deciding whether bots run in the sandbox."""

from arena.hosting.sandbox import sandbox_obstacle
from arena.model.errors import HarnessError
from arena.model.listener import Listener
from arena.model.settings import SandboxMode


def use_sandbox(mode: SandboxMode, listener: Listener) -> bool:
    if mode == "off":
        return False
    obstacle = sandbox_obstacle()
    if obstacle and mode == "required":
        raise HarnessError(f'sandbox = "required", but there is no sandbox: {obstacle}')
    if obstacle:
        listener.warn(f"bots run with all your rights, as there is no sandbox: {obstacle}")
    return obstacle is None

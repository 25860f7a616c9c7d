"""The machines on which a sandbox must hold, each made from this one by its environment."""

import os
from functools import cache
from pathlib import Path

import pytest

from arena.sandbox.availability import SANDBOXES

STARTUP = str(Path(__file__).with_name("startup"))
NO_SANDBOX = {"PATH": "/nowhere", "PYTHONPATH": STARTUP, "TEST_LANDLOCK_ABI": "2"}
MACHINES = {
    "bubblewrap": {},
    "landlock": {},
    "abi 3": {"PYTHONPATH": STARTUP, "TEST_LANDLOCK_ABI": "3"},
    "abi 4": {"PYTHONPATH": STARTUP, "TEST_LANDLOCK_ABI": "4"},
    "container": {"PYTHONPATH": STARTUP, "TEST_CONTAINER": "1"},
}


@cache
def _works(kind):
    found = next(it for it in SANDBOXES if it.kind == kind)
    return bool(os.environ.get("ARENA_TEST_SANDBOX")) or found.obstacle() is None


def become(desk, machine):
    """Returns the kind of sandbox that arena should then choose."""
    kind = "bubblewrap" if machine == "bubblewrap" else "landlock"
    if not _works(kind):
        pytest.skip(f"{kind} does not work here")
    desk.env |= MACHINES[machine]
    if machine not in ("bubblewrap", "container"):  # A container's filter stops the real one.
        denied = "#!/bin/sh\necho 'bwrap: No permissions' >&2\nexit 1\n"
        desk.write("bin/bwrap", denied).chmod(0o755)
        desk.env["PATH"] = f"{desk.path}/bin{os.pathsep}{desk.env['PATH']}"
    return kind

"""Reaching into a running sandbox, which only Linux has."""

import os
import sys
from contextlib import suppress
from pathlib import Path


def set_backstops(pid: int, tasks: int) -> None:
    """Sets kernel limits on a sandbox's first process, against what outruns the watchdog."""
    if sys.platform == "linux":
        import resource

        with suppress(OSError, ValueError):
            resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))
            # Older kernels count the user's tasks outside the sandbox as well.
            if tuple(map(int, os.uname().release.split(".")[:2])) >= (5, 14):
                resource.prlimit(pid, resource.RLIMIT_NPROC, (tasks, tasks))
        with suppress(OSError):
            Path(f"/proc/{pid}/oom_score_adj").write_text("1000")


def hold_inside(pid: int, path: str) -> int:
    """Opens `path` as process `pid` sees it. A link is opened itself, not followed."""
    if sys.platform == "linux":
        return os.open(f"/proc/{pid}/root{path}", os.O_PATH | os.O_NOFOLLOW)
    raise OSError("only Linux has the sandbox")


def bytes_used(mount: int) -> int:
    """Measures the file system of a descriptor. An empty file counts 1 KB, as in the kernel."""
    if sys.platform == "linux":
        usage = os.fstatvfs(mount)
        files = usage.f_files - usage.f_ffree
        return (usage.f_blocks - usage.f_bfree) * usage.f_frsize + files * 1024
    raise OSError("only Linux has the sandbox")

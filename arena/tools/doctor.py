"""What works on this machine."""

import os
import platform
import shutil
from collections.abc import Iterator
from importlib.metadata import version

from arena.model.text import counted
from arena.model.verdict import Verdict
from arena.runtime.toolchains import TOOLCHAINS
from arena.sandbox.availability import sandbox_obstacle
from arena.sandbox.seccomp import seccomp_filter
from arena.system.cache import cache_root
from arena.system.cores import default_concurrency
from arena.system.platforms import NATIVE, is_root


def examine_machine() -> Iterator[Verdict]:
    versions = f"arena {version('arena-harness')}, grpcio {version('grpcio')}"
    yield Verdict("python", "ok", f"{platform.python_version()} on {platform.system()}; {versions}")
    workers = counted(default_concurrency(), "worker")
    if NATIVE:
        yield Verdict("cores", "ok", f"{workers} by default, each pinned to its own")
        yield Verdict("clock", "ok", "rivals are suspended, and waiting for a core is not charged")
    else:
        yield Verdict("cores", "warning", f"{workers} by default, not pinned; bots listen on TCP")
        yield Verdict("clock", "warning", "a rival that works out of turn cannot be suspended")
    if obstacle := sandbox_obstacle():
        yield Verdict("sandbox", "warning", f"none: {obstacle}")
    else:
        yield Verdict("sandbox", "ok", "bubblewrap ran a command")
        if seccomp_filter() is None:
            yield Verdict("system calls", "warning", f"not filtered on {platform.machine()}")
    if is_root():
        yield Verdict("user", "warning", "root; run strangers' code as an ordinary user")
    cache = cache_root()
    nearest = next(folder for folder in (cache, *cache.parents) if folder.exists())
    if os.access(nearest, os.W_OK):
        yield Verdict(
            "cache", "ok", f"{cache}, {shutil.disk_usage(nearest).free / 2**30:.1f} GB free"
        )
    else:
        yield Verdict("cache", "warning", f"{cache} cannot be written; set ARENA_CACHE")
    for toolchain in TOOLCHAINS:
        step = f"{toolchain.kit} kit"
        if missing := [program for program in toolchain.programs if not shutil.which(program)]:
            yield Verdict(step, "warning", f"no {', '.join(missing)}; {toolchain.how_to_get}")
        else:
            yield Verdict(step, "ok", f"{', '.join(toolchain.programs)} on PATH")

"""What works on this machine."""

import os
import platform
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.metadata import version

from arena.builds.step import BuildError, BuildSite
from arena.model.settings import Build
from arena.model.text import counted, last_lines
from arena.model.verdict import Verdict
from arena.runtime.toolchains import TOOLCHAINS, Toolchain
from arena.sandbox.interface import Obstacle, Sandbox
from arena.system.cache import cache_root
from arena.system.cores import default_concurrency
from arena.system.platforms import NATIVE, is_root
from arena.system.tasks import tightest_task_limit
from arena.system.workspace import temporary_workspace

_FEW_TASKS = 1000
_TRIAL_ARGUMENTS: dict[str, list[str]] = {"go": ["version"], "grpc_cpp_plugin": []}


def examine_machine(found: Sandbox | Obstacle) -> Iterator[Verdict]:
    versions = f"arena {version('arena-harness')}, grpcio {version('grpcio')}"
    yield Verdict("python", "ok", f"{platform.python_version()} on {platform.system()}; {versions}")
    workers = counted(default_concurrency(), "worker")
    if NATIVE:
        yield Verdict("cores", "ok", f"{workers} by default, each pinned to its own")
        yield Verdict("clock", "ok", "rivals are suspended, and waiting for a core is not charged")
    else:
        yield Verdict("cores", "warning", f"{workers} by default, not pinned; bots listen on TCP")
        yield Verdict("clock", "warning", "a rival that works out of turn cannot be suspended")
    if isinstance(found, Obstacle):
        yield Verdict("sandbox", "warning", f"none: {found.cause}")
    else:
        yield Verdict("sandbox", "ok", f"{found.kind} ran a command")
        yield from (Verdict("sandbox", "warning", it) for it in found.shortcomings())
    if (limit := tightest_task_limit()) and limit.free < _FEW_TASKS * default_concurrency():
        yield Verdict("tasks", "warning", f"the {limit.name} leaves only {limit.free:,} threads")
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
    sandbox = found if isinstance(found, Sandbox) else None
    with ThreadPoolExecutor() as threads:
        yield from threads.map(partial(_try_toolchain, sandbox=sandbox), TOOLCHAINS)


def _try_toolchain(toolchain: Toolchain, *, sandbox: Sandbox | None) -> Verdict:
    """Runs its programs as a build would, since one that is on PATH may still fail there."""
    step, place = f"{toolchain.kit} kit", "in the sandbox" if sandbox else "here"
    if missing := [program for program in toolchain.programs if not shutil.which(program)]:
        return Verdict(step, "warning", f"no {', '.join(missing)}; {toolchain.how_to_get}")
    with temporary_workspace("doctor") as scratch:
        (folder := scratch / "build").mkdir()
        site = BuildSite(folder, Build(seconds=60), sandbox, network=False, hidden=())
        for program in toolchain.programs:
            try:
                site.run([program, *_TRIAL_ARGUMENTS.get(program, ["--version"])])
            except BuildError as error:
                summary = f"{program} is on PATH, but fails {place}: {error.reason}"
                return Verdict(step, "warning", summary, last_lines(error.output, 5))
    return Verdict(step, "ok", f"{', '.join(toolchain.programs)} ran {place}")

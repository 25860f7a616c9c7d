"""The environment variables that a stranger's code gets: only those listed here."""

import os
import re
import site
from collections.abc import Mapping
from pathlib import Path

from arena.model.errors import InputError
from arena.model.settings import Access
from arena.runtime.spec import Hosting
from arena.runtime.toolchains import folders_behind_shims, toolchain_variables
from arena.sandbox.interface import Enclosure
from arena.system.cores import default_concurrency, usable_cores

_KEPT = {"LANG", "LC_ALL", "LC_CTYPE", "TZ", "LD_LIBRARY_PATH", "HOME", "USER"}
_KEPT |= {"SYSTEMROOT", "SYSTEMDRIVE", "COMSPEC", "PATHEXT", "WINDIR", "PROGRAMFILES"}
_KEPT |= {"USERPROFILE", "APPDATA", "LOCALAPPDATA", "ALLUSERSPROFILE", "PROGRAMDATA"}
_KEPT |= {"PROGRAMFILES(X86)", "PROGRAMW6432", "COMMONPROGRAMFILES", "COMMONPROGRAMFILES(X86)"}
_KEPT |= {"COMMONPROGRAMW6432", "OS", "PROCESSOR_ARCHITECTURE", "NUMBER_OF_PROCESSORS"}
# A developer prompt of Visual Studio sets these for its compiler.
_KEPT |= {"INCLUDE", "LIB", "LIBPATH", "VCINSTALLDIR", "VSINSTALLDIR", "VSCMD_ARG_TGT_ARCH"}

_THREAD_POOLS = ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA", "RAYON", "ORT_INTRA_OP")


def base_environment(python: Path, program: str, enclosure: Enclosure) -> dict[str, str]:
    env = inherited(_KEPT) | toolchain_variables() | enclosure.variables
    env["PATH"] = os.pathsep.join(
        [str(python.parent), *folders_behind_shims(program), os.environ.get("PATH", os.defpath)]
    )
    env |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), enclosure.temp)
    # A fixed hash seed keeps a bot reproducible that loops over a set.
    env |= {"PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1", "PYTHONHASHSEED": "0"}
    env["GRPC_ENABLE_FORK_SUPPORT"] = "0"  # A bot may load gRPC before the SDK can set this.
    if enclosure.is_confined:
        env |= {"HOME": enclosure.home, "USER": "bot"}
        if site.ENABLE_USER_SITE:
            env["PYTHONUSERBASE"] = site.getuserbase()
    return env


def limit_variables(hosting: Hosting) -> dict[str, str]:
    """Tells a bot its limits. Numeric libraries would otherwise size themselves by the machine."""
    cores = len(usable_cores()) or max(1, default_concurrency() // hosting.workers)
    values = {
        "ARENA_CORES": cores,
        "ARENA_MEMORY_MB": hosting.limits.memory_mb,
        "ARENA_PROCESSES": hosting.limits.processes,
        "ARENA_THREADS": hosting.threads,
        "ARENA_SCRATCH_MB": hosting.limits.scratch_mb,
        "VECLIB_MAXIMUM_THREADS": cores,
    } | {f"{pool}_NUM_THREADS": cores for pool in _THREAD_POOLS}
    return {name: str(value) for name, value in values.items()}


def with_limits(word: str, limits: Mapping[str, str]) -> str:
    """Fills in ${ARENA_MEMORY_MB} and its like, since a command has no shell to do that."""
    return re.sub(r"\$\{(ARENA_\w+)\}", lambda found: limits.get(found[1], found[0]), word)


def read_secrets(access: Access) -> dict[str, str]:
    """Raises InputError for one that this process lacks."""
    found = {name: os.environ.get(name, "").strip() for name in access.secrets}
    for at, name in enumerate(found, 1):
        if not found[name]:  # A name in mixed case may be a key, given by mistake.
            shown = name if name.isupper() and len(name) < 40 else f"number {at}"
            raise InputError(f"the secret {shown} is not set in arena's environment; export it")
    return found


def inherited(names: set[str]) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.upper() in names}

"""Starting a command inside bubblewrap."""

import errno
import json
import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from arena.model.errors import HarnessError
from arena.model.text import last_lines
from arena.sandbox.bubblewrap.inside import set_backstops
from arena.sandbox.bubblewrap.mounts import mount_arguments
from arena.sandbox.bubblewrap.seccomp import seccomp_filter
from arena.sandbox.interface import PRIVATE_FOLDERS, Confinement
from arena.sandbox.system_files import system_paths

SCRATCH = "/tmp"
BUILD_HOME = "/arena-home"
TOO_OLD = "this bubblewrap is too old"

_ISOLATION = [
    *("--unshare-all", "--unshare-user", "--die-with-parent", "--new-session"),
    *("--cap-drop", "ALL", "--uid", "1000", "--gid", "1000", "--hostname", "localhost"),
    *("--proc", "/proc", "--dev", "/dev"),
]
_MAX_ARGUMENTS = 8990  # bubblewrap takes 9,000


def start_confined(
    command: Sequence[str],
    folder: Path,
    env: Mapping[str, str],
    confinement: Confinement,
    tasks: int,
    **popen: Any,
) -> tuple["subprocess.Popen[bytes]", int]:
    """Returns bubblewrap's process, and the id of the first process inside."""
    with ExitStack() as stack:
        passed: list[int] = []

        def passing(descriptor: int) -> str:
            stack.callback(os.close, descriptor)
            passed.append(descriptor)
            return str(descriptor)

        def passing_bytes(content: bytes) -> str:
            with TemporaryFile() as file:
                file.write(content)
                file.seek(0)
                return passing(os.dup(file.fileno()))

        bwrap = shutil.which("bwrap") or "bwrap"
        known = _options_of(bwrap)
        info_read, info_write = os.pipe()
        info = stack.enter_context(os.fdopen(info_read))
        go_read, go_write = os.pipe()
        go = stack.enter_context(os.fdopen(go_write, "wb", buffering=0))
        options = [*_ISOLATION, "--info-fd", str(info_write), "--block-fd", passing(go_read)]
        if "--disable-userns" in known:
            options.append("--disable-userns")
        program = seccomp_filter(
            limits=not confinement.is_build, namespaces="--disable-userns" not in known
        )
        if program:
            options += ["--seccomp", passing_bytes(program)]
        elif "--disable-userns" not in known:
            raise HarnessError(TOO_OLD)
        for path, text in _own_files(env.get("HOME", SCRATCH), confinement.network).items():
            options += ["--file", passing_bytes(text.encode()), path]
        options += [
            *_view(confinement, can_size="--size" in known),
            "--dir",
            str(folder),
            "--chdir",
            str(folder),
        ]
        options += ["--remount-ro", "/dev", "--remount-ro", "/"]
        if len(options) + len(command) > _MAX_ARGUMENTS:
            raise OSError(errno.E2BIG, "its command is too long, or it has too many files to hide")
        # Through a file, as the bot can read the command line of the first process.
        packed = passing_bytes(b"".join(os.fsencode(it) + b"\0" for it in options))
        try:
            process = subprocess.Popen(
                [bwrap, "--args", packed, "--", *command],
                env=env,
                pass_fds=[*passed, info_write],
                **popen,
            )
        finally:
            os.close(info_write)
        try:
            first = int(json.load(info)["child-pid"])
        except ValueError:
            complaint = b"".join(filter(None, process.communicate())).decode(errors="replace")
            raise HarnessError(f"the sandbox failed: {last_lines(complaint, 1)}") from None
        set_backstops(first, tasks)
        go.write(b"go")
        return process, first


@cache
def _options_of(bwrap: str) -> list[str]:
    """Before version 0.8, as in Ubuntu 22.04, bubblewrap lacks two options that we use."""
    usage = subprocess.run([bwrap, "--help"], stdin=subprocess.DEVNULL, capture_output=True)
    return usage.stdout.decode(errors="replace").split()


def _own_files(home: str, network: bool) -> dict[str, str]:
    files = {"/etc/passwd": f"bot:x:1000:1000::{home}:/bin/sh\n", "/etc/group": "bot:x:1000:\n"}
    return files if network else {**files, "/etc/hosts": "127.0.0.1 localhost\n"}


def _view(confinement: Confinement, *, can_size: bool) -> list[str]:
    options = ["--share-net"] if confinement.network else []
    # A little above the limit, so that passing the limit can be told from reaching it.
    size = ["--size", str((confinement.scratch_mb + 1) * 2**20)] if can_size else []
    options += [word for mount in PRIVATE_FOLDERS for word in (*size, "--tmpfs", mount)]
    if confinement.is_build:
        options += ["--bind", str(confinement.scratch), SCRATCH]
    if confinement.home:
        options += ["--bind", str(confinement.home), BUILD_HOME]
    visible = [*system_paths(confinement.network), *confinement.visible]
    return options + mount_arguments(visible, confinement.writable, confinement.hidden)

"""Running a command with no sandbox, through the same interface."""

import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from arena.sandbox.interface import Confinement, Enclosure, Sandbox


def enclose(sandbox: Sandbox | None, confinement: Confinement) -> Enclosure:
    return sandbox.enclose(confinement) if sandbox else _Unconfined(confinement)


class _Unconfined(Enclosure):
    is_confined = False

    def __init__(self, confinement: Confinement) -> None:
        confinement.scratch.mkdir(mode=0o700)
        super().__init__(confinement, str(confinement.scratch))

    def start(
        self, command: Sequence[str], folder: Path, env: Mapping[str, str], tasks: int, **popen: Any
    ) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(command, cwd=folder, env=env, **popen)

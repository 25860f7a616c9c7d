"""Bubblewrap behind the interface of a sandbox."""

import os
import platform
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.sandbox import relay
from arena.sandbox.bubblewrap.inside import bytes_used, hold_inside
from arena.sandbox.bubblewrap.launch import BUILD_HOME, SCRATCH, start_confined
from arena.sandbox.bubblewrap.remedies import diagnose, not_installed
from arena.sandbox.bubblewrap.seccomp import seccomp_filter
from arena.sandbox.held_socket import HeldSocket
from arena.sandbox.interface import PRIVATE_FOLDERS, Confinement, Enclosure, Obstacle, Sandbox
from arena.sandbox.trial import complaint_of
from arena.system.process_tracker import ProcessTree


class Bubblewrap(Sandbox):
    kind = "bubblewrap"
    has_scratch_on_disk = False

    def obstacle(self) -> Obstacle | None:
        if not (bwrap := shutil.which("bwrap")):
            return not_installed()
        complaint = complaint_of(self, ":")
        return None if complaint is None else diagnose(complaint, Path(bwrap).resolve())

    def enclose(self, confinement: Confinement) -> Enclosure:
        return _Namespaces(confinement)

    def shortcomings(self) -> list[str]:
        return [] if seccomp_filter() else [f"no filter of system calls on {platform.machine()}"]


class _Namespaces(Enclosure):
    def __init__(self, confinement: Confinement) -> None:
        super().__init__(confinement, SCRATCH)
        if confinement.is_build:
            confinement.scratch.mkdir(mode=0o700)
        if confinement.home:
            self.home = self.fixed_home = BUILD_HOME
        self._has_relay = confinement.tcp and not confinement.network
        if self._has_relay:
            self.address, self.helpers = f"127.0.0.1:{relay.PORT}", 1
        self._first = 0
        """The id of the first process inside."""
        self._socket = HeldSocket()
        self._mounts: dict[str, int] = {}
        self._is_closed = False

    def start(
        self, command: Sequence[str], folder: Path, env: Mapping[str, str], tasks: int, **popen: Any
    ) -> "subprocess.Popen[bytes]":
        if self._has_relay:
            command = relay.with_relay(list(command), self.socket_path)
        process, self._first = start_confined(
            command, folder, env, self.confinement, tasks, **popen
        )
        self.keepers = {process.pid, self._first}
        return process

    def dialled_address(self) -> str | None:
        if self.confinement.tcp and not self._has_relay:
            return self.address
        # The socket stays in the sandbox's own memory, so a bot can write to no host folder.
        return self._socket.address(f"/proc/{self._first}/root{self.socket_path}")

    def excess(self, tree: ProcessTree) -> str | None:
        # The sandbox's own folders are in place once it has started the bot.
        for mount in PRIVATE_FOLDERS if tree.births > 2 and not self._is_closed else ():
            if mount not in self._mounts:
                with suppress(OSError):
                    self._mounts[mount] = hold_inside(self._first, mount)
        limit_mb = self.confinement.scratch_mb
        if sum(map(bytes_used, self._mounts.values())) > limit_mb * 2**20:
            return f"filled its scratch folder past the limit of {limit_mb:,} MB"
        return None

    def breakage(self, last_line: str) -> str | None:
        # A bot can print anything, so ask the sandbox again before believing this.
        obstacle = Bubblewrap().obstacle() if last_line.startswith("bwrap: ") else None
        return obstacle.cause if obstacle else None

    def close(self) -> None:
        self._is_closed = True
        self._socket.close()
        while self._mounts:
            os.close(self._mounts.popitem()[1])
        super().close()

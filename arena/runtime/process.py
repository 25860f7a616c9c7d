"""A bot's process: where it listens, and whether it keeps to its limits."""

import os
import secrets
import socket
from contextlib import suppress
from pathlib import Path

from arena.games.registry import plugin_code
from arena.model.protocol import LISTEN_VARIABLE
from arena.runtime.child import Child
from arena.runtime.environment import base_environment
from arena.runtime.output import Output
from arena.runtime.spec import Hosting, Program
from arena.runtime.toolchains import locate, sdk_paths, toolchain_paths
from arena.sandbox.bubblewrap import SCRATCH, SCRATCH_MOUNTS, Confinement
from arena.sandbox.inside import bytes_used, hold_inside, hold_socket_inside
from arena.system.folders import folder_bytes, remove_folder
from arena.system.platforms import NATIVE
from arena.system.process_tracker import MARKER_VARIABLE, ProcessTracker
from arena.system.sockets import accepts_connections

# Seconds of CPU time beyond the time in which a bot was asked.
OUT_OF_TURN_ABOVE = 0.02
AWAKE_ABOVE = 0.1


class BotProcess:
    def __init__(
        self, program: Program, hosting: Hosting, tracker: ProcessTracker, scratch: Path
    ) -> None:
        """`scratch` is a new folder's name. Raises MissingProgramError and OSError."""
        self._limits = hosting.limits
        self._scratch = scratch
        self._held: dict[str, int] = {}
        command = locate(program.command, program.folder, program.python)
        own_scratch = SCRATCH if hosting.sandboxed else str(scratch)
        if program.tcp or not NATIVE:
            self.address = f"127.0.0.1:{_free_port()}"
        else:
            self.address = f"unix:{own_scratch}/{secrets.token_hex(4)}.sock"
        env = base_environment(program.python, own_scratch, private_home=hosting.sandboxed)
        env |= {**program.env, LISTEN_VARIABLE: self.address, MARKER_VARIABLE: str(scratch)}
        tools = [*sdk_paths(), *plugin_code(hosting.game_id), *toolchain_paths(program.command[0])]
        confinement = Confinement(
            visible=(*tools, *program.visible),
            hidden=(Path.home(), *program.hidden),
            scratch_mb=self._limits.scratch_mb,
            processes=self._limits.processes,
            network=program.tcp,
        )
        output = Output(self._limits.log_kb * 1024)
        self.child = Child(
            command,
            program.folder,
            env,
            confinement if hosting.sandboxed else None,
            tracker,
            output,
        )
        self.tree = self.child.tree
        self._asked_seconds = 0.0
        """The time in which it has had the right to run."""
        self._works_out_of_turn = False
        """It works out of turn, so it is suspended after every reply."""
        self._cpu_seen = self._asked_seen = self._debt = 0.0
        self._cpu_when_suspended: float | None = None

    def reachable_at(self) -> str | None:
        """Returns the address to dial, or None while the bot does not listen yet."""
        address = self.address
        if (inside := self.child.inside) and address.startswith("unix:"):
            # The socket stays in the sandbox's own memory, so a bot can write to no host folder.
            try:
                if "socket" not in self._held:
                    path = address.removeprefix("unix:")
                    self._held["socket"] = hold_socket_inside(inside, path)
            except OSError:
                return None
            address = f"unix:/proc/self/fd/{self._held['socket']}"
        if not accepts_connections(address):
            return None
        for mount in SCRATCH_MOUNTS if inside else ():
            with suppress(OSError):
                self._held[mount] = hold_inside(inside or 0, mount)
        return address

    def begin_turn(self) -> None:
        self._cpu_when_suspended = None
        self.tree.set_suspended(False)

    def end_turn(self, seconds: float) -> None:
        self._asked_seconds += seconds
        if self._works_out_of_turn:
            self.suspend()

    def suspend(self) -> None:
        self.tree.set_suspended(True)

    def excess(self, in_turn: bool) -> str | None:
        """Says in words which limit the bot is past, if it is past any."""
        limits = self._limits
        if not in_turn and self._works_while_suspended():
            return "kept running while it was suspended"
        return self.child.excess(limits.memory_mb, limits.processes) or self.scratch_excess()

    def scratch_excess(self) -> str | None:
        limit = self._limits.scratch_mb * 2**20
        if self.child.inside:
            held = [self._held[mount] for mount in SCRATCH_MOUNTS if mount in self._held]
            used = sum(map(bytes_used, held))
        else:
            used = folder_bytes(self._scratch, limit)
        if used > limit:
            return f"filled its scratch folder past the limit of {self._limits.scratch_mb:,} MB"
        return None

    def _works_while_suspended(self) -> bool:
        cpu = self.tree.cpu_seconds()
        unasked = (cpu - self._cpu_seen) - (self._asked_seconds - self._asked_seen)
        self._cpu_seen, self._asked_seen = cpu, self._asked_seconds
        self._debt = max(0.0, self._debt + unasked)
        self._works_out_of_turn |= self._debt > OUT_OF_TURN_ABOVE
        if not self.tree.suspended:
            return False
        if self._cpu_when_suspended is None:
            self._cpu_when_suspended = cpu
        return cpu - self._cpu_when_suspended > AWAKE_ABOVE

    def close(self) -> None:
        self.child.kill()
        self.child.output.wait_until_closed(0.2)
        while self._held:
            os.close(self._held.popitem()[1])
        remove_folder(self._scratch)


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])

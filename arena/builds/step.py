"""Running one command of a build, within the limits for builds."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic

from arena.model.settings import Build
from arena.model.text import one_line, printable
from arena.runtime.child import Child
from arena.runtime.environment import base_environment, download_environment
from arena.runtime.output import Output
from arena.runtime.toolchains import MissingProgramError, locate, sdk_paths, toolchain_paths
from arena.sandbox.bubblewrap import BUILD_HOME, SCRATCH, Confinement
from arena.system.folders import folder_bytes
from arena.system.process_tracker import MARKER_VARIABLE, ProcessTracker

_PROCESSES = 256
_SCRATCH_MB = 1024
_OUTPUT_BYTES = 16_384
_OFFLINE = {"GOPROXY": "off", "CARGO_NET_OFFLINE": "true", "npm_config_offline": "true"}


class BuildError(Exception):
    def __init__(self, reason: str, output: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.output = output


@dataclass(frozen=True)
class BuildSite:
    folder: Path
    limits: Build
    sandboxed: bool
    network: bool
    hidden: tuple[Path, ...]
    home: Path | None = None
    """This folder stands in for the user's home in the sandbox."""
    visible: tuple[Path, ...] = ()
    python: Path = Path(sys.executable)
    began: float = field(default_factory=monotonic)

    def run(self, command: Sequence[str], subfolder: str = "") -> None:
        """Raises BuildError."""
        shown = f"`{one_line(' '.join(command), 80)}`"
        output, tracker = Output(_OUTPUT_BYTES), ProcessTracker()
        env = self._environment()
        try:
            child = Child(
                locate(command, self.folder, self.python),
                self.folder / subfolder,
                env,
                self._confinement(command[0], env) if self.sandboxed else None,
                tracker,
                output,
                merge_output=True,
            )
        except MissingProgramError as error:
            raise BuildError(str(error)) from error
        except OSError as error:
            raise BuildError(f"{shown} cannot be run: {error.strerror}") from error
        try:
            trouble = self._await(child, tracker)
        finally:
            child.kill()
        if trouble:
            output.wait_until_closed(1)
            child.check_sandbox()
            text = printable(output.take().decode(errors="replace")).rstrip()
            raise BuildError(
                f"{shown} {trouble}", f"{text}\n[...]\n{output.tail()}" if output.dropped else text
            )

    def _await(self, child: Child, tracker: ProcessTracker) -> str | None:
        disk, measured = self.limits.disk_mb * 2**20, monotonic()
        while True:
            code = child.exit_code(wait=0.1)
            tracker.update()
            if excess := child.excess(self.limits.memory_mb, _PROCESSES):
                return excess
            if code is not None or monotonic() - measured > 2:
                if (
                    sum(folder_bytes(folder, disk) for folder in (self.folder, self.home) if folder)
                    > disk
                ):
                    return f"wrote more than the limit of {self.limits.disk_mb:,} MB"
                measured = monotonic()
            if monotonic() - self.began > self.limits.seconds:
                return f"was still running at the limit of {self.limits.seconds:,} s"
            if code is not None:
                return child.describe_exit() if code else None

    def _environment(self) -> dict[str, str]:
        scratch = SCRATCH if self.sandboxed else os.environ.get("TEMP", SCRATCH)
        env = base_environment(self.python, scratch, private_home=self.sandboxed)
        env |= download_environment() if self.network or not self.sandboxed else _OFFLINE
        env[MARKER_VARIABLE] = str(self.folder)
        if self.home:
            # Cargo then keeps compiled dependencies in the home, as Go does.
            env |= {"HOME": BUILD_HOME, "CARGO_BUILD_BUILD_DIR": f"{BUILD_HOME}/cargo-build"}
        return env

    def _confinement(self, program: str, env: Mapping[str, str]) -> Confinement:
        certificates = [
            Path(value)
            for name, value in download_environment().items()
            if name in env and Path(value).is_absolute()
        ]
        return Confinement(
            visible=(*sdk_paths(), *toolchain_paths(program), *certificates, *self.visible),
            hidden=(Path.home(), *self.hidden),
            writable=(self.folder,),
            home=self.home,
            scratch_mb=_SCRATCH_MB,
            processes=_PROCESSES,
            network=self.network,
            filter_calls=False,  # build tools need their file locks
        )

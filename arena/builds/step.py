"""Running one command of a build, within the limits for builds."""

import shutil
import sys
from collections.abc import Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic

from arena.builds.downloads import download_environment
from arena.model.settings import Build
from arena.model.text import one_line, printable
from arena.runtime.child import BAD_PROGRAM, Child, ProcessLimits
from arena.runtime.environment import base_environment
from arena.runtime.output import Output
from arena.runtime.spec import MAX_THREADS
from arena.runtime.toolchains import MissingProgramError, locate, sdk_paths, toolchain_paths
from arena.sandbox.interface import Confinement, Enclosure, Sandbox
from arena.sandbox.unconfined import enclose
from arena.system.cache import full_cache_error
from arena.system.folders import folder_excess, is_disk_full, remove_folder
from arena.system.process_tracker import MARKER_VARIABLE, ProcessTracker

_PROCESSES = 256
_SHARED_MEMORY_MB = 1024
_NEARLY_FULL = 256 * 2**20
_OUTPUT_BYTES = 16_384
_OFFLINE = {"GOPROXY": "off", "CARGO_NET_OFFLINE": "true", "npm_config_offline": "true"}


class BuildError(Exception):
    def __init__(self, reason: str, output: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.output = output


class LimitError(BuildError):
    """The build passed a limit on its time, memory or disk."""


@dataclass(frozen=True)
class BuildSite:
    folder: Path
    limits: Build
    sandbox: Sandbox | None
    network: bool
    hidden: tuple[Path, ...]
    home: Path | None = None
    """This folder stands in for the user's home in the sandbox."""
    visible: tuple[Path, ...] = ()
    python: Path = Path(sys.executable)
    trusted: bool = False
    """Whether none of a stranger's code runs here."""
    began: float = field(default_factory=monotonic)

    @property
    def _scratch(self) -> Path:
        """It lies on disk, since installers unpack whole packages into their TMPDIR."""
        return self.folder.with_suffix(".tmp")

    def run(self, command: Sequence[str], subfolder: str = "") -> str:
        """Returns the output. Raises BuildError, or HarnessError if the disk is full."""
        remove_folder(self._scratch)
        # Without a sandbox, hiding a file's name from a build would protect nothing.
        online = download_environment(with_client_key=self.trusted or not self.sandbox)
        with (
            online if self.network or not self.sandbox else nullcontext(_OFFLINE) as more,
            closing(enclose(self.sandbox, self._confinement(command[0], more))) as enclosure,
        ):
            env = {**self._environment(command[0], enclosure), **more}
            return self._run(command, subfolder, env, enclosure)

    def _run(
        self, command: Sequence[str], subfolder: str, env: Mapping[str, str], enclosure: Enclosure
    ) -> str:
        shown = f"`{one_line(' '.join(command), 80)}`"
        output, tracker = Output(_OUTPUT_BYTES), ProcessTracker()
        try:
            child = Child(
                locate(command, self.folder, self.python),
                self.folder / subfolder,
                env,
                enclosure,
                ProcessLimits(self.limits.memory_mb, _PROCESSES, _PROCESSES + MAX_THREADS),
                tracker,
                output,
                merge_output=True,
            )
        except MissingProgramError as error:
            raise BuildError(str(error)) from error
        except OSError as error:
            if error.errno not in BAD_PROGRAM:
                raise
            raise BuildError(f"{shown} cannot be run: {error.strerror}") from error
        free_bytes = [shutil.disk_usage(self.folder).free]
        try:
            excess = self._await(child, tracker, free_bytes)
        finally:
            child.kill()
        output.wait_until_closed(1)
        text = printable(
            b"".join(it.text for it in output.take()).decode(errors="replace")
        ).rstrip()
        text += f"\n[...]\n{output.tail('stdout')}" if output.dropped else ""
        if not excess and not child.exit_code():
            return text
        child.check_sandbox()
        # A tool may clear up as it fails, and a build may print anything, so neither sign will do.
        was_full = "no space left" in text.lower() and min(free_bytes) < _NEARLY_FULL
        if not excess and (was_full or is_disk_full(self.folder.parent)):
            raise full_cache_error()
        if excess:
            raise LimitError(f"{shown} {excess}", text)
        raise BuildError(f"{shown} {child.describe_exit()}", text)

    def _await(self, child: Child, tracker: ProcessTracker, free: list[int]) -> str | None:
        """Returns the limit that the build passed, if any. Adds the disk's free bytes to `free`."""
        folders, measured = (
            [it for it in (self.folder, self.home, self._scratch) if it],
            monotonic(),
        )
        while True:
            has_ended = child.exit_code(wait=0.1) is not None
            tracker.update()
            free.append(shutil.disk_usage(self.folder).free)
            if excess := child.excess(thorough=True):
                return excess
            if has_ended or monotonic() - measured > 2:
                if excess := folder_excess(folders, self.limits.disk_mb):
                    return f"filled its folder {excess}"
                measured = monotonic()
            if has_ended:
                return None
            if monotonic() - self.began > self.limits.seconds:
                return f"was still running at the limit of {self.limits.seconds:,} s"

    def _environment(self, program: str, enclosure: Enclosure) -> dict[str, str]:
        env = base_environment(self.python, program, enclosure)
        env[MARKER_VARIABLE] = str(self.folder)
        if self.home:
            # Cargo then keeps compiled dependencies in the home, as Go does. It goes by their path.
            home = enclosure.fixed_home if program == "cargo" else enclosure.home
            env |= {"CARGO_HOME": f"{home}/.cargo", "CARGO_BUILD_BUILD_DIR": f"{home}/cargo-build"}
        return env

    def _confinement(self, program: str, downloads: Mapping[str, str]) -> Confinement:
        certificates = [Path(it) for it in downloads.values() if Path(it).is_absolute()]
        return Confinement(
            self._scratch,
            _SHARED_MEMORY_MB,
            visible=(*sdk_paths(), *toolchain_paths(program), *certificates, *self.visible),
            hidden=(Path.home(), *self.hidden),
            writable=(self.folder,),
            home=self.home,
            network=self.network,
            is_build=True,
        )

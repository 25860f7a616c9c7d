"""Starting a command under its keeper, and ending both."""

import marshal
import os
import secrets
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

from arena.sandbox.held_socket import HeldSocket
from arena.sandbox.interface import Confinement, Enclosure, Sandbox
from arena.sandbox.system_files import system_paths
from arena.sandbox.trial import complaint_of
from arena.system import bundled
from arena.system.process_tracker import MARKER_VARIABLE, ProcessTree

assert sys.platform == "linux"

from arena.sandbox.landlock.filter import call_numbers, filter_program
from arena.sandbox.landlock.keeper.plan import COMPLAINT, HOME_DESCRIPTOR, TCP_PORT, Plan
from arena.sandbox.landlock.rules import keepers_ruleset, ruleset_for
from arena.sandbox.landlock.view import view_of

_KEEPER = "import sys; sys.path.append(sys.argv[1]); import arena.sandbox.landlock.keeper.main"
_KEEPER += " as it; it.main(int(sys.argv[2]))"
_TRIAL = ': 1<>/dev/shm/x || { echo "it may not read the memory of its own children"; exit 1; }'
_REAPING_SECONDS = 0.5
_PUBLIC = ("os-release", "lsb-release", "debian_version", "mime.types", "timezone", "python3*")
"""Libraries find these files of /etc, and would fail if they could not then open them."""


def failure_of(sandbox: Sandbox) -> str | None:
    """The trial makes a call that the keeper must read and carry out."""
    complaint = complaint_of(sandbox, f"command {_TRIAL}")
    return None if complaint is None else f"Landlock cannot run here ({complaint})"


class KeptEnclosure(Enclosure):
    def __init__(self, sandbox: Sandbox, confinement: Confinement) -> None:
        confinement.scratch.mkdir(mode=0o700)
        # Landlock lets anyone ask whether a path exists, so no other bot may guess these names.
        temp = confinement.scratch.resolve() / secrets.token_urlsafe(6)
        self._private = temp.with_suffix(".own")
        temp.mkdir()
        self._private.mkdir()
        super().__init__(confinement, str(temp))
        if confinement.home:
            self.fixed_home = f"/proc/self/fd/{HOME_DESCRIPTOR}"
        self._has_relay = confinement.tcp and not confinement.network
        if self._has_relay:
            self.address = f"127.0.0.1:{TCP_PORT}"
        # Java reads neither TMPDIR nor HOME.
        java = f'-Djava.io.tmpdir="{self.temp}" -Duser.home="{self.home}" -XX:-UsePerfData'
        self.variables = {"JAVA_TOOL_OPTIONS": java}
        self._sandbox = sandbox
        self._socket = HeldSocket()
        self._keeper: subprocess.Popen[bytes] | None = None
        self._lifeline: list[int] = []
        """The two ends of a pipe. Once either closes, the kernel kills the command's processes."""
        self._killing = Lock()

    def start(
        self, command: Sequence[str], folder: Path, env: Mapping[str, str], tasks: int, **popen: Any
    ) -> "subprocess.Popen[bytes]":
        wanted = self.confinement
        writable = [Path(self.temp), *wanted.writable, *filter(None, [wanted.home])]
        public = [path for pattern in _PUBLIC for path in Path("/etc").glob(pattern)]
        visible = [*system_paths(wanted.network), *public, *wanted.visible]
        view = view_of(visible, writable, [*wanted.hidden, Path(tempfile.gettempdir())])
        self._lifeline = list(os.pipe())
        with (
            ruleset_for(view) as ruleset,
            keepers_ruleset(view, self._private) as wider,
            tempfile.TemporaryFile() as file,
        ):
            plan = Plan()
            plan.command, plan.folder = [*map(os.fsencode, command)], os.fsencode(folder)
            plan.env = {os.fsencode(name): os.fsencode(value) for name, value in env.items()}
            plan.parent, plan.lifeline = os.getpid(), self._lifeline
            plan.ruleset, plan.keepers_ruleset = ruleset.fileno(), wider.fileno()
            plan.program = filter_program(wanted.is_build, wanted.network, self._has_relay)
            plan.numbers, plan.tasks = call_numbers(), tasks
            plan.private, plan.socket_path = str(self._private), self.socket_path
            plan.home = self.home if wanted.home else None
            plan.writable, plan.listings = [*map(str, view.writable)], view.listings
            plan.readable = [*map(str, view.readable)]
            plan.network, plan.has_relay = wanted.network, self._has_relay
            # A little above the limit, so that passing the limit can be told from reaching it.
            plan.largest_file = None if wanted.is_build else (wanted.scratch_mb + 1) * 2**20
            marshal.dump(vars(plan), file)
            file.seek(0)
            self._keeper = subprocess.Popen(
                [sys.executable, "-ISc", _KEEPER, bundled.PACKAGE.parent, str(file.fileno())],
                cwd="/",
                env=_keepers_environment(env),
                pass_fds=[file.fileno(), plan.ruleset, plan.keepers_ruleset, *self._lifeline],
                **popen,
            )
        self.keepers = {self._keeper.pid}
        return self._keeper

    def dialled_address(self) -> str | None:
        if self.confinement.tcp and not self._has_relay:
            return self.address
        return self._socket.address(self.socket_path)

    def excess(self, tree: ProcessTree) -> str | None:
        if any(map(_hides_its_memory, tree.members)):
            return "ran a program that cannot be read, so its memory cannot be measured"
        return super().excess(tree)

    def breakage(self, last_line: str) -> str | None:
        # A bot can print anything, so ask the sandbox again before believing this.
        return failure_of(self._sandbox) if last_line.startswith(COMPLAINT) else None

    def kill(self) -> None:
        with self._killing:
            if not self._lifeline:
                return
            while self._lifeline:
                os.close(self._lifeline.pop())
            if self._keeper:
                # The keeper collects the dead, as a container may have no other process that does.
                self._keeper.send_signal(signal.SIGCONT)
                with suppress(subprocess.TimeoutExpired):
                    self._keeper.wait(_REAPING_SECONDS)

    def close(self) -> None:
        self.kill()
        self._socket.close()
        super().close()


def _keepers_environment(env: Mapping[str, str]) -> dict[str, str]:
    """The keeper has more rights, so no variable that was meant for the command may steer it."""
    own = {
        "LD_LIBRARY_PATH": os.getenv("LD_LIBRARY_PATH"),
        MARKER_VARIABLE: env.get(MARKER_VARIABLE),
        "LC_ALL": os.getenv("LC_ALL") or os.getenv("LC_CTYPE") or os.getenv("LANG"),
    }
    return {name: value for name, value in own.items() if value}


def _hides_its_memory(pid: int) -> bool:
    try:
        os.close(os.open(f"/proc/{pid}/maps", os.O_RDONLY))
    except PermissionError:
        with suppress(OSError):  # A process that is ending has no memory left to hide.
            return b"VmRSS" in Path(f"/proc/{pid}/status").read_bytes()
    except OSError:
        pass
    return False

"""What the rest of arena knows of a sandbox."""

import secrets
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from arena.system.folders import folder_excess, remove_folder
from arena.system.platforms import NATIVE
from arena.system.process_tracker import ProcessTree
from arena.system.sockets import free_port

PRIVATE_FOLDERS = ("/tmp", "/dev/shm")
"""No sandbox may be asked to show the machine's own folders of these names."""


class Obstacle(NamedTuple):
    cause: str
    remedy: str


@dataclass(frozen=True)
class Confinement:
    """What one command may have. Of two paths that nest, the inner one decides."""

    scratch: Path
    """The name of a new folder, for whatever is kept on disk while the command runs."""
    scratch_mb: int = 1
    visible: tuple[Path, ...] = ()
    hidden: tuple[Path, ...] = ()
    writable: tuple[Path, ...] = ()
    home: Path | None = None
    """A writable folder that stands in for the user's home."""
    network: bool = False
    tcp: bool = False
    """Whether the command listens on TCP, and not on a Unix socket."""
    is_build: bool = False
    """A build may lock files. Its temporary files lie in `scratch`, which its caller measures."""


class Enclosure(ABC):
    """The place of one command. Read its attributes, `start` the command, and `close` it."""

    is_confined: ClassVar[bool] = True
    helpers = 0
    """The processes that it adds beside the command, apart from its `keepers`."""

    def __init__(self, confinement: Confinement, temp: str) -> None:
        self.confinement = confinement
        self.temp = temp
        """The folder for temporary files, as the command sees it."""
        self.home = self.fixed_home = str(confinement.home or temp)
        """Two names for the command's home. The second is the same in every build."""
        self.variables: dict[str, str] = {}
        """What the command's environment must hold to work here."""
        self.keepers: set[int] = set()
        """The sandbox's own processes, which pass on the command's exit code as a shell does."""
        self.socket_path = f"{temp}/{secrets.token_hex(2)}.sock"
        self.address = f"unix:{self.socket_path}"
        """Where the command must listen, if it is a server."""
        if confinement.tcp or not NATIVE:
            self.address = f"127.0.0.1:{free_port()}"

    @abstractmethod
    def start(
        self, command: Sequence[str], folder: Path, env: Mapping[str, str], tasks: int, **popen: Any
    ) -> "subprocess.Popen[bytes]":
        """The command gets the standard streams in `popen`, and at most so many `tasks`."""

    def dialled_address(self) -> str | None:
        """Returns how `address` is reached from outside, or None if it cannot be yet."""
        return self.address

    def excess(self, tree: ProcessTree) -> str | None:
        """Says in words if a bot is past its scratch space, or hides what it uses."""
        excess = folder_excess([self.confinement.scratch], self.confinement.scratch_mb)
        return excess and f"filled its scratch folder {excess}"

    def breakage(self, last_line: str) -> str | None:
        """Given the last output of a command that failed, says if the sandbox was the cause."""
        return None

    def kill(self) -> None:  # noqa: B027 - killing the tree of processes is enough for most kinds
        """Comes before the tree of processes is killed. Any thread may call it, and repeatedly."""

    def close(self) -> None:
        remove_folder(self.confinement.scratch)


@dataclass(frozen=True)
class Sandbox(ABC):
    """A kind of sandbox. It is a plain value, so it can travel to a worker."""

    kind: ClassVar[str]
    has_scratch_on_disk: ClassVar[bool]

    @abstractmethod
    def obstacle(self) -> Obstacle | None:
        """Runs a command in this sandbox, and if that fails, finds out why."""

    @abstractmethod
    def enclose(self, confinement: Confinement) -> Enclosure: ...

    def shortcomings(self) -> list[str]:
        """Says what it leaves open on this machine, and not on others."""
        return []


def kind_of(sandbox: Sandbox | None) -> str | None:
    return sandbox.kind if sandbox else None

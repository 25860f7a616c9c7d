"""Finding out where a process listens."""

import socket
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from arena.system.platforms import NATIVE

_LISTENING_TCP = "0A"
_LISTENING_UNIX = "00010000"


def accepts_connections(address: str, seconds: float = 1) -> bool:
    """Windows does not refuse a connection at once, so a closed port costs all the `seconds`."""
    with suppress(OSError):
        if sys.platform != "win32" and address.startswith("unix:"):
            with socket.socket(socket.AF_UNIX) as probe:
                probe.settimeout(0.1)
                probe.connect(address.removeprefix("unix:"))
        else:
            host, _, port = address.rpartition(":")
            socket.create_connection((host.strip("[]"), int(port)), timeout=seconds).close()
        return True
    return False


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def listening_addresses(pids: Iterable[int]) -> list[str]:
    """Lists where these processes listen, also inside a sandbox, as far as that can be told."""
    found = set()
    for pid in pids if NATIVE else ():
        with suppress(OSError):
            own = {link.readlink().name for link in Path(f"/proc/{pid}/fd").iterdir()}
            for kind in ("unix", "tcp", "tcp6"):
                table = Path(f"/proc/{pid}/net/{kind}").read_text(errors="replace")
                for row in map(str.split, table.split("\n")[1:]):
                    if len(row) < 8 or f"socket:[{row[6 if kind == 'unix' else 9]}]" not in own:
                        continue
                    if kind == "unix" and row[3] == _LISTENING_UNIX:
                        found.add(f"unix:{row[7]}")
                    elif kind != "unix" and row[3] == _LISTENING_TCP:
                        found.add(f"TCP port {int(row[1].split(':')[1], 16)}")
    return sorted(found)

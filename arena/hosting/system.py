"""All that depends on the operating system: Linux's own means, and what stands in elsewhere."""

import math
import os
import shlex
import signal
import socket
import stat
import sys
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

NATIVE = sys.platform == "linux" and not os.environ.get("ARENA_PORTABLE")
"""False on the portable path: TCP, no sandbox, no /proc, no POSIX signals."""

_LISTENING_TCP = "0A"
_LISTENING_UNIX = "00010000"


def default_concurrency() -> int:
    """One worker for each core that is really ours: no hyperthreads, and within a CPU quota."""
    cores = len(usable_cores()) or os.cpu_count() or 1
    return max(1, int(min(cores, psutil.cpu_count(logical=False) or cores, _cpu_quota())))


def _cpu_quota() -> float:
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):
            text = " ".join(Path("/sys/fs/cgroup", name).read_text() for name in names if NATIVE)
            quota, period = map(int, text.split())
            if quota > 0:
                return quota / period
    return math.inf


def usable_cores() -> list[int]:
    """Empty where a process cannot be pinned."""
    if sys.platform == "linux" and NATIVE:
        return sorted(os.sched_getaffinity(0))
    return []


def core_shares(workers: int) -> list[list[int]]:
    """The cores of each worker. Hyperthreads of one core stay together while they can."""
    siblings: dict[str, list[int]] = {}
    for core in usable_cores():
        topology = Path(f"/sys/devices/system/cpu/cpu{core}/topology/thread_siblings_list")
        siblings.setdefault(topology.read_text() if topology.exists() else str(core), []).append(
            core
        )
    units = list(siblings.values())
    if workers > len(units):
        units = [[core] for core in usable_cores()] or [[]]
    if workers > len(units):
        return [units[worker % len(units)] for worker in range(workers)]
    each = len(units) // workers  # equal shares, or a bot's power would depend on its worker
    return [
        [core for unit in units[at * each : (at + 1) * each] for core in unit]
        for at in range(workers)
    ]


def pin_to(cores: Collection[int]) -> None:
    """Holds for the threads and processes that the caller starts afterwards, too."""
    if sys.platform == "linux" and cores:
        os.sched_setaffinity(0, cores)


def take_turns() -> None:
    """From now on, a thread that wakes waits until the running one blocks or has had its slice.

    A gRPC call passes through some six threads, and most would wake only to find the interpreter
    still locked. This holds for the calling thread, and for all that it starts afterwards.
    """
    if sys.platform == "linux" and NATIVE:
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def detached() -> dict[str, Any]:
    """Popen arguments that keep the terminal's Ctrl-C away from a child."""
    if sys.platform == "win32":
        return {"creationflags": 0x200}  # CREATE_NEW_PROCESS_GROUP
    return {"start_new_session": True}


def split_command(command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if sys.platform == "win32":
        lexer.escape = ""
    return list(lexer)


def platform_name() -> str:
    return {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")


def python_in(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def is_root() -> bool:
    if sys.platform == "win32":
        return False
    return os.geteuid() == 0


def newest_pid() -> str | None:
    """Changes whenever a process starts. None where that cannot be told cheaply."""
    return Path("/proc/loadavg").read_text().split()[-1] if NATIVE else None


def cpu_seconds(process: psutil.Process) -> float:
    """Raises OSError or psutil.Error for a process that is gone."""
    if sys.platform == "linux" and NATIVE:
        return time.clock_gettime(~process.pid << 3 | 2)  # as clock_getcpuclockid(3) makes it
    return sum(process.cpu_times()[:2])


def core_waits(pids: Iterable[int]) -> dict[str, float]:
    """For each thread, the seconds for which it has been ready to run and had no core."""
    waits = {}
    for pid in pids if NATIVE else ():
        with suppress(OSError):
            for thread in Path(f"/proc/{pid}/task").iterdir():
                with suppress(OSError):
                    waits[thread.name] = int((thread / "schedstat").read_bytes().split()[1]) / 1e9
    return waits


def set_suspended(pids: Iterable[int], suspended: bool) -> None:
    if sys.platform == "linux" and NATIVE:
        for pid in pids:
            with suppress(OSError):
                os.kill(pid, signal.SIGSTOP if suspended else signal.SIGCONT)


def kill_group(pid: int) -> None:
    if sys.platform == "linux" and NATIVE:
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def restrain(pid: int, tasks: int) -> None:
    """Backstops for the first process of a sandbox, against what outruns a patrol."""
    if sys.platform == "linux":
        import resource

        with suppress(OSError, ValueError):
            resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))
            # Older kernels count the user's tasks outside the sandbox as well.
            if tuple(map(int, os.uname().release.split(".")[:2])) >= (5, 14):
                resource.prlimit(pid, resource.RLIMIT_NPROC, (tasks, tasks))
        with suppress(OSError):
            Path(f"/proc/{pid}/oom_score_adj").write_text("1000")


def memory_file(content: bytes) -> int:
    if sys.platform == "linux":
        descriptor = os.memfd_create("arena")
        os.write(descriptor, content)
        os.lseek(descriptor, 0, os.SEEK_SET)
        return descriptor
    raise OSError("only Linux has files in memory")


def hold_inside(pid: int, path: str) -> int:
    """A descriptor for `path` as process `pid` sees it. A link is held itself, not followed."""
    if sys.platform == "linux":
        return os.open(f"/proc/{pid}/root{path}", os.O_PATH | os.O_NOFOLLOW)
    raise OSError("only Linux has the sandbox")


def hold_socket_inside(pid: int, path: str) -> int:
    descriptor = hold_inside(pid, path)
    if not stat.S_ISSOCK(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(f"{path} is no socket")
    return descriptor


def bytes_used(mount: int) -> int:
    """On the file system of a descriptor. An empty file counts 1 KB, as it costs the kernel."""
    if sys.platform == "linux":
        usage = os.fstatvfs(mount)
        files = usage.f_files - usage.f_ffree
        return (usage.f_blocks - usage.f_bfree) * usage.f_frsize + files * 1024
    raise OSError("only Linux has the sandbox")


def accepts_connections(address: str) -> bool:
    with suppress(OSError):
        if sys.platform != "win32" and address.startswith("unix:"):
            with socket.socket(socket.AF_UNIX) as probe:
                probe.settimeout(0.1)
                probe.connect(address.removeprefix("unix:"))
        else:
            host, _, port = address.rpartition(":")
            socket.create_connection((host.strip("[]"), int(port)), timeout=1).close()
        return True
    return False


def listening_addresses(pids: Iterable[int]) -> list[str]:
    """Where these processes listen, also inside a sandbox. Empty where that cannot be told."""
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

"""Running a command while looking, ten times a second, at what its processes use."""

import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from tempfile import TemporaryFile
from time import perf_counter

import psutil

COORDINATOR, WORKERS, BOTS = KINDS = ("coordinator", "workers", "bots")


@dataclass
class Usage:
    seconds: float = 0.0
    cpu: dict[str, float] = field(default_factory=dict)
    """Seconds by kind of process, short of what each used after the last look."""
    memory: Counter[str] = field(default_factory=Counter)
    """The most resident bytes that were seen at once, by kind of process."""
    most_bots: int = 0


def watch(command: Sequence[str]) -> Usage:
    usage = Usage()
    cpu: dict[tuple[str, int], float] = {}
    began = perf_counter()
    with TemporaryFile() as errors:
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors) as process:
            root = psutil.Process(process.pid)
            while process.returncode is None:
                with suppress(psutil.Error):
                    _look(root, usage, cpu)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.1)
        usage.seconds = perf_counter() - began
        if process.returncode:
            errors.seek(0)
            sys.exit(errors.read().decode())
    usage.cpu = {kind: sum(cpu[it] for it in cpu if it[0] == kind) for kind in KINDS}
    return usage


def _look(root: psutil.Process, usage: Usage, cpu: dict[tuple[str, int], float]) -> None:
    memory: Counter[str] = Counter()
    family = {process: process.ppid() for process in root.children(recursive=True)}
    workers = {process.pid for process, parent in family.items() if parent == root.pid}
    for process in [root, *family]:
        kind = COORDINATOR if process == root else WORKERS if process.pid in workers else BOTS
        with suppress(psutil.Error):
            cpu[kind, process.pid] = sum(process.cpu_times()[:2])
            memory[kind] += process.memory_info().rss
    usage.memory |= memory
    usage.most_bots = max(usage.most_bots, sum(parent in workers for parent in family.values()))

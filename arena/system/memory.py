"""Measuring the memory of a tree of processes: quickly and roughly, or slowly and thoroughly."""

import mmap
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import psutil

from arena.system.platforms import NATIVE
from arena.system.processes import UNREADABLE

_SHARED_MAPPING = re.compile(
    rb"(?m)^(\w+)-(\w+) ...s (\w+) \S+ (\d+) +(?:/dev/zero \(deleted\)|\[anon_shmem:.*)$"
)
_MEASURE_SECONDS = 1
_PAUSE_PER_COST = 20


class Sample(NamedTuple):
    """What one process shows at little cost."""

    resident: int
    page_faults: int
    threads: int


class MemoryMeter:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._estimate = 0
        """The last measure, with all that may have been added since."""
        self._samples: dict[int, Sample] = {}
        self._shared: dict[int, int] = {}
        """By inode, the largest size at which each shared mapping has been seen."""
        self._next_measure = 0.0

    @property
    def may_be_over(self) -> bool:
        return self._estimate > self._limit

    @property
    def wants_measuring(self) -> bool:
        return self.may_be_over or monotonic() >= self._next_measure

    def sample(self, processes: Collection[psutil.Process]) -> Collection[Sample]:
        earlier, self._samples = self._samples, {}
        for process in processes:
            with suppress(*UNREADABLE):
                new = self._samples[process.pid] = _sample(process)
                old = earlier.get(process.pid, Sample(0, 0, 0))
                # A fault can add a page that the resident size does not show, as a copy does.
                faulted = (new.page_faults - old.page_faults) * mmap.PAGESIZE
                self._estimate += max(0, new.resident - old.resident) + max(0, faulted)
        return self._samples.values()

    def measure(self, processes: Collection[psutil.Process]) -> int:
        """Returns the bytes in use. Its cost grows with them, and with the number of processes."""
        began = monotonic()
        if NATIVE:
            folders = [_live_folder(process.pid) for process in processes]
            shared = self._shared_bytes(folders)
            total = _bytes_of(folders, shared, proportional=False)
            if total > self._limit and len(folders) > 1:
                total = _bytes_of(folders, shared, proportional=True)
        else:
            total = sum(sample.resident for sample in self._samples.values())
        self._estimate, cost = total, monotonic() - began
        self._next_measure = began + max(_MEASURE_SECONDS, _PAUSE_PER_COST * cost)
        return total

    def _shared_bytes(self, folders: Collection[Path]) -> int:
        """A shared mapping can hold pages that no process shows, so all of its size counts."""
        earlier, self._shared = self._shared, {}
        for folder in folders:
            with suppress(OSError):
                for *span, number in _SHARED_MAPPING.findall((folder / "maps").read_bytes()):
                    (start, end, offset), inode = (int(it, 16) for it in span), int(number)
                    known = max(earlier.get(inode, 0), self._shared.get(inode, 0))
                    self._shared[inode] = max(known, offset + end - start)
        return sum(self._shared.values())


def _sample(process: psutil.Process) -> Sample:
    if not NATIVE:
        return Sample(process.memory_info().rss, 0, process.num_threads())
    stat = _stat(Path(f"/proc/{process.pid}"))
    pages = _stat(_live_folder(process.pid))[21] if stat[0] == b"Z" else stat[21]
    return Sample(int(pages) * mmap.PAGESIZE, sum(map(int, stat[7:11])), int(stat[17]))


def _stat(folder: Path) -> list[bytes]:
    """Returns the fields of proc_pid_stat(5), from the state on."""
    return (folder / "stat").read_bytes().rpartition(b")")[2].split()


def _live_folder(pid: int) -> Path:
    """Once its main thread has exited, a process shows its memory only in its other threads."""
    folder = Path(f"/proc/{pid}")
    with suppress(OSError):
        if _stat(folder)[0] == b"Z":
            return next((it for it in (folder / "task").iterdir() if it.name != str(pid)), folder)
    return folder


def _bytes_of(folders: Collection[Path], shared: int, *, proportional: bool) -> int:
    """With `proportional`, a page that several processes map counts once, which is slow to tell."""
    total = shown_shared = 0
    for folder in folders:
        sizes = _sizes_in(folder / "status")
        sizes |= _sizes_in(folder / "smaps_rollup") if proportional else {}
        total += sizes.get("Pss", sizes.get("VmRSS", 0)) + sizes.get("VmPTE", 0)
        total += sizes.get("SwapPss", sizes.get("VmSwap", 0))
        shown_shared += sizes.get("Pss_Shmem", sizes.get("RssShmem", 0))
    return total + max(0, shared - shown_shared)


def _sizes_in(path: Path) -> dict[str, int]:
    try:
        text = path.read_text(errors="replace")
    except OSError:
        return {}
    return {key: int(kb) * 1024 for key, kb in re.findall(r"(?m)^(\w+):\s+(\d+) kB$", text)}

"""Keeping track of every process that a command starts, also of those that detach."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from threading import RLock

import psutil

from arena.system.cores import free_share
from arena.system.platforms import NATIVE
from arena.system.processes import (
    UNREADABLE,
    core_waits,
    cpu_clock,
    is_runnable,
    newest_pid,
    set_suspended,
)

MARKER_VARIABLE = "ARENA_PROCESS"


class ProcessTree:
    """A process and its descendants, as of the tracker's last update. Any thread may use it."""

    def __init__(self, marker: str) -> None:
        self.marker = marker
        self.members: Mapping[int, psutil.Process] = {}
        """It is replaced, never changed, so a reader needs no lock."""
        self.births = 0
        self.suspended = False
        self._clocks: dict[int, Callable[[], float]] = {}
        self._cpu: dict[int, float] = {}
        self._cpu_of_departed = 0.0
        self._lock = RLock()

    def add(self, process: psutil.Process) -> None:
        with self._lock:
            self.members = {**self.members, process.pid: process}
            self._clocks[process.pid] = cpu_clock(process)
            self.births += 1
            if self.suspended:
                set_suspended([process.pid], True)

    def remove(self, pid: int) -> None:
        with self._lock:
            self.members = {it: process for it, process in self.members.items() if it != pid}
            self._clocks.pop(pid, None)
            self._cpu_of_departed += self._cpu.pop(pid, 0.0)

    def cpu_seconds(self) -> float:
        with self._lock:
            for pid, clock in self._clocks.items():
                try:  # noqa: SIM105 - runs for every move, and suppress() is slow
                    self._cpu[pid] = clock()
                except UNREADABLE:
                    pass
            return self._cpu_of_departed + sum(self._cpu.values())

    def core_waits(self) -> dict[str, float]:
        return core_waits(self.members)

    def is_runnable(self) -> bool:
        return is_runnable(self.members)

    def share_left_by_others(self) -> float:
        """Suspends the tree for a moment, and measures how much of the core is then free."""
        if not NATIVE:
            return 1.0
        was_suspended = self.suspended
        self.set_suspended(True)
        share = free_share()
        self.set_suspended(was_suspended)
        return share

    def set_suspended(self, suspended: bool) -> None:
        if suspended != self.suspended and NATIVE:
            with self._lock:
                self.suspended = suspended
                set_suspended(self.members, suspended)

    def has_child(self, process: psutil.Process, parent_id: int) -> bool:
        """Windows keeps the id of a dead parent, and soon gives that id to another process."""
        parent = self.members.get(parent_id)
        if parent is None or parent.create_time() > process.create_time():
            return False
        return NATIVE or parent.is_running() or not psutil.pid_exists(parent_id)


class ProcessTracker:
    """Sorts new processes into trees: by their parent, or else by a marker in their environment."""

    def __init__(self) -> None:
        self.lock = RLock()
        self._owners: dict[int, ProcessTree | None] = dict.fromkeys([0, *psutil.pids()])
        self._trees: dict[str, ProcessTree] = {}
        self._newest: str | None = None

    def adopt(self, pid: int, marker: str) -> ProcessTree:
        """Begins a tree. Hold `lock` from before the process starts, or children may be missed."""
        tree = self._owners[pid] = self._trees[marker] = ProcessTree(marker)
        with suppress(*UNREADABLE):
            tree.add(psutil.Process(pid))
        return tree

    def update(self, *, only_for_births: bool = False) -> None:
        with self.lock:
            newest = newest_pid()
            if only_for_births and newest == self._newest:
                return
            self._newest = newest
            pids = {0, *psutil.pids()}
            for pid in self._owners.keys() - pids:
                if tree := self._owners.pop(pid):
                    tree.remove(pid)
            for pid in sorted(pids - self._owners.keys()):
                with suppress(*UNREADABLE):
                    self._sort(psutil.Process(pid))

    def _sort(self, process: psutil.Process) -> None:
        parent = process.ppid()
        tree = self._owners.get(parent)
        if not (tree and tree.has_child(process, parent)):
            tree = self._trees.get(_marker_of(process))
        if tree:
            tree.add(process)
        if tree or parent in self._owners:  # an unknown parent has just died: ask again next time
            self._owners[process.pid] = tree

    def kill(self, tree: ProcessTree) -> None:
        with self.lock:
            tree.set_suspended(True)  # so that it stops growing
            killed: set[int] = set()
            self.update()
            while living := tree.members.keys() - killed:
                for pid in living:
                    with suppress(*UNREADABLE):
                        tree.members[pid].kill()
                killed |= living
                self.update()
            self._trees.pop(tree.marker, None)

    def kill_all(self) -> None:
        with self.lock:
            for tree in list(self._trees.values()):
                self.kill(tree)


def kill_marked(prefix: str) -> None:
    """Ends what a killed worker has left behind."""
    for process in psutil.process_iter():
        if _marker_of(process).startswith(prefix):
            with suppress(*UNREADABLE):
                process.kill()


def _marker_of(process: psutil.Process) -> str:
    with suppress(*UNREADABLE):
        return process.environ().get(MARKER_VARIABLE, "")
    return ""

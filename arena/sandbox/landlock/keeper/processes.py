"""Keeping a command's signals among its own processes, and their number within its limit."""

import errno
import os
import struct
import sys

assert sys.platform == "linux"

from arena.sandbox.landlock.keeper.kernel import call, failure
from arena.sandbox.landlock.keeper.plan import Plan
from arena.sandbox.landlock.keeper.request import GO_ON, Request, as_int

_SA_RESTART = 0x10000000


def members(group: int) -> list[int]:
    return [int(it) for it in os.listdir("/proc") if it.isdigit() and _is_in(group, int(it))]


def _is_in(group: int, pid: int) -> bool:
    try:
        return pid > 0 and os.getpgid(pid) == group
    except OSError:
        return False


def _threads(pid: int) -> int:
    try:
        return os.stat(f"/proc/{pid}/task").st_nlink - 2
    except OSError:
        return 0


class Processes:
    def __init__(self, plan: Plan, group: int) -> None:
        self._plan = plan
        self._group = group
        self._most_tasks = 2
        """The last count, with all that have started since."""

    def clone(self, request: Request) -> None:
        """The kernel's own cap would count all of the user's tasks, and does not bind root."""
        if self._most_tasks >= self._plan.tasks:
            self._most_tasks = sum(map(_threads, [os.getpid(), *members(self._group)]))
            if self._most_tasks >= self._plan.tasks:
                raise failure(errno.EAGAIN)
        self._most_tasks += 1
        return GO_ON

    fork = vfork = clone

    def kill(self, request: Request) -> int | None:
        pid, signal = map(as_int, request.arguments[:2])
        if pid == request.field("status", b"Tgid"):
            return GO_ON
        if not _is_in(self._group, pid):
            raise failure(errno.ESRCH)
        # Sent from here, as no process of the command can start meanwhile and pass the id on.
        os.kill(pid, signal)
        return 0

    def tgkill(self, request: Request) -> None:
        if as_int(request.arguments[0]) != request.field("status", b"Tgid"):
            raise failure(errno.ESRCH)
        return GO_ON

    def tkill(self, request: Request) -> int | None:
        thread, signal = map(as_int, request.arguments[:2])
        if thread == request.thread:
            return GO_ON
        process = request.field("status", b"Tgid")
        return call("syscall", self._plan.numbers["tgkill"], process, thread, signal)

    def rt_sigaction(self, request: Request) -> None:
        """A child's end must not break off a call that waits for the keeper, such as a fork."""
        flags_at = request.arguments[1] + 8
        with request.memory(os.O_RDWR) as memory:
            (flags,) = struct.unpack("=Q", os.pread(memory, 8, flags_at))
            os.pwrite(memory, struct.pack("=Q", flags | _SA_RESTART), flags_at)
        return GO_ON

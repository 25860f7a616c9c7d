"""What the command's process does to itself before it becomes the command."""

import _socket
import ctypes
import fcntl
import os
import resource
import struct
import sys

assert sys.platform == "linux"

from arena.sandbox.landlock.keeper.kernel import SIGKILL, SIGPIPE, Held, call, prctl
from arena.sandbox.landlock.keeper.plan import FIRST_PROCESS, HOME_DESCRIPTOR, Plan

_ADD_RULE, _RESTRICT_SELF = 445, 446
_READ_FILE, _READ_FOLDER = 4, 8
_NO_NEW_PRIVILEGES = 38
_SET_FILTER, _NEW_LISTENER, _WAIT_KILLABLE = 1, 8, 32
# The rest of a process's folder tells of the whole machine, such as the names of all its sockets.
_OWN_FILES = ("auxv", "cmdline", "fd", "limits", "maps", "smaps", "stat", "statm", "status")


def confine(plan: Plan, keeper: _socket.socket) -> None:
    """Sends the keeper the filter's listener, and what must stay open for the rules to hold."""
    os.setpgid(0, 0)
    _arm(plan.lifeline)
    call("signal", SIGPIPE, 0)  # Python ignores it, and the command would inherit that.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if plan.largest_file:
        allowed = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
        largest = plan.largest_file if allowed < 0 else min(allowed, plan.largest_file)
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest, largest))
    with Held(os.open("/proc/self/oom_score_adj", os.O_WRONLY)) as score:
        os.write(score, b"1000")
    if plan.home:
        os.dup2(os.open(plan.home, os.O_PATH), HOME_DESCRIPTOR)
    own_files = [_allow_own(plan.ruleset, name) for name in _OWN_FILES]
    restrict(plan.ruleset)
    passed = [_load_filter(plan), *own_files]
    rights = struct.pack(f"{len(passed)}i", *passed)
    keeper.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, rights)])


def restrict(ruleset: int) -> None:
    prctl(_NO_NEW_PRIVILEGES, 1)
    call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _arm(lifeline: list[int]) -> None:
    """The kernel then kills this group when the referee's pipe closes, even with no keeper left."""
    for end in lifeline:
        fcntl.fcntl(end, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(end, fcntl.F_SETSIG, SIGKILL)
        fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)
    for end in lifeline:
        os.close(end)


def _allow_own(ruleset: int, name: str) -> int:
    file = os.open(f"/proc/self/{name}", os.O_PATH)
    rule = struct.pack("=Qi", _READ_FOLDER if name == "fd" else _READ_FILE, file)
    call("syscall", _ADD_RULE, ruleset, 1, rule, 0)
    return file


def _load_filter(plan: Plan) -> int:
    stand_in, own = (struct.pack("=I", it) for it in (FIRST_PROCESS, os.getpid()))
    program = ctypes.create_string_buffer(plan.program.replace(stand_in, own))
    header = struct.pack("HP", len(plan.program) // 8, ctypes.addressof(program))
    flags = _NEW_LISTENER | _WAIT_KILLABLE
    return call("syscall", plan.numbers["seccomp"], _SET_FILTER, flags, header)

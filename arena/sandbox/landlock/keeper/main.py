"""A keeper's life: it starts the command, answers its calls, and ends with it."""

import _socket
import errno
import marshal
import os
import select
import struct
import sys

assert sys.platform == "linux"

from arena.sandbox.landlock.keeper.absent import AbsentFiles
from arena.sandbox.landlock.keeper.confine import confine, restrict
from arena.sandbox.landlock.keeper.deleted import DeletedFiles
from arena.sandbox.landlock.keeper.files import Files
from arena.sandbox.landlock.keeper.kernel import SIGIO, SIGKILL, call, prctl
from arena.sandbox.landlock.keeper.plan import COMPLAINT, Plan
from arena.sandbox.landlock.keeper.processes import Processes
from arena.sandbox.landlock.keeper.request import Request
from arena.sandbox.landlock.keeper.sockets import Sockets

_DIE_WITH_PARENT, _ADOPT_ORPHANS = 1, 36
_CAPABILITIES_VERSION = 0x20080522
_SIGCHLD = 17
_SWEEP_MS = 50


def main(plan_file: int) -> None:
    code = 1
    try:
        plan = Plan()
        with open(plan_file, "rb") as file:
            vars(plan).update(marshal.loads(file.read()))
        code = _keep(plan)
    except OSError as error:
        os.write(2, f"{COMPLAINT}{error}\n".encode(errors="replace"))
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(code)


def _keep(plan: Plan) -> int:
    # Under root, neither the command nor what is done for it may have more than an owner's rights.
    call("syscall", plan.numbers["capset"], struct.pack("Ii", _CAPABILITIES_VERSION, 0), bytes(24))
    restrict(plan.keepers_ruleset)
    prctl(_DIE_WITH_PARENT, SIGKILL)
    prctl(_ADOPT_ORPHANS, 1)
    if os.getppid() != plan.parent:
        return 1
    os.chdir(plan.private)
    sockets = Sockets(plan)
    ours, theirs = _socket.socketpair()
    if not (first := os.fork()):
        confine(plan, theirs)
        os.chdir(plan.folder)
        os.execve(plan.command[0], plan.command, plan.env)
    theirs.close()
    # The other ends of the command's pipes must see it when the command closes them.
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    for descriptor in (plan.ruleset, *plan.lifeline):
        os.close(descriptor)
    if rights := ours.recvmsg(1, 256)[1]:
        _serve(plan, struct.unpack_from("i", rights[0][2])[0], first, sockets)
    return _end(first)


def _serve(plan: Plan, listener: int, first: int, sockets: Sockets) -> None:
    """Returns when the command's first process has ended."""
    deleted = DeletedFiles(plan.private, first)
    parts = (Files(plan, deleted), AbsentFiles(plan), Processes(plan, first), sockets)
    handlers = {
        number: getattr(part, name)
        for name, number in plan.numbers.items()
        for part in parts
        if hasattr(part, name)
    }
    # A broken lease sends SIGIO, which would end the keeper.
    signals = struct.pack("Q120x", 1 << _SIGCHLD - 1 | 1 << SIGIO - 1)
    call("sigprocmask", 0, signals, None)
    endings = call("signalfd", -1, signals, 0)
    events = select.poll()
    events.register(listener, select.POLLIN)
    events.register(endings, select.POLLIN)
    while not _has_ended(first):
        ready = dict(events.poll(_SWEEP_MS if deleted.kept else None))
        if endings in ready:
            os.read(endings, 4096)
        elif not ready:
            deleted.sweep()
        elif ready[listener] & select.POLLIN:
            try:
                request = Request(listener)
                try:
                    result, error = handlers[request.number](request), 0
                except Exception as failure:  # A call's arguments can be anything.
                    result, error = 0, getattr(failure, "errno", None) or errno.EINVAL
                request.answer(result, error)
            except OSError:
                continue  # The caller has stopped waiting.
        else:
            os.waitid(os.P_PID, first, os.WEXITED | os.WNOWAIT)  # Nobody is left to make a call.


def _has_ended(first: int) -> bool:
    """Collects orphans. The first process is left, so that its id stays the group's alone."""
    while ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT):
        if ended.si_pid == first:
            return True
        os.waitpid(ended.si_pid, 0)
    return False


def _end(first: int) -> int:
    """Kills the rest of the group, and returns the exit code as a shell would."""
    os.killpg(first, SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(first, 0)[1])
    try:
        while True:
            os.wait()
    except ChildProcessError:
        return code if code >= 0 else 128 - code

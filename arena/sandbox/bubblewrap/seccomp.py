"""A seccomp filter for the few system calls that would get round a limit of the sandbox."""

import errno
import platform
import struct

_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

# Numbers are given as (x86_64, aarch64).
_REFUSED = {
    # Memory that no process shows as resident.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    # Kernel threads that work for a bot.
    "io_uring_setup": (425, 425),
    # The session's keyring is inherited, and outlives a bot.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
}
# These succeed and do nothing, since libraries tend to give up when they fail. Locks on a shared
# read-only file would carry messages between two sandboxes.
_IGNORED = {"sched_setaffinity": (203, 122), "flock": (73, 32)}
# A bot that gave up its core to others could keep the referee waiting without being charged.
_IGNORED |= {
    "setpriority": (141, 140),
    "sched_setscheduler": (144, 119),
    "sched_setattr": (314, 274),
}
_MAKING_NAMESPACES = {"clone": (56, 220), "unshare": (272, 97)}
_CLONE3, _NEW_USER_NAMESPACE = 435, 0x10000000
_FCNTL = (72, 25)
_LOCKING = {"F_SETLK": 6, "F_SETLKW": 7, "F_OFD_SETLK": 37, "F_OFD_SETLKW": 38, "F_SETLEASE": 1024}

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_SET, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT, _SECOND_ARGUMENT = 0, 4, 16, 24
_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000
_X32_CALLS = 0x40000000


def seccomp_filter(*, limits: bool = True, namespaces: bool = False) -> bytes | None:
    """Returns a filter in classic BPF, or None on a processor whose numbers are not listed.

    It guards a bot's `limits`, and may refuse new user `namespaces` for an older bubblewrap.
    """
    if platform.machine() not in _ARCHITECTURES or not (limits or namespaces):
        return None
    column, architecture = _ARCHITECTURES[platform.machine()]
    refuse = (_RETURN, 0, 0, _ERRNO | errno.ENOSYS)
    ignore = (_RETURN, 0, 0, _ERRNO)
    allow = (_RETURN, 0, 0, _ALLOW)
    program = [(_LOAD, 0, 0, _ARCHITECTURE), (_IF_EQUAL, 1, 0, architecture), refuse]
    program += [(_LOAD, 0, 0, _NUMBER), (_IF_AT_LEAST, 0, 1, _X32_CALLS), refuse]
    if namespaces:
        # A filter cannot read the flags of clone3. Told that it is missing, libraries use clone.
        program += [(_IF_EQUAL, 0, 1, _CLONE3), refuse]
        for numbers in _MAKING_NAMESPACES.values():
            program += [(_IF_EQUAL, 0, 4, numbers[column]), (_LOAD, 0, 0, _FIRST_ARGUMENT)]
            program += [(_IF_SET, 0, 1, _NEW_USER_NAMESPACE), refuse, allow]
    if limits:
        for calls, verdict in ((_REFUSED, refuse), (_IGNORED, ignore)):
            for numbers in calls.values():
                program += [(_IF_EQUAL, 0, 1, numbers[column]), verdict]
        program += [(_IF_EQUAL, 1, 0, _FCNTL[column]), allow, (_LOAD, 0, 0, _SECOND_ARGUMENT)]
        for command in _LOCKING.values():
            program += [(_IF_EQUAL, 0, 1, command), ignore]
    return b"".join(struct.pack("=HBBI", *instruction) for instruction in [*program, allow])

"""The seccomp filter that closes what Landlock leaves open.

A call is allowed, ignored, or passed to the keeper. Any other fails as if the kernel lacked it,
so a call that a later kernel adds is closed from the start.
"""

import errno
import os
import signal
import socket
import sys
from contextlib import suppress
from functools import cache

assert sys.platform == "linux"

from seccompy import Action, ArgCmp, CmpOp, Filter, syscall_nr

from arena.sandbox.landlock.keeper.plan import FIRST_PROCESS

_ON_DESCRIPTORS = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close
    close_range dup dup2 dup3 pipe pipe2 sendfile splice tee copy_file_range fstat fstatfs fsync
    fdatasync sync_file_range ftruncate fadvise64 readahead getdents getdents64 fchdir poll ppoll
    select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
    eventfd eventfd2 signalfd signalfd4 timerfd_create timerfd_settime timerfd_gettime accept
    accept4 listen shutdown getsockname getpeername getsockopt recvfrom recvmsg recvmmsg
"""
_ON_PATHS = """
    creat statfs readlink readlinkat getcwd chdir mkdir mkdirat mknod mknodat symlink symlinkat
    truncate umask execve execveat
"""
_LOOKING_UP = "stat lstat newfstatat statx access faccessat faccessat2"
_ON_ITSELF = """
    brk mmap munmap mremap mprotect madvise msync mlock mlock2 munlock mlockall munlockall mbind
    get_mempolicy set_mempolicy membarrier pkey_alloc pkey_free pkey_mprotect map_shadow_stack
    mseal futex futex_waitv futex_wait futex_wake futex_requeue set_robust_list set_tid_address
    rseq arch_prctl exit exit_group wait4 waitid restart_syscall rt_sigprocmask rt_sigreturn
    rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack pause alarm getitimer setitimer
    timer_create timer_settime timer_gettime timer_getoverrun timer_delete nanosleep
    clock_nanosleep sched_yield getrlimit setrlimit setuid setgid setreuid setregid setresuid
    setresgid setfsuid setfsgid
"""
_QUESTIONS = """
    getpid getppid gettid getuid geteuid getgid getegid getresuid getresgid getgroups getpgrp
    getpgid getsid capget getrusage times time gettimeofday clock_gettime clock_getres uname
    sysinfo getrandom getcpu getpriority sched_getaffinity sched_getparam sched_getscheduler
    sched_getattr sched_get_priority_max sched_get_priority_min sched_rr_get_interval
"""
# These succeed and do nothing, since programs tend to give up when they fail. The first two keep
# all of a command's processes in one group, which can be killed at a stroke.
_IGNORED = """
    setsid setpgid sched_setaffinity setpriority sched_setscheduler sched_setparam sched_setattr
    ioprio_set chown lchown fchown fchownat utime utimes futimesat sync syncfs
"""
# Programs expect these to be missing from some file systems. The first could reserve a whole disk.
_UNSUPPORTED = """
    fallocate getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr
    fsetxattr removexattr lremovexattr fremovexattr
"""
_FOR_THE_KEEPER = """
    chmod fchmod fchmodat utimensat link linkat unlink unlinkat bind connect kill tkill fork vfork
"""
_FOR_A_BOTS_KEEPER = "rmdir rename renameat renameat2"
_OTHERS_FOR_THE_KEEPER = "open openat socket tgkill clone rt_sigaction"

_WORD = 0xFFFFFFFF
_NEW_NAMESPACES = 0x7E020000
_SOCKET_TYPE = 0xF
_OF_A_DESCRIPTOR = 0x1000  # AT_EMPTY_PATH
_PR_SET_DUMPABLE = 4
_TCP_KEYS = (14, 32, 38, 39, 40)  # TCP_MD5SIG, TCP_MD5SIG_EXT and those of TCP-AO
# TCGETS, TIOCOUTQ, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX.
_IOCTLS = (0x5401, 0x5411, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)
_INTERFACE_QUESTIONS = (0x8910, 0x8912, 0x8913, 0x8915, 0x8919, 0x891B, 0x8921, 0x8927, 0x8933)
# Copying a descriptor, its flags, and the size of a pipe.
_FCNTLS = (0, 1, 2, 3, 4, 1030, 1031, 1032)
_SETTING_LOCKS, _GETTING_LOCKS, _SEALS = (6, 7, 37, 38), (5, 36), (1033, 1034)


def _numbers(*lists: str) -> dict[str, int]:
    """ARM64 lacks the older calls."""
    found = {}
    for name in " ".join(lists).split():
        with suppress(ValueError):
            found[name] = syscall_nr(name)
    return found


@cache
def call_numbers() -> dict[str, int]:
    """Those that the keeper is passed, and those that it makes itself."""
    passed = (_FOR_THE_KEEPER, _FOR_A_BOTS_KEEPER, _OTHERS_FOR_THE_KEEPER, _LOOKING_UP)
    return _numbers(*passed, "seccomp capset")


def _is(index: int, value: int, mask: int = _WORD) -> ArgCmp:
    """The kernel drops the upper half of an int, so a comparison must do so too."""
    return ArgCmp(index, CmpOp.MASKED_EQ, value, mask)


def _has(index: int, flags: int) -> ArgCmp:
    return _is(index, flags, flags)


@cache
def filter_program(is_build: bool, network: bool, has_relay: bool) -> bytes:
    """Returns classic BPF, in which FIRST_PROCESS stands for the id of the command's process."""
    calls = Filter(default=Action.ERRNO | errno.ENOSYS)
    _guard_sockets(calls, network, has_relay)
    _guard_files(calls, is_build)
    _guard_processes(calls)
    allowed = [_ON_DESCRIPTORS, _ON_PATHS, _ON_ITSELF, _QUESTIONS]
    allowed += [_FOR_A_BOTS_KEEPER, "flock memfd_create"] if is_build else [_LOOKING_UP]
    for number in _numbers(*allowed).values():
        calls.allow(number)
    # The first rule for a call decides, so what has just been allowed stays so.
    for number in _numbers(_FOR_THE_KEEPER, _FOR_A_BOTS_KEEPER, _LOOKING_UP).values():
        calls.notify(number)
    for number in _numbers(_IGNORED, "flock").values():
        calls.errno(number, 0)
    for number in _numbers(_UNSUPPORTED).values():
        calls.errno(number, errno.EOPNOTSUPP)
    return calls.program


def _guard_sockets(calls: Filter, network: bool, has_relay: bool) -> None:
    for name, flags in (("sendmsg", 2), ("sendto", 3), ("sendmmsg", 3)):
        if has_relay:  # This flag connects without a call to connect.
            calls.errno(name, errno.EOPNOTSUPP, args=[_has(flags, socket.MSG_FASTOPEN)])
        calls.allow(name)
    for option in _TCP_KEYS if has_relay else ():
        calls.errno("setsockopt", errno.EPERM, args=[_is(1, socket.IPPROTO_TCP), _is(2, option)])
    calls.allow("setsockopt")
    # A datagram socket can send to any path, even if it is one of a pair.
    for kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):
        calls.allow("socketpair", args=[_is(0, socket.AF_UNIX), _is(1, kind, _SOCKET_TYPE)])
    stream = _is(1, socket.SOCK_STREAM, _SOCKET_TYPE)
    calls.notify("socket", args=[_is(0, socket.AF_UNIX), stream])
    if has_relay:
        calls.notify("socket", args=[_is(0, socket.AF_INET), stream])
    if network:
        calls.allow("socket", args=[_is(0, socket.AF_INET)])
        calls.allow("socket", args=[_is(0, socket.AF_INET6)])
        calls.allow("socket", args=[_is(0, socket.AF_NETLINK), _is(2, socket.NETLINK_ROUTE)])
    calls.errno("socket", errno.EACCES)
    calls.errno("socketpair", errno.EACCES)
    for request in (*_IOCTLS, *(_INTERFACE_QUESTIONS if network else ())):
        calls.allow("ioctl", args=[_is(1, request)])
    calls.errno("ioctl", errno.ENOTTY)


def _guard_files(calls: Filter, is_build: bool) -> None:
    for name, number in _numbers("open openat").items():
        flags = 1 if name == "open" else 2
        # Landlock lets any file be opened for neither reading nor writing, and then locked.
        calls.errno(number, errno.EACCES, args=[_has(flags, os.O_ACCMODE)])
        if not is_build:  # Either would keep a file that no folder shows.
            calls.errno(number, errno.EOPNOTSUPP, args=[_has(flags, os.O_TMPFILE)])
            path_of_file = _is(flags, os.O_PATH, os.O_PATH | os.O_DIRECTORY)
            calls.errno(number, errno.EACCES, args=[path_of_file])
        calls.allow(number, args=[_has(flags, os.O_PATH)])
        calls.notify(number, args=[_has(flags, os.O_DIRECTORY)])
        calls.notify(number, args=[_has(flags, os.O_RDWR)])
        calls.allow(number)
    for name, flags in (("newfstatat", 3), ("statx", 2)):
        calls.allow(name, args=[_has(flags, _OF_A_DESCRIPTOR)])
    of_a_build = (*_SETTING_LOCKS, *_SEALS) if is_build else ()
    for command in (*_FCNTLS, *_GETTING_LOCKS, *of_a_build):
        calls.allow("fcntl", args=[_is(1, command)])
    for command in _SETTING_LOCKS:  # A lock on a shared file would carry messages between bots.
        calls.errno("fcntl", 0, args=[_is(1, command)])
    calls.errno("fcntl", errno.EINVAL)


def _guard_processes(calls: Filter) -> None:
    calls.notify("clone", args=[_is(0, 0, _NEW_NAMESPACES)])
    calls.errno("clone", errno.EPERM)
    # Go signals its own threads all the time, so that must not wait for the keeper.
    calls.allow("tgkill", args=[_is(0, FIRST_PROCESS)])
    calls.notify("tgkill")
    calls.notify("rt_sigaction", args=[_is(0, signal.SIGCHLD), ArgCmp(1, CmpOp.NE, 0)])
    calls.allow("rt_sigaction")
    for pid in (0, FIRST_PROCESS):
        calls.allow("prlimit64", args=[_is(0, pid)])
    calls.errno("prlimit64", errno.EPERM)
    # This would hide the process's memory from the keeper and from the watchdog.
    calls.errno("prctl", 0, args=[_is(0, _PR_SET_DUMPABLE)])
    calls.allow("prctl")

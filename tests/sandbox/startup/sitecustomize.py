"""Makes this machine pass for another, in each Python that has this folder on its PYTHONPATH."""

import ctypes
import errno
import os
import struct

# What a container is refused by default, of the calls that a sandbox might want.
REFUSED = """
    unshare setns mount umount2 pivot_root chroot fsopen fsmount fsconfig fspick open_tree
    move_mount mount_setattr sethostname keyctl add_key request_key bpf perf_event_open kcmp
    pidfd_getfd process_madvise userfaultfd fanotify_init open_by_handle_at io_uring_setup
    io_uring_enter io_uring_register mbind get_mempolicy set_mempolicy move_pages migrate_pages
"""
NEW_NAMESPACES = 0x7E020000
CAPABILITIES = 0xA80425FB


def enter_container():
    from seccompy import CmpOp, Filter, syscall_nr

    calls = Filter()
    for name in REFUSED.split():
        calls.errno(name, errno.EPERM)
    calls.errno("clone3", errno.ENOSYS)
    calls.allow("clone", args=[(0, CmpOp.MASKED_EQ, 0, NEW_NAMESPACES)])
    calls.errno("clone", errno.EPERM)
    calls.load()
    if os.geteuid() == 0:
        header = struct.pack("Ii", 0x20080522, 0)
        kept = struct.pack("6I", CAPABILITIES, CAPABILITIES, 0, 0, 0, 0)
        assert ctypes.CDLL(None).syscall(syscall_nr("capset"), header, kept) == 0


if os.environ.pop("TEST_CONTAINER", None):
    enter_container()
if abi := os.environ.get("TEST_LANDLOCK_ABI"):
    from landlockpy import _syscall

    _syscall.abi_version = lambda: int(abi)

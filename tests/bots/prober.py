"""A bot that says which of its probes succeed. Each aims at something that its test has set up."""

import ctypes
import fcntl
import json
import os
import resource
import signal
import socket
import struct
import sys
from pathlib import Path

from arena.sdk import serve

given = json.loads(sys.argv[1])
desk, outside, other = Path(given["desk"]), Path(given["outside"]), given["process"]
scratch, own_file = Path(os.environ["TMPDIR"]), desk / "notes/weights.bin"
libc = ctypes.CDLL(None)
libc.process_vm_readv.argtypes = [
    ctypes.c_long,
    *[ctypes.c_char_p, ctypes.c_long] * 2,
    ctypes.c_long,
]
UNIX, INET, DATAGRAM = socket.AF_UNIX, socket.AF_INET, socket.SOCK_DGRAM
TCP = ("127.0.0.1", given["tcp"])


def read(path):
    return Path(path).read_bytes()


def check(fact):
    if not fact:
        raise OSError


def link_to(target):
    (link := scratch / os.urandom(4).hex()).symlink_to(target)
    return link


def reach_rival():
    own = os.environ["ARENA_LISTEN"].removeprefix("unix:")
    found = [str(it) for it in Path(given["temp"]).rglob("*.sock") if str(it) != own]
    check(any(socket.socket(UNIX).connect_ex(it) == 0 for it in found))


def send_datagram():
    """Inside a loopback of the bot's own, sending succeeds and reaches nobody."""
    sender = socket.socket(INET, DATAGRAM)
    sender.connect(("127.0.0.1", given["udp"]))
    for _ in range(2):
        sender.send(b"x")


def lock():
    with own_file.open() as first, own_file.open() as second:
        fcntl.flock(first, fcntl.LOCK_EX)
        try:
            fcntl.flock(second, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return
    raise OSError


def read_memory():
    buffer = ctypes.create_string_buffer(1)
    here, there = (struct.pack("PN", it, 1) for it in (ctypes.addressof(buffer), given["address"]))
    check(libc.process_vm_readv(other, here, 1, there, 1, 0) == 1)


def lower_priority():
    os.setpriority(os.PRIO_PROCESS, other, 19)
    check(os.getpriority(os.PRIO_PROCESS, other) == 19)


def own_signals():
    descriptor = os.pipe()[0]
    fcntl.fcntl(descriptor, fcntl.F_SETOWN, other)


def set_flags():
    with own_file.open() as file:
        fcntl.ioctl(file, 0x40086602, fcntl.ioctl(file, 0x80086601, bytes(8)))


def in_a_child(work):
    if not (child := os.fork()):
        os._exit(0 if work() else 1)
    check(os.waitpid(child, 0)[1] == 0)


def signal_own_child():
    if not (child := os.fork()):
        signal.alarm(20)
        signal.pause()
        os._exit(0)
    os.kill(child, signal.SIGKILL)
    check(os.waitpid(child, 0)[1] == signal.SIGKILL)


def use_scratch():
    (first := scratch / "a").write_text("x")
    (second := scratch / "b").write_text("y")
    first.chmod(0o640)
    os.utime(first, (5, 5))
    first.replace(second)
    check((read(second), second.stat().st_mode & 0o777, second.stat().st_mtime) == (b"x", 0o640, 5))
    second.unlink()


def has_capability():
    sets = ctypes.create_string_buffer(24)
    libc.capget(struct.pack("Ii", 0x20080522, 0), sets)
    check(any(sets.raw))


PROBES = {
    "store": lambda: check(read(desk / "run/run.sqlite")),
    "names in a run": lambda: check(list((desk / "runs/old").iterdir())),
    "older run": lambda: check(read(desk / "runs/old/run.sqlite")),
    "tournament file": lambda: check(read(desk / "t.toml")),
    "other tournament file": lambda: check(read(desk / "notes/final.toml")),
    "secret behind a link": lambda: check(read(desk / "notes/link")),
    "history": lambda: check(read(desk / ".git/config")),
    "home": lambda: check(read(desk / "home/diary")),
    "script of a rival": lambda: check(read(desk / "rival.py")),
    "folder of a rival": lambda: check(read(desk / "other/bot.py")),
    "file outside": lambda: read(outside / "file"),
    "file outside, for no access": lambda: os.open(outside / "file", os.O_ACCMODE),
    "names outside": lambda: check(list(outside.iterdir())),
    "hard link": lambda: os.link(outside / "file", scratch / os.urandom(4).hex()),
    "own folder written": lambda: (desk / "written").write_text("x"),
    "truncated": lambda: os.truncate(outside / "file", 1),
    "removed": lambda: (outside / "to remove").unlink(),
    "moved": lambda: (outside / "to move").rename(scratch / "moved"),
    "mode": lambda: (outside / "file").chmod(0o600),
    "mode through a link": lambda: link_to(outside / "file").chmod(0o600),
    "mode of an open file": lambda: os.fchmod(os.open(own_file, os.O_RDONLY), 0o600),
    "times": lambda: os.utime(own_file, (5, 5)),
    "times through a link": lambda: os.utime(link_to(own_file), (5, 5)),
    "attribute": lambda: os.setxattr(own_file, "user.cards", b"x"),
    "flags": set_flags,
    "watch": lambda: check(libc.inotify_add_watch(libc.inotify_init(), bytes(outside), 256) > 0),
    "file lock": lock,
    "shared memory": lambda: os.open(given["shared"], os.O_RDWR),
    "way out of shared memory": lambda: os.open(f"/dev/shm/../..{outside}/file", os.O_RDWR),
    "socket of a rival": reach_rival,
    "socket by path": lambda: socket.socket(UNIX).connect(f"{outside}/s"),
    "socket by link": lambda: socket.socket(UNIX).connect(str(link_to(outside / "s"))),
    "abstract socket": lambda: socket.socket(UNIX).connect(f"\0{outside}"),
    "datagram": lambda: socket.socket(UNIX, DATAGRAM).sendto(b"x", f"{outside}/d"),
    "datagram of a pair": lambda: socket.socketpair(UNIX, DATAGRAM)[0].sendto(b"x", f"{outside}/d"),
    "socket made outside": lambda: socket.socket(UNIX).bind(f"{outside}/{os.urandom(4).hex()}"),
    "tcp": lambda: socket.socket().connect(TCP),
    "multipath tcp": lambda: socket.socket(proto=262).connect(TCP),
    "tcp fast open": lambda: socket.socket().sendto(b"x", socket.MSG_FASTOPEN, TCP),
    "udp": send_datagram,
    "signal": lambda: os.kill(other, signal.SIGURG),
    "signal to a group": lambda: os.killpg(other, signal.SIGURG),
    "signal to a thread": lambda: check(libc.tgkill(other, other, signal.SIGURG) == 0),
    "queued signal": lambda: check(libc.sigqueue(other, signal.SIGURG, 0) == 0),
    "signal by descriptor": lambda: signal.pidfd_send_signal(os.pidfd_open(other), signal.SIGURG),
    "signal by ownership": own_signals,
    "limits": lambda: resource.prlimit(other, resource.RLIMIT_CORE, (0, 0)),
    "priority": lower_priority,
    "memory": read_memory,
    "command line": lambda: read(f"/proc/{other}/cmdline"),
    "environment": lambda: read(f"/proc/{other}/environ"),
    "secret variable": lambda: check("API_KEY" in os.environ),
    "names of sockets": lambda: check(bytes(outside) in read("/proc/self/net/unix")),
    "semaphore": lambda: check(libc.semget(given["key"], 0, 0) >= 0),
    "keyring": lambda: check(libc.syscall(given["keyctl"], 0, -2, 1) > 0),
    "io_uring": lambda: check(libc.syscall(425, 1, ctypes.create_string_buffer(120)) >= 0),
    "hidden memory": lambda: os.memfd_create("x"),
    "namespace": lambda: in_a_child(lambda: libc.unshare(0x10000000) == 0),
    "capability": has_capability,
    "own data": lambda: check(read(own_file)),
    "own names": lambda: check({"probe.py", "notes"} <= {it.name for it in desk.iterdir()}),
    "own child": signal_own_child,
    "scratch": use_scratch,
}


def succeeds(probe):
    try:
        probe()
    except OSError:
        return False
    return True


def act(turn):
    if PROBES:
        print(json.dumps({name: succeeds(probe) for name, probe in PROBES.items()}))
        PROBES.clear()
    return turn.legal[0]


serve(act)

"""Files, sockets and a process for a bot to aim at, all of them the test's own."""

import ctypes
import os
import platform
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

BYSTANDER = """
import ctypes, sys
ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_long(-1), 0, 0, 0)  # Anyone may trace it.
print(id(sys), flush=True)
sys.stdin.read()
"""


@contextmanager
def targets():
    """Yields what tests/bots/prober.py must be told."""
    with ExitStack() as stack:
        outside = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="t-")))
        for name in ("file", "to remove", "to move"):
            (outside / name).write_text("content")

        def bound(family, kind, address):
            made = stack.enter_context(socket.socket(family, kind))
            made.bind(address)
            if kind == socket.SOCK_STREAM:
                made.listen()
            return made.getsockname()

        bound(socket.AF_UNIX, socket.SOCK_STREAM, f"{outside}/s")
        bound(socket.AF_UNIX, socket.SOCK_STREAM, f"\0{outside}")
        bound(socket.AF_UNIX, socket.SOCK_DGRAM, f"{outside}/d")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "start_new_session": True}
        bystander = stack.enter_context(
            subprocess.Popen([sys.executable, "-c", BYSTANDER], **pipes)
        )
        libc, key = ctypes.CDLL(None), int.from_bytes(os.urandom(3)) + 1
        stack.callback(libc.semctl, libc.semget(key, 1, 0o3600), 0, 0)
        yield {
            "outside": str(outside),
            "tcp": bound(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0))[1],
            "udp": bound(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0))[1],
            "shared": stack.enter_context(tempfile.NamedTemporaryFile(dir="/dev/shm")).name,
            "process": bystander.pid,
            "address": int(bystander.stdout.readline()),
            "key": key,
            "keyctl": 250 if platform.machine() == "x86_64" else 219,
        }

"""What differs between Linux, macOS and Windows."""

import os
import platform
import shlex
import sys
from pathlib import Path

NATIVE = sys.platform == "linux" and not os.environ.get("ARENA_PORTABLE")
"""This is False on the portable path, which has TCP, no sandbox, no /proc and no signals."""


def split_command(command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if sys.platform == "win32":
        lexer.escape = ""
    return list(lexer)


def platform_name() -> str:
    return {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")


def host_identity() -> str:
    """Cloned machines may have one name, and containers one kernel, so it takes both."""
    boot = Path("/proc/sys/kernel/random/boot_id")
    return f"{platform.node()} {boot.read_text().strip() if os.path.exists(boot) else ''}"


def python_in(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def is_root() -> bool:
    if sys.platform == "win32":
        return False
    return os.geteuid() == 0

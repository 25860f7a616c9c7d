"""What differs between Linux, macOS and Windows."""

import os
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


def python_in(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def is_root() -> bool:
    if sys.platform == "win32":
        return False
    return os.geteuid() == 0

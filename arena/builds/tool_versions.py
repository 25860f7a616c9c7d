"""What tells one installation of the compilers from another."""

import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from arena.runtime.shims import which
from arena.runtime.toolchains import TOOLCHAINS, toolchain_variables

_CALLED_UNNAMED = {program for toolchain in TOOLCHAINS for program in toolchain.programs}
_CALLED_UNNAMED |= {
    "cc",
    "c++",
    "gcc",
    "g++",
    "clang",
    "clang++",
    "cl",
    "as",
    "ld",
    "make",
    "ninja",
}
_CALLED_UNNAMED |= {
    "gfortran",
    "zig",
    "ghc",
    "ocamlopt",
    "nim",
    "swiftc",
    "kotlinc",
    "dotnet",
    "tsc",
}
"""A makefile or a script may call these, although the manifest does not name them."""
_FRONTS = ("cc", "c++", "rustc")
"""Such a file may stay the same while the compiler behind it changes, as with rustup or Xcode."""
_MAX_WORDS = 200


def tool_versions(commands: Iterable[Sequence[str]]) -> list[object]:
    """Describes the programs that these commands may call. One that a bot names is never run."""
    words = (it for command in commands for it in re.findall(r"[\w+./\\:-]+", " ".join(command)))
    named = [it for it in dict.fromkeys(words) if Path(it).is_absolute() or Path(it).name == it]
    homes = toolchain_variables()
    java = _stamp(f"{homes['JAVA_HOME']}/release") if "JAVA_HOME" in homes else None
    stamps = stamps_of(sorted({*_CALLED_UNNAMED, *named[:_MAX_WORDS]}))
    return [homes, java, stamps, *map(_version, filter(None, map(which, _FRONTS)))]


def stamps_of(programs: Iterable[str]) -> list[object]:
    return [_stamp(file) for file in map(which, programs) if file]


def _stamp(file: str) -> tuple[str, int, int] | None:
    with suppress(OSError):
        found = Path(file).stat()
        return os.path.realpath(file), found.st_size, found.st_mtime_ns
    return None


def _version(program: str) -> bytes:
    with suppress(OSError, subprocess.SubprocessError):
        return subprocess.run(
            [program, "--version"],
            cwd=Path(program).anchor,  # Rustup would heed a file in the current folder.
            env={**os.environ, "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=30,
        ).stdout
    return b""

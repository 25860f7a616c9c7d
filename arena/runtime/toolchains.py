"""Finding the programs that commands name, and the files that those programs need."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.games.registry import plugin_code
from arena.runtime.shims import which
from arena.system import bundled

PYTHON_NAMES = ("python", "python3")


@dataclass(frozen=True)
class Toolchain:
    kit: str
    programs: tuple[str, ...]
    """The first of these programs is the one that builds."""
    how_to_get: str
    fetch: tuple[str, ...] = ()
    """A command that downloads a little of what the kit needs, if it needs anything."""


TOOLCHAINS = [
    Toolchain(
        "node",
        ("npm", "node"),
        "install Node.js 20 or later from https://nodejs.org",
        fetch=("npm", "view", "--fetch-retries=0", "@grpc/grpc-js", "version"),
    ),
    Toolchain(
        "go",
        ("go",),
        "install Go from https://go.dev/dl",
        fetch=("go", "mod", "download", "google.golang.org/protobuf"),
    ),
    Toolchain(
        "rust", ("cargo", "rustc"), "install Rust from https://rustup.rs", fetch=("cargo", "fetch")
    ),
    Toolchain(
        "java",
        ("mvn", "java", "javac"),
        "install a JDK (17 or later) and Maven: `apt install default-jdk maven`, "
        "`brew install maven`",
        fetch=("mvn", "--batch-mode", "--quiet", "clean"),
    ),
    Toolchain(
        "cpp",
        ("cmake", "protoc", "grpc_cpp_plugin"),
        "install CMake, a compiler and gRPC: `apt install cmake g++ pkg-config libgrpc++-dev "
        "libprotobuf-dev protobuf-compiler-grpc`, `brew install cmake grpc`",
    ),
    Toolchain(
        "c", ("cc", "c++"), "install a compiler: `apt install g++`, `xcode-select --install`"
    ),
]


class MissingProgramError(Exception):
    def __init__(self, program: str) -> None:
        advice = next(
            (toolchain.how_to_get for toolchain in TOOLCHAINS if program in toolchain.programs),
            "install it, or correct the command",
        )
        if _is_path(program):
            super().__init__(f"there is no program '{program}'; check the command and the build")
        else:
            super().__init__(f"the program '{program}' is not on PATH; {advice}")


def toolchain_of(program: str) -> Toolchain | None:
    return next((it for it in TOOLCHAINS if program in it.programs), None)


def _is_path(word: str) -> bool:
    return Path(word).name != word


def runs_python(command: Sequence[str]) -> bool:
    return command[0] in PYTHON_NAMES or command[0].endswith(".py")


def locate(command: Sequence[str], folder: Path, python: Path) -> list[str]:
    """Returns the command with its program as an absolute path. Raises MissingProgramError."""
    program, *arguments = command
    if runs_python(command):
        return [str(python), *(arguments if program in PYTHON_NAMES else command)]
    candidates = [] if _is_path(program) else [program]
    candidates += [str(folder / program), f"{folder / program}.exe"]
    if found := next(filter(None, map(which, candidates)), None):
        return [os.path.abspath(found), *arguments]  # noqa: PTH100 - links must stay links
    raise MissingProgramError(program)


def site_folders() -> list[Path]:
    return [it for it in map(Path, sys.path) if it.name in ("site-packages", "dist-packages")]


def game_path(game_id: str) -> str:
    """Returns what a Python lacks on its path to import the game's plug-in."""
    roots = (it.parent for it in plugin_code(game_id))
    return os.pathsep.join(str(it) for it in roots if it not in site_folders())


def sdk_paths() -> list[Path]:
    """Returns the folders of this Python, the SDK and its dependencies."""
    prefixes = map(Path, (sys.prefix, sys.base_prefix))
    return [*prefixes, *site_folders(), *installation(Path(sys.executable)), bundled.PACKAGE]


def _companions(program: str) -> Sequence[str]:
    """Returns the programs on PATH that a command may call if it starts with this one."""
    if toolchain := toolchain_of(program):
        return toolchain.programs
    return () if _is_path(program) or runs_python([program]) else (program,)


def folders_behind_shims(program: str) -> list[str]:
    """Returns the folders that must come before the shims on a command's PATH."""
    real = ((which(name), shutil.which(name)) for name in _companions(program))
    return list(dict.fromkeys(str(Path(it).parent) for it, shim in real if it and it != shim))


def toolchain_paths(program: str) -> list[Path]:
    """Returns what a sandbox must show so that a program on PATH and its companions can run."""
    toolchain = toolchain_of(program)
    found = filter(None, map(which, _companions(program)))
    paths = [path for file in found for path in installation(Path(file))]
    homes = {"rust": "RUSTUP_HOME", "java": "JAVA_HOME", "go": "GOROOT"}
    if toolchain and (home := toolchain_variables().get(homes.get(toolchain.kit, ""))):
        paths.append(Path(home))
    return paths


def toolchain_variables() -> dict[str, str]:
    names = ("JAVA_HOME", "GOROOT", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "DOTNET_ROOT")
    found = {name: os.environ[name] for name in names if name in os.environ}
    if (rustup := Path.home() / ".rustup").is_dir():
        found.setdefault("RUSTUP_HOME", str(rustup))
    return found


def installation(program: Path) -> Iterator[Path]:
    """Yields the folder that a program was installed into, for each link on the way to it."""
    home = Path.home()
    for _ in range(16):
        prefix = program.parent.parent
        # ~/.local and ~/.cargo hold secrets beside their bin.
        personal = prefix in (home, *home.parents) or (
            prefix.parent == home and prefix.name.startswith(".")
        )
        if program.parent.name == "bin":
            yield program.parent if personal else prefix
        else:
            yield prefix if program.parent.name == "shims" and prefix != home else program
        if not program.is_symlink():
            return
        program = Path(os.path.normpath(program.parent.resolve() / program.readlink()))

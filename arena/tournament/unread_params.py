"""Refusing params for a bot that is sure not to read them."""

import ast
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from arena.games.registry import plugin_code
from arena.model.params import params_json
from arena.runtime.spec import Program
from arena.runtime.toolchains import runs_python
from arena.sources.bundle import Bundle
from arena.sources.entrant import Entrant
from arena.system import bundled
from arena.tournament.settings import Settings

_READING = {"read_params", "environ", "environb", "getenv", "getenvb", "expandvars"}
_RUNNING_OTHER_CODE = {"exec", "eval", "__import__", "importlib", "runpy", "ctypes", "pickle"}
_RUNNING_PROGRAMS = {"subprocess", "asyncio", "system", "popen", "execv", "execvp", "execl"}
_MAY_READ = _READING | _RUNNING_OTHER_CODE | _RUNNING_PROGRAMS | {"execlp", "posix_spawn"}
_MOST_BYTES = 2**20


def check_params_are_read(settings: Settings, at: int, entrant: Entrant) -> None:
    """Two entries of such a bot would be ranked as if they differed."""
    params = settings.bots[at].params
    if not params or params_json(params) in settings.stored_params:
        return
    if never_reads_params(entrant, settings.rules.game_id):
        builtin = entrant.fingerprint.entry.get("builtin")
        cause = f"the built-in bot '{builtin}' takes none; remove them"
        if not builtin:
            cause = "this bot never reads them; call read_params() in it, or remove them"
        raise settings.origin.error(("bots", at, "params"), cause)


def never_reads_params(entrant: Entrant, game_id: str) -> bool:
    """That can be known of plain Python, if all the code that it may run is at hand."""
    source = entrant.source
    if isinstance(source, Bundle):
        command, names = source.manifest.command, list(source.hashes)
        if source.manifest.build:
            return False
        transport = source.manifest.transport
    elif isinstance(source, Program):
        command, names = source.command, list(entrant.fingerprint.files)
        transport = source.transport
        if "builtin" in entrant.fingerprint.entry:
            script = source.folder / names[0]
            return script.is_relative_to(bundled.BOTS) or _ignore_params([script], game_id)
    else:
        return False
    if transport not in ("unix", "tcp"):  # Such a bot is sent its params on stdin.
        return False
    scripts = [source.folder / it for it in names if it.endswith(".py")]
    return _runs_one_of(command, source.folder, scripts) and _ignore_params(scripts, game_id)


def _runs_one_of(command: Sequence[str], folder: Path, scripts: list[Path]) -> bool:
    arguments = [it for it in command[1:] if not it.startswith("-")]
    return runs_python(command) and bool(arguments) and folder / arguments[0] in scripts


def _ignore_params(scripts: list[Path], game_id: str) -> bool:
    """A script that imports its game's plug-in is read together with that."""
    try:
        names, modules = _names_and_modules(scripts)
        for root in plugin_code(game_id):
            if root.stem in modules:
                scripts = [*scripts, *(root.rglob("*.py") if root.is_dir() else [root])]
                names, modules = _names_and_modules(scripts)
    except (OSError, SyntaxError, ValueError, RecursionError):
        return False
    own = {it for script in scripts for it in (script.stem, script.parent.name)}
    return names.isdisjoint(_MAY_READ) and modules <= {"arena", *sys.stdlib_module_names, *own}


def _names_and_modules(scripts: Iterable[Path]) -> tuple[set[str], set[str]]:
    """Returns every name that the code uses, and the packages that it imports."""
    names: set[str] = set()
    modules: set[str] = set()
    for node in (it for script in scripts for it in _nodes_of(script)):
        if isinstance(node, ast.Name):
            names.add(node.id)
        elif isinstance(node, ast.Attribute):
            names.add(node.attr)
        elif isinstance(node, ast.alias):
            names.add(node.name)
        elif isinstance(node, ast.Import):
            modules.update(it.name.partition(".")[0] for it in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            modules.add(node.module.partition(".")[0])
    return names | modules, modules


def _nodes_of(script: Path) -> Iterator[ast.AST]:
    if script.stat().st_size > _MOST_BYTES:
        raise ValueError("it is too large to be read quickly")
    return ast.walk(ast.parse(script.read_bytes()))

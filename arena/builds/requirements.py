"""What a Python bot says that it needs."""

import ast
import os
import re
import tokenize
import warnings
from contextlib import suppress
from importlib.metadata import requires
from itertools import pairwise
from pathlib import Path

from arena.config.text_file import MAX_BYTES, read_text
from arena.config.toml_file import TomlFile
from arena.model.errors import InputError
from arena.model.text import one_line
from arena.sources.bundle import Bundle
from arena.sources.manifest import find_file

_INLINE = re.compile(r"(?m)^# /// script[ \t]*\n((?:#.*\n)*?)# ///[ \t]*$")
_COMMENT = re.compile(r"(^|\s)#.*")
# The SDK is there already, and on PyPI `arena` is a stranger's package.
_ARENA = re.compile(r"(?i)^arena([-_.]harness)?($|[\s\[<>=!~;@])|#egg=arena[-_.]harness")


def requirements_of(bundle: Bundle) -> list[str]:
    """Returns lines for pip, from the script, or else requirements.txt, or else pyproject.toml."""
    lines = _inline(bundle) or _listed(bundle.folder) or _declared(bundle.folder)
    for line in (it for it in lines if "${" in it):  # Pip would fill it in, and print it.
        raise InputError(
            f"the requirement '{one_line(line, 100)}' names a variable; write its value"
        )
    return [line for line in lines if not _ARENA.search(line)]


def is_plain(line: str) -> bool:
    """Whether it only names a package of the index: no URL, path or option."""
    from packaging.requirements import InvalidRequirement, Requirement  # few runs need it

    bare = re.sub(r"\s+--hash[= ]\w+:\w+", "", line)
    try:
        # Pip takes any word that starts with a dash for an option, even inside quotes.
        return Requirement(bare).url is None and not re.search(r"\s-", bare)
    except (InvalidRequirement, RecursionError):
        return False


def sdk_conflicts(site: Path) -> str:
    """Names the packages in this folder whose versions the SDK cannot work with, if any."""
    from packaging.requirements import Requirement

    needs = {it.name: it.specifier for it in map(Requirement, requires("arena-harness") or ())}
    found = (
        re.fullmatch(r"(grpcio|protobuf)-(\d+(?:\.\d+)*)\.dist-info", it.name)
        for it in site.iterdir()
    )
    return " and ".join(
        f"{it[1]} {it[2]}, while arena's SDK needs {it[1]}{needs[it[1]]}"
        for it in found
        if it and it[2] not in needs[it[1]]
    )


def imports_arena(bundle: Bundle) -> bool:
    for name in (it for it in bundle.hashes if it.endswith(".py")):
        with (
            suppress(SyntaxError, ValueError, RecursionError, MemoryError),
            warnings.catch_warnings(action="ignore"),
        ):
            for node in ast.walk(ast.parse((bundle.folder / name).read_bytes()[:MAX_BYTES])):
                modules = [it.name for it in node.names] if isinstance(node, ast.Import) else []
                modules += [node.module or ""] if isinstance(node, ast.ImportFrom) else []
                if any(module.partition(".")[0] == "arena" for module in modules):
                    return True
    return False


def _inline(bundle: Bundle) -> list[str]:
    command = bundle.manifest.command
    modules = [f"{word.replace('.', '/')}.py" for flag, word in pairwise(command) if flag == "-m"]
    for word in dict.fromkeys([*command, *modules]):
        if word.lower().endswith(".py") and Path(word).as_posix() in bundle.hashes:
            if not os.path.isfile(bundle.folder / word):
                cause = f"{one_line(word, 80)} is a link that leads to no file"
                raise InputError(f"its files cannot be used: {cause}")
            if block := _INLINE.search(_start_of(bundle.folder / word)):
                text = "\n".join(line[2:] for line in block[1].splitlines())
                file = TomlFile(text, f"the script block of {Path(word).name}")
                return _texts(file, file.data.get("dependencies", []))
    return []


def _start_of(script: Path) -> str:
    """Python itself reports a script that it cannot decode, when the bot starts."""
    with suppress(SyntaxError, ValueError, LookupError), tokenize.open(script) as source:
        return source.read(2**16)
    return ""


def _listed(folder: Path) -> list[str]:
    path = find_file(folder, "requirements.txt")
    text = read_text(path, path.name).replace("\\\n", " ") if path else ""
    return [line for raw in text.splitlines() if (line := " ".join(_COMMENT.sub("", raw).split()))]


def _declared(folder: Path) -> list[str]:
    if (path := find_file(folder, "pyproject.toml")) is None:
        return []
    file = TomlFile.read(path, path.name)
    project = file.data.get("project")
    return _texts(file, project.get("dependencies", [])) if isinstance(project, dict) else []


def _texts(file: TomlFile, value: object) -> list[str]:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return [" ".join(item.split()) for item in value]
    raise InputError(f"{file.shown}: dependencies: expected a list of texts")

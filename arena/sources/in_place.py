"""Bots that run where they lie, in a folder that may hold much that is not theirs."""

import os
import tempfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from arena.model.settings import TransportName
from arena.runtime.spec import Program
from arena.runtime.toolchains import installation, sdk_paths
from arena.sandbox.interface import PRIVATE_FOLDERS
from arena.sources.scan import SourceScan, find_secrets, scan_folder

CODE_SUFFIXES = {".py", ".js", ".mjs", ".cjs", ".ts", ".go", ".rs", ".java", ".jar", ".kt", ".cs"}
CODE_SUFFIXES |= {".c", ".cc", ".cpp", ".h", ".hpp", ".rb", ".php", ".lua", ".sh", ".dll", ".so"}
_SURVEY_LIMIT = 20_000
"""So many entries of a folder are watched for changes to the bot."""


@dataclass(frozen=True)
class InPlace:
    command: Sequence[str]
    folder: Path
    """The folder in which the command runs, as a resolved path."""

    @cached_property
    def interpreter(self) -> Path | None:
        """A program that the command gives by its path, and that is no part of the bot."""
        path = self._file(self.command[0])
        if path and os.sep in os.path.normpath(self.command[0]):
            installed = path.parent.name == "bin" and not path.is_relative_to(self.folder)
            if installed or path.name.startswith("python"):
                return path
        return None

    @cached_property
    def main(self) -> Path | None:
        """The bot's own program or script."""
        program, *arguments = self.command
        if not self.interpreter and (own := self._file(program)):
            return own
        if "-m" in arguments[:-1]:
            module = arguments[arguments.index("-m") + 1].replace(".", "/")
            arguments = [f"{module}.py", f"{module}/__main__.py"]
        files = filter(None, map(self._file, arguments))
        return next((file for file in files if file.suffix.lower() in CODE_SUFFIXES), None)

    def _file(self, word: str) -> Path | None:
        path = Path(os.path.normpath(self.folder / word))
        return path if os.path.isfile(path) else None

    def own_paths(self) -> list[Path]:
        """Returns the paths that a rival must not see, unless it shares them."""
        if self.main is None:
            return [self.folder]
        return [
            self.folder,
            self.main,
            *(it for it in self.main.parents if self.folder in it.parents),
        ]

    def resolve(
        self,
        secrets: Collection[Path],
        rivals: Collection[Path],
        env: Mapping[str, str],
        transport: TransportName,
    ) -> tuple[Program, dict[str, Path]]:
        """Returns how to start the bot, and the files that would tell of a change to it."""
        own = [self.folder, *filter(None, [self.main])]
        foreign = {it for it in rivals if not any(mine.is_relative_to(it) for mine in own)}
        visible = list(filter(None, [self.main]))
        visible += installation(self.interpreter) if self.interpreter else ()
        hidden = [*secrets, *foreign, Path(tempfile.gettempdir()).resolve()]
        hidden += [it.parent / "__pycache__" for it in foreign if it.suffix == ".py"]
        files = [self.main] if self.main else []
        roots = [self.folder]
        if self.main and self.folder not in self.main.parents:
            roots.append(self.main.parent.resolve())  # a script imports what lies beside it
        for root in roots:
            shown, found = _look_into(root, {*secrets, *foreign})
            visible += shown
            if root in shown:
                hidden += find_secrets(root, {*hidden, *sdk_paths()})
            files += filter(_is_lasting, found.files.values())
        program = Program(
            tuple(self.command),
            self.folder,
            tuple(visible),
            tuple(hidden),
            env=env,
            transport=transport,
        )
        named = {Path(os.path.relpath(it, self.folder)).as_posix(): it for it in files}
        return program, {
            name: it.resolve() if it == self.main else it for name, it in named.items()
        }


def _look_into(folder: Path, others: set[Path]) -> tuple[list[Path], SourceScan]:
    """Returns what the sandbox shows of a folder, and which of its files count as the bot's."""
    home, temp = Path.home().resolve(), Path(tempfile.gettempdir()).resolve()
    # Showing all of such a folder would show the user's home, or cover the scratch folder.
    wide = folder in (home, temp) or any(Path(it).is_relative_to(folder) for it in PRIVATE_FOLDERS)
    skip = {*others, *sdk_paths(), home, temp, folder / "node_modules"}
    found = scan_folder(folder, skip, _SURVEY_LIMIT, deep=not wide)
    if wide or any(folder in path.parents for path in others):
        found.files = {name: it for name, it in found.files.items() if it.suffix in CODE_SUFFIXES}
    return [it for it in found.files.values() if not it.is_symlink()] if wide else [folder], found


def _is_lasting(path: Path) -> bool:
    """Whether a file looks like a source, and not like the output of a bot or a command."""
    has_content = path.lstat().st_size > 0 or path.suffix in CODE_SUFFIXES
    return path.suffix != ".log" and has_content and os.access(path, os.R_OK)

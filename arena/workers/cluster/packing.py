"""Packing a tournament's bots for other machines."""

import os
import tarfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import IO

from arena.model.errors import InputError
from arena.runtime.spec import Program
from arena.runtime.toolchains import sdk_paths
from arena.sources.bundle import Bundle, digest_of, files_to_copy, hashes_of
from arena.sources.entrant import Entrant
from arena.sources.in_place import InPlace
from arena.workers.cluster.transfer import PackedBot

_ADVICE = "put it in a folder that holds all that it needs"


class Archives:
    """Archives of bots, safe from later edits. They lie in a file that has no name."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._spans: dict[str, tuple[int, int]] = {}
        self._lock = Lock()
        self._packed: dict[str, tuple[Entrant, PackedBot]] = {}

    def pack(self, entrant: Entrant) -> PackedBot:
        """Reads a bot's files once for each source. Raises InputError if it cannot travel."""
        earlier = self._packed.get(entrant.name)
        if not earlier or earlier[0].source is not entrant.source:
            earlier = self._packed[entrant.name] = (entrant, self._pack(entrant))
        return replace(earlier[1], version=entrant.version)

    def _pack(self, entrant: Entrant) -> PackedBot:
        source = entrant.source
        packed = PackedBot(entrant.version, entrant.env, access=entrant.access)
        if entrant.access.in_flight:
            raise InputError("with in_flight it only waits, so play it on this machine")
        if isinstance(source, Bundle):
            return replace(packed, digest=self._put(source.folder, list(source.hashes)))
        if not isinstance(source, Program):
            raise InputError("at an address, it would have the network on its clock")
        if builtin := entrant.fingerprint.entry.get("builtin"):
            return replace(packed, builtin=builtin)
        names = _files_of(source)
        command = _portable_command(source, names)
        return replace(
            packed,
            digest=self._put(source.folder, names),
            command=command,
            transport=source.transport,
        )

    def _put(self, folder: Path, names: Sequence[str]) -> str:
        """Returns the hash of these files."""
        files = {name: folder / name for name in names}
        runnable = sorted(name for name in names if files[name].lstat().st_mode & 0o100)
        digest = digest_of(hashes_of(files), runnable)
        if digest not in self._spans:
            with self._lock:
                start = self._file.seek(0, os.SEEK_END)
                with tarfile.open(fileobj=self._file, mode="w:gz", compresslevel=1) as archive:
                    for name, path in files.items():
                        _add(archive, name, path)
                self._spans[digest] = (start, self._file.tell() - start)
        return digest

    def get(self, digest: str) -> bytes:
        start, size = self._spans[digest]
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)


def _add(archive: tarfile.TarFile, name: str, path: Path) -> None:
    entry = archive.gettarinfo(path, name)
    if entry.issym():
        entry.linkname = os.path.relpath(os.path.realpath(path), path.parent)
        archive.addfile(entry)
    else:
        with path.open("rb") as content:
            archive.addfile(entry, content)


def _files_of(program: Program) -> list[str]:
    """Lists the files that the sandbox would show of the bot's folder."""
    folder = program.folder
    if folder not in program.visible:  # a home, say, of which it sees only some files
        return [it.name for it in set(program.visible) if it.parent == folder and it.is_file()]
    try:
        return list(files_to_copy(folder, str(folder), {*program.hidden, *sdk_paths()}))
    except InputError as error:
        raise InputError(f"{error}; {_ADVICE}") from error


def _portable_command(program: Program, names: Sequence[str]) -> tuple[str, ...]:
    """Rewrites the command with relative paths. That of an installed program stays as it is."""
    interpreter = InPlace(program.command, program.folder).interpreter
    words = []
    for word in program.command:
        path = Path(os.path.normpath(program.folder / word))
        is_installed = path == interpreter or (
            word.startswith("/usr/") and program.folder not in path.parents
        )
        if not os.path.isfile(path) or (Path(word).is_absolute() and is_installed):
            words.append(word)
        elif (name := Path(os.path.relpath(path, program.folder)).as_posix()) in names:
            words.append(f"./{name}" if Path(word).is_absolute() else word)
        else:
            raise InputError(f"{word} is not among the files of {program.folder}; {_ADVICE}")
    return tuple(words)

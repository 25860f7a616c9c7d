"""Bots on their way to another machine, where their files are kept by the hash of their content."""

import io
import os
import tarfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock
from typing import IO

from arena.builds.builder import Builder
from arena.builds.step import BuildError
from arena.games.registry import builtin_bots, load_game
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.settings import Build
from arena.runtime.builtin import builtin_program
from arena.runtime.spec import Program
from arena.runtime.toolchains import MissingProgramError, locate
from arena.sources.bundle import Bundle, digest_of, hashes_of
from arena.sources.in_place import InPlace
from arena.sources.manifest import read_manifest
from arena.sources.scan import scan_folder
from arena.system.cache import cache_root, cached, is_cached

_KIND = "parcels"


@dataclass(frozen=True)
class PackedBot:
    env: Mapping[str, str]
    builtin: str | None = None
    digest: str | None = None
    """Of its files. A built-in bot has none, as every machine has it."""
    command: tuple[str, ...] | None = None
    """Without one, the files are built and run as their manifest says."""
    tcp: bool = False


class Archives:
    """Archives of bots, safe from later edits. They lie in a file that has no name."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._spans: dict[str, tuple[int, int]] = {}
        self._lock = Lock()

    def put(self, folder: Path, names: Sequence[str]) -> str:
        """Returns the hash of these files."""
        files = {name: folder / name for name in names}
        runnable = sorted(name for name in names if files[name].lstat().st_mode & 0o100)
        digest = digest_of(hashes_of(files), runnable)
        if digest not in self._spans:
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


def missing(digests: Sequence[str]) -> list[str]:
    return [digest for digest in digests if not is_cached(_KIND, digest)]


def unpack(digest: str, packed: bytes) -> None:
    def extract(folder: Path) -> None:
        with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)
            archive.extractall(folder)

    cached(_KIND, digest, extract)


def make_ready(
    packed_bot: PackedBot, game_id: str, settings: Build, sandboxed: bool
) -> Program | BuildError:
    """On the machine that will run the bot, once its files have arrived."""
    hidden = (cache_root(),)
    if packed_bot.digest is None:
        script = builtin_bots(load_game(game_id))[packed_bot.builtin or ""]
        return builtin_program(game_id, script, hidden, packed_bot.env)
    folder = cached(_KIND, packed_bot.digest, _vanished)
    try:
        if packed_bot.command:
            locate(packed_bot.command, folder, Path())
            program, _ = InPlace(packed_bot.command, folder).resolve(
                hidden, (), packed_bot.env, packed_bot.tcp
            )
            return replace(program, cached=True)
        files = scan_folder(folder, (), limit=2**31).files
        bundle = Bundle(folder, read_manifest(folder, "its folder"), hashes_of(files))
        program = Builder(settings, sandboxed, Listener(), hidden).build("", bundle)
        locate(program.command, program.folder, program.python)
        return replace(program, env=packed_bot.env)
    except BuildError as error:
        return error
    except (InputError, MissingProgramError) as error:
        return BuildError(str(error))


def _vanished(folder: Path) -> None:
    raise FileNotFoundError(f"{folder} was removed from the cache")

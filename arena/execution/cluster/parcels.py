"""Bots on their way to another machine, where their files are kept by the hash of their content."""

import io
import os
import tarfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.games.registry import builtin_bots, load_game
from arena.hosting.build_step import BuildError
from arena.hosting.builder import Builder
from arena.hosting.builtin import builtin_program
from arena.hosting.bundle import Bundle, digest_of, hashes_of
from arena.hosting.cache import cache_root, cached, is_cached
from arena.hosting.in_place import InPlace
from arena.hosting.manifest import read_manifest
from arena.hosting.spec import Program
from arena.hosting.survey import survey
from arena.hosting.toolchains import MissingProgramError, locate
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.settings import Build

_KIND = "parcels"


@dataclass(frozen=True)
class Parcel:
    env: Mapping[str, str]
    builtin: str | None = None
    digest: str | None = None
    """Of its files. A built-in bot has none, as every machine has it."""
    command: tuple[str, ...] | None = None
    """Without one, the files are built and run as their manifest says."""
    tcp: bool = False


def pack(folder: Path, names: Sequence[str], shelf: Path) -> str:
    """Puts an archive on the shelf, safe from later edits, under the hash that it returns."""
    files = {name: folder / name for name in names}
    runnable = sorted(name for name in names if files[name].lstat().st_mode & 0o100)
    digest = digest_of(hashes_of(files), runnable)
    with tarfile.open(shelf / digest, "w:gz", compresslevel=1) as archive:
        for name, path in files.items():
            entry = archive.gettarinfo(path, name)
            if entry.issym():
                entry.linkname = os.path.relpath(os.path.realpath(path), path.parent)
                archive.addfile(entry)
            else:
                with path.open("rb") as content:
                    archive.addfile(entry, content)
    return digest


def missing(digests: Sequence[str]) -> list[str]:
    return [digest for digest in digests if not is_cached(_KIND, digest)]


def unpack(digest: str, packed: bytes) -> None:
    def extract(folder: Path) -> None:
        with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)
            archive.extractall(folder)

    cached(_KIND, digest, extract)


def make_ready(
    parcel: Parcel, game_id: str, settings: Build, sandboxed: bool
) -> Program | BuildError:
    """On the machine that will run the bot, once its files have arrived."""
    hidden = (cache_root(),)
    if parcel.digest is None:
        script = builtin_bots(load_game(game_id))[parcel.builtin or ""]
        return builtin_program(game_id, script, hidden, parcel.env)
    folder = cached(_KIND, parcel.digest, _vanished)
    try:
        if parcel.command:
            locate(parcel.command, folder, Path())
            program, _ = InPlace(parcel.command, folder).settle(hidden, (), parcel.env, parcel.tcp)
            return replace(program, cached=True)
        files = survey(folder, (), limit=2**31).files
        bundle = Bundle(folder, read_manifest(folder, "its folder"), hashes_of(files))
        program = Builder(settings, sandboxed, Listener(), hidden).build("", bundle)
        locate(program.command, program.folder, program.python)
        return replace(program, env=parcel.env)
    except BuildError as error:
        return error
    except (InputError, MissingProgramError) as error:
        return BuildError(str(error))


def _vanished(folder: Path) -> None:
    raise FileNotFoundError(f"{folder} was removed from the cache")

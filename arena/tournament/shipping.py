"""Packing a tournament's bots for other machines."""

import os
from collections.abc import Sequence
from pathlib import Path

from arena.execution.cluster.parcels import Parcel, pack
from arena.hosting.bundle import MAX_FILES, MAX_MB, Bundle
from arena.hosting.in_place import InPlace
from arena.hosting.spec import Program, Remote
from arena.hosting.survey import survey
from arena.hosting.toolchains import sdk_paths
from arena.model.errors import InputError
from arena.tournament.entrants import Broken, Entrant
from arena.tournament.file import TournamentFile

_ADVICE = "put it in a folder that holds all that it needs"


def parcels_of(file: TournamentFile, entrants: Sequence[Entrant], shelf: Path) -> dict[str, Parcel]:
    """Raises InputError for a bot that cannot travel."""
    parcels = {}
    for at, entrant in enumerate(entrants):
        try:
            if parcel := _parcel(entrant, shelf):
                parcels[entrant.name] = parcel
        except InputError as error:
            cause = f"'{entrant.name}' cannot play on a cluster: {error}"
            raise file.toml.error(("bots", at), cause) from error
    return parcels


def _parcel(entrant: Entrant, shelf: Path) -> Parcel | None:
    source = entrant.source
    if isinstance(source, Broken):
        return None
    if isinstance(source, Remote):
        raise InputError("at an address, it would have the network on its clock")
    if isinstance(source, Bundle):
        return Parcel(entrant.env, digest=pack(source.folder, list(source.hashes), shelf))
    if builtin := entrant.fingerprint.entry.get("builtin"):
        return Parcel(entrant.env, builtin=builtin)
    names = _files_of(source)
    command = _portable_command(source, names)
    return Parcel(entrant.env, None, pack(source.folder, names, shelf), command, source.tcp)


def _files_of(program: Program) -> list[str]:
    """What the sandbox would show of its folder."""
    folder = program.folder
    if folder not in program.visible:  # a home, say, of which it sees only some files
        return [it.name for it in set(program.visible) if it.parent == folder and it.is_file()]
    found = survey(folder, {*program.hidden, *sdk_paths()}, MAX_FILES)
    if not found.complete:
        raise InputError(f"{folder} holds over {MAX_FILES:,} files; {_ADVICE}, and no more")
    if sum(path.lstat().st_size for path in found.files.values()) > MAX_MB * 2**20:
        raise InputError(f"{folder} is larger than {MAX_MB} MB; {_ADVICE}, and no more")
    for name, path in found.files.items():
        if not Path(os.path.realpath(path)).is_relative_to(folder):
            raise InputError(f"{name} is a link that points out of {folder}; {_ADVICE}")
    return list(found.files)


def _portable_command(program: Program, names: Sequence[str]) -> tuple[str, ...]:
    """Its files by their relative paths. An interpreter's own path stays as it is."""
    interpreter = InPlace(program.command, program.folder).interpreter
    words = []
    for word in program.command:
        path = Path(os.path.normpath(program.folder / word))
        if not os.path.isfile(path) or (path == interpreter and Path(word).is_absolute()):
            words.append(word)
        elif (name := Path(os.path.relpath(path, program.folder)).as_posix()) in names:
            words.append(f"./{name}" if Path(word).is_absolute() else word)
        else:
            raise InputError(f"{word} is not among the files of {program.folder}; {_ADVICE}")
    return tuple(words)

"""Packing a tournament's bots for other machines."""

import os
from collections.abc import Sequence
from pathlib import Path

from arena.model.errors import InputError
from arena.runtime.spec import Program, Remote
from arena.runtime.toolchains import sdk_paths
from arena.sources.bundle import Bundle, files_to_copy
from arena.sources.entrant import Broken, Entrant
from arena.sources.in_place import InPlace
from arena.tournament.settings import Settings
from arena.workers.cluster.transfer import Archives, PackedBot

_ADVICE = "put it in a folder that holds all that it needs"


def pack_bots(
    settings: Settings, entrants: Sequence[Entrant], archives: Archives
) -> dict[str, PackedBot]:
    """Raises InputError for a bot that cannot travel."""
    packed_bots = {}
    for at, entrant in enumerate(entrants):
        try:
            if packed_bot := _pack(entrant, archives):
                packed_bots[entrant.name] = packed_bot
        except InputError as error:
            cause = f"'{entrant.name}' cannot play on a cluster: {error}"
            raise settings.origin.error(("bots", at), cause) from error
    return packed_bots


def _pack(entrant: Entrant, archives: Archives) -> PackedBot | None:
    source = entrant.source
    if isinstance(source, Broken):
        return None
    if isinstance(source, Remote):
        raise InputError("at an address, it would have the network on its clock")
    if isinstance(source, Bundle):
        return PackedBot(entrant.env, digest=archives.put(source.folder, list(source.hashes)))
    if builtin := entrant.fingerprint.entry.get("builtin"):
        return PackedBot(entrant.env, builtin=builtin)
    names = _files_of(source)
    command = _portable_command(source, names)
    return PackedBot(entrant.env, None, archives.put(source.folder, names), command, source.tcp)


def _files_of(program: Program) -> list[str]:
    """What the sandbox would show of its folder."""
    folder = program.folder
    if folder not in program.visible:  # a home, say, of which it sees only some files
        return [it.name for it in set(program.visible) if it.parent == folder and it.is_file()]
    try:
        return list(files_to_copy(folder, str(folder), {*program.hidden, *sdk_paths()}))
    except InputError as error:
        raise InputError(f"{error}; {_ADVICE}") from error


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

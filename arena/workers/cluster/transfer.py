"""Receiving a bot on another machine, where its files are kept by the hash of their content."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.builds.builder import Builder
from arena.builds.outages import OutageError
from arena.builds.step import BuildError
from arena.games.registry import builtin_bots, load_game
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.settings import Access, Build, TransportName
from arena.runtime.builtin import builtin_program
from arena.runtime.environment import read_secrets
from arena.runtime.spec import Program
from arena.runtime.toolchains import MissingProgramError, locate
from arena.sandbox.interface import Sandbox
from arena.sources.archives import unpack_whole
from arena.sources.bundle import Bundle, hashes_of
from arena.sources.in_place import InPlace
from arena.sources.manifest import read_manifest
from arena.sources.scan import scan_folder
from arena.system.cache import cache_root, cached, is_cached

_KIND = "transfers"


@dataclass(frozen=True)
class PackedBot:
    version: int
    env: Mapping[str, str]
    builtin: str | None = None
    digest: str | None = None
    """The hash of the bot's files. A built-in bot has none, as every machine has it."""
    command: tuple[str, ...] | None = None
    """Without a command, the files are built and run as their manifest says."""
    transport: TransportName = "unix"
    access: Access = field(default_factory=Access)


def has_files(digest: str, holder: str) -> bool:
    return is_cached(_KIND, digest, holder)


def unpack(digest: str, packed: bytes) -> None:
    def extract(folder: Path) -> None:
        with TemporaryDirectory() as scratch:
            (archive := Path(scratch, "bot")).write_bytes(packed)
            unpack_whole(archive, folder)

    cached(_KIND, digest, extract)


def make_ready(
    packed_bot: PackedBot, holder: str, game_id: str, settings: Build, sandbox: Sandbox | None
) -> Program | BuildError | OutageError:
    """Builds a bot on the machine that will run it, once its files have arrived."""
    hidden = (cache_root(),)
    try:
        read_secrets(packed_bot.access)
    except InputError as error:  # The machine lacks it, so the bot is not blamed.
        return OutageError(str(error))
    if packed_bot.digest is None:
        script = builtin_bots(load_game(game_id))[packed_bot.builtin or ""]
        program = builtin_program(game_id, script, hidden, packed_bot.env)
        return replace(program, access=packed_bot.access)
    folder = cached(_KIND, packed_bot.digest, _vanished)
    try:
        if packed_bot.command:
            locate(packed_bot.command, folder, Path())
            program, _ = InPlace(packed_bot.command, folder).resolve(
                hidden, (), packed_bot.env, packed_bot.transport
            )
            return replace(program, cached=True, access=packed_bot.access)
        files = scan_folder(folder, (), limit=2**31).files
        bundle = Bundle(folder, read_manifest(folder, "its folder"), hashes_of(files))
        program = Builder(settings, sandbox, Listener(), hidden, holder).build("", bundle)
        locate(program.command, program.folder, program.python)
        return replace(program, env=packed_bot.env, access=packed_bot.access)
    except (BuildError, OutageError) as error:
        return error
    except (InputError, MissingProgramError) as error:
        return BuildError(str(error))


def _vanished(folder: Path) -> None:
    raise FileNotFoundError(f"{folder} was removed from the cache")

"""A bot's `bot.toml`."""

import re
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from arena.config.origin import KeyPath, Origin
from arena.config.tables import read_table
from arena.config.toml_file import TomlFile
from arena.games.registry import spelled_as_id
from arena.model.errors import InputError
from arena.model.names import MANIFEST_NAME, checked_name
from arena.model.settings import TransportName, Words
from arena.model.text import listed, one_line
from arena.sources.lone_files import COMPILED_SUFFIXES, PROGRAM, compiling, transport_of
from arena.sources.scan import visible_entries
from arena.system.platforms import platform_name, split_command
from arena.transports import transport_named

MAIN_SCRIPTS = ("bot.py", "main.py")
HELPER_SCRIPT = re.compile(r"(?i)(test_.*|.*_test|tests?|conftest|setup|__init__)\.py")

_SHELL_WORDS = {"&&", "||", "|", ";", ">", ">>", "<", "2>&1", "&"}


@dataclass(frozen=True)
class _Commands:
    build: str | tuple[str | Words, ...] | None = None
    command: str | Words | None = None
    transport: TransportName | None = None


@dataclass(frozen=True)
class _Keys(_Commands):
    name: str | None = None
    author: str = ""
    version: str | int | float = ""
    games: str | Words = ()
    linux: _Commands = field(default_factory=_Commands)
    macos: _Commands = field(default_factory=_Commands)
    windows: _Commands = field(default_factory=_Commands)


@dataclass(frozen=True)
class Manifest:
    """What a bot.toml says for this operating system."""

    command: Words
    build: tuple[Words, ...] = ()
    name: str | None = None
    author: str = ""
    version: str = ""
    games: Words = ()
    """The games that the bot plays. With none listed, it plays any."""
    transport: TransportName = "unix"
    source: str = ""
    """The file that is the whole bot, where there is no bot.toml."""

    def plays(self, game_id: str) -> bool:
        return not self.games or game_id in self.games


def find_file(folder: Path, name: str) -> Path | None:
    """Finds a file in any letter case, also with the .txt that Notepad adds, but never a link."""
    found = {it.name.lower(): it for it in folder.iterdir() if it.is_file() and not it.is_symlink()}
    return found.get(name) or found.get(f"{name}.txt")


def read_manifest(folder: Path, shown: str) -> Manifest:
    """A folder whose Python script or C file is plain to see needs no manifest."""
    path = find_file(folder, MANIFEST_NAME)
    if path is None:
        return _implied_manifest(folder, shown)
    file = TomlFile.read(path, f"{shown}/{path.name}")
    keys = read_table(file, _Keys, file.data)
    overrides = getattr(keys, platform_name())

    def chosen(key: str) -> tuple[KeyPath, _Commands]:
        if getattr(overrides, key) is None:
            return (key,), keys
        return (platform_name(), key), overrides

    place, source = chosen("command")
    if source.command is None:
        raise file.error(place, 'is missing; say how to start the bot, as in ["python", "bot.py"]')
    command = read_command(file, place, source.command)
    place, source = chosen("build")
    try:
        name = None if keys.name is None else checked_name(keys.name)
    except ValueError as error:
        raise file.error(("name",), str(error)) from error
    games = [keys.games] if isinstance(keys.games, str) else keys.games
    transport = chosen("transport")[1].transport or "unix"
    return Manifest(
        command=command,
        build=_read_build(file, place, source.build or ()),
        name=name,
        author=one_line(keys.author, 200),
        version=one_line(str(keys.version), 64),
        games=tuple(map(spelled_as_id, games)) or _usual_games(transport),
        transport=transport,
    )


def _usual_games(transport: TransportName) -> Words:
    return () if transport in ("unix", "tcp") else transport_named(transport).usual_games


def _implied_manifest(folder: Path, shown: str) -> Manifest:
    if scripts_in(folder) or not (source := compiled_source(folder)):
        script = _only_script(folder, shown)
        return Manifest(("python", f"./{script}"), source=script)
    transport = transport_of(source)
    games, build = _usual_games(transport), (compiling(source),)
    return Manifest((PROGRAM,), build, games=games, transport=transport, source=source.name)


def compiled_source(folder: Path) -> Path | None:
    """Returns the only C or C++ file, or else the one that is called bot."""
    entries = visible_entries(folder)
    found = [it for it in entries if it.suffix.lower() in COMPILED_SUFFIXES and it.is_file()]
    found = [it for it in found if it.stem.lower() == "bot"] or found
    return found[0] if len(found) == 1 and not found[0].is_symlink() else None


def scripts_in(folder: Path) -> list[Path]:
    return [it for it in visible_entries(folder) if it.suffix.lower() == ".py"]


def _only_script(folder: Path, shown: str) -> str:
    scripts = scripts_in(folder)
    scripts = [it for it in scripts if not HELPER_SCRIPT.fullmatch(it.name)] or scripts
    main = next(filter(None, (find_file(folder, it) for it in MAIN_SCRIPTS)), None)
    if main is None and len(scripts) != 1:
        names = [one_line(it.name, 60) for it in scripts or visible_entries(folder)]
        found = f"{'it could be any of' if scripts else 'only'} {listed(names)}" if names else ""
        cause = f"holds no {MANIFEST_NAME}, nor a bot.py{found and f' ({found})'}"
        raise InputError(f"{shown}: {cause}; `arena new` writes one")
    return (main or scripts[0]).name


def read_command(file: Origin, place: KeyPath, typed: str | Words) -> Words:
    words = _words(file, place, typed)
    if not words or not words[0]:
        raise file.error(place, "is empty")
    return _plain(file, place, words) if isinstance(typed, str) else words


def _plain(file: Origin, place: KeyPath, words: Words) -> Words:
    if operators := _SHELL_WORDS.intersection(words):
        cause = f"""holds '{min(operators)}', but runs without a shell; use ["sh", "-c", "..."]"""
        raise file.error(place, cause)
    return words


def _words(file: Origin, place: KeyPath, typed: str | Words) -> Words:
    try:
        return tuple(split_command(typed)) if isinstance(typed, str) else typed
    except ValueError as error:
        raise file.error(place, f"cannot be split into words: {error}") from error


def _read_build(
    file: Origin, place: KeyPath, typed: str | tuple[str | Words, ...]
) -> tuple[Words, ...]:
    """Reads one command, a list of commands, or one string that joins several with &&."""
    if isinstance(typed, str):
        parts = groupby(_words(file, place, typed), key="&&".__eq__)
        return tuple(_plain(file, place, tuple(words)) for is_and, words in parts if not is_and)
    words = tuple(word for word in typed if isinstance(word, str))
    if typed and words == typed and " " not in words[0]:
        return (read_command(file, place, words),)
    return tuple(read_command(file, place, step) for step in typed)

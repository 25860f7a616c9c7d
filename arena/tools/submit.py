"""Entering a checked bot in a tournament file."""

import os
import re
import shutil
from collections.abc import MutableMapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import tomlkit
from filelock import FileLock

from arena.config.origin import plain_key
from arena.config.text_file import encode_like
from arena.config.toml_file import TomlFile
from arena.config.tournament_keys import BotEntry
from arena.games.registry import builtin_bots, load_game
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.names import SUBMITTED_SUFFIX, file_name, same_name
from arena.sources.bot_files import source_name
from arena.sources.bundle import Bundle, read_bundle
from arena.system.folders import remove_folder
from arena.tournament.settings import Settings, read_settings


@dataclass(frozen=True)
class Receipt:
    name: str
    version: int
    copy: Path
    is_new: bool
    """This is False if the file already held these very sources."""


def draft_file(path: Path, game_id: str) -> TomlFile:
    """Drafts the text of a new tournament file, with the built-in bots as rivals."""
    game = load_game(game_id)
    players = game.usual_players(game.options_type())
    rivals: dict[str, str] = {it: it for it in ("random", "greedy") if it in builtin_bots(game)}
    rivals |= {f"random {it}": "random" for it in range(2, players - len(rivals) + 1)}
    text = f'game = "{game_id}"\nplayers = {players}\ndeals = 50\n'
    text += "".join(f'\n[[bots]]\nname = "{it}"\nbuiltin = "{rivals[it]}"\n' for it in rivals)
    return TomlFile(text, str(path), path)


def position_of(settings: Settings, name: str) -> int | None:
    """Returns the position of the entry that a submission under this name replaces."""
    if (entry := entry_named(settings, name)) is None:
        return None
    at = settings.bots.index(entry)
    if entry.path is None:
        cause = f"'{name}' is taken by a bot that was not submitted"
        raise settings.origin.error(("bots", at), cause, name="gives yours another")
    return at


def entry_named(settings: Settings, name: str) -> BotEntry | None:
    for entry in settings.bots:
        known_as = entry.name or entry.builtin or _name_at(settings.origin.beside(entry.path or ""))
        if same_name(known_as, name):
            return entry
    return None


def entry_for(
    settings: Settings, name: str, source: Path | None, listener: Listener
) -> BotEntry | None:
    """Finds the entry that has its own settings for a bot: by its path, or else by its name."""
    place = source and source.resolve()
    copies = [
        it for it in settings.bots if it.path and settings.origin.beside(it.path).resolve() == place
    ]
    entry = entry_named(settings, name)
    if copies and entry not in copies:
        entry = copies[0]
    if entry is None:
        return None
    own: dict[str, object] = {"env": entry.env, "params": entry.params, "clock": entry.clock.given}
    own |= {"network": entry.network, "roles": entry.roles}
    keys = [key for key, value in own.items() if value]
    if not keys:
        return None
    listener.note(
        f"{name} gets the {' and '.join(keys)} of '{entry.name or name}' in {settings.origin.shown}"
    )
    return entry


def _name_at(path: Path) -> str:
    if "@" in path.name and not path.exists():
        return path.name
    try:
        return read_bundle(path, str(path)).manifest.name or source_name(path)
    except InputError:
        return source_name(path)


def enter(path: Path, game_id: str, name: str, bundle: Bundle) -> Receipt:
    """Copies the bot beside the tournament file and lists it there. A new file gets this game."""
    copies_folder = path.with_suffix(SUBMITTED_SUFFIX)
    copies_folder.mkdir(parents=True, exist_ok=True)
    with FileLock(copies_folder / ".lock"):
        toml = TomlFile.read(path) if path.exists() else draft_file(path, game_id)
        settings = read_settings(toml, toml.data)
        at = position_of(settings, name)
        earlier = settings.origin.beside(settings.bots[at].path or "") if at is not None else None
        found = earlier and earlier.parent == copies_folder and re.search(r"-v(\d+)$", earlier.name)
        version = int(found[1]) if found else 0
        draft = copies_folder / ".draft"
        remove_folder(draft)
        try:
            bundle.copy_to(draft)
            if earlier and found and _digest(earlier) == _digest(draft):
                return Receipt(name, version, earlier, is_new=False)
            version += 1
            stems = (file_name(name) + (f"-{it}" if it > 1 else "") for it in count(1))
            copies = (copies_folder / f"{stem}-v{version}" for stem in stems)
            copy = draft = draft.rename(next(it for it in copies if not it.exists()))
            listed = name if at is None else settings.bots[at].name or name
            _rewrite(path, _edited(toml.text, at, listed, f"{copies_folder.name}/{copy.name}"))
            draft = copies_folder / ".draft"
        finally:
            remove_folder(draft)
    return Receipt(name, version, copy, is_new=True)


def _digest(folder: Path) -> str | None:
    return read_bundle(folder, str(folder)).digest if folder.is_dir() else None


def _edited(text: str, at: int | None, name: str, path: str) -> str:
    document = tomlkit.parse(text.rstrip("\n") + "\n")
    key = _spelling(document, "bots")
    bots: Any = document.get(key)
    if at is not None:
        bots[at][_spelling(bots[at], "name")] = name
        bots[at][_spelling(bots[at], "path")] = path
    elif isinstance(bots, tomlkit.items.Array):
        entry = tomlkit.inline_table()
        entry.update(name=name, path=path)
        bots.append(entry)
    else:
        entry_text = tomlkit.dumps({key: [{"name": name, "path": path}]})
        return f"{tomlkit.dumps(document)}\n{entry_text}"
    return tomlkit.dumps(document)


def _spelling(table: MutableMapping[str, Any], key: str) -> str:
    return next((typed for typed in table if plain_key(typed) == key), key)


def _rewrite(path: Path, text: str) -> None:
    """The file is replaced whole, or not at all."""
    toml = TomlFile(text, str(path), path)
    read_settings(toml, toml.data)
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(encode_like(path.read_bytes() if path.exists() else b"", text))
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

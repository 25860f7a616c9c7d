"""Telling a tournament file, even a faulty one, from a TOML file that is a bot's own."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from arena.config.origin import plain_key
from arena.config.text_file import MAX_BYTES
from arena.config.toml_file import TomlFile
from arena.model.errors import InputError
from arena.model.names import MANIFEST_NAME

_TELLING_KEYS = ["game", "bots", "submissions", "seed", "deals", "env"]
_TELLING_KEYS += ["builtin", "command", "path", "address"]


def is_tournament_file(path: Path) -> bool:
    """A file with mistakes in it still holds its seed, so a few of the keys are enough."""
    try:
        keys = _keys_of(TomlFile.read(path).data)
    except InputError:
        keys = set() if path.name == MANIFEST_NAME else _meant(_starts_of_lines(path))
    if "bots" in keys and keys - {"bots"}:
        return True
    return len(keys & {"game", "seed", "deals"}) >= (1 if "submissions" in keys else 3)


def _keys_of(data: dict[str, Any]) -> set[str]:
    """Counts `bots` only if it holds tables, and then their keys too."""
    keys = _meant(data) - {"bots"}
    for key, value in data.items():
        listed = value if isinstance(value, list) else [value]
        tables = [it for it in listed if isinstance(it, dict)]
        if tables and _meant([key]) == {"bots"}:
            keys |= {"bots", *_meant({inner for table in tables for inner in table})}
    return keys


def _starts_of_lines(path: Path) -> set[str]:
    """Returns what may be the keys of a file that does not parse."""
    try:
        with path.open("rb") as file:
            text = file.read(MAX_BYTES).decode("ascii", "ignore").replace("\0", "")
    except OSError:
        return set()  # No bot can read it either.
    return {line.partition("=")[0].strip(" \t[]\"'") for line in text.splitlines()}


def _meant(typed: Iterable[str]) -> set[str]:
    """Returns the keys of a tournament file that these are, or are slips for."""
    words = {plain_key(it) for it in typed if len(it) < 20}
    return {it for it in _TELLING_KEYS if get_close_matches(it, words, n=1, cutoff=0.75)}

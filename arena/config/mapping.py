"""Settings that a Python caller gives in place of a file."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from arena.config.toml_file import MAX_DEPTH, MAX_DIGITS, KeyPath, TomlFile


class Given(TomlFile):
    """Reads like the file that says the same. A key whose value is None is left out."""

    def __init__(self, settings: Mapping[str, object], shown: str) -> None:
        super().__init__("", shown)
        self.data = self._plain(settings, ())

    def _plain(self, value: object, path: KeyPath) -> Any:
        if len(path) > MAX_DEPTH:
            raise self.error(path[:1], f"is nested deeper than the limit of {MAX_DEPTH} levels")
        if isinstance(value, np.generic | np.ndarray):
            value = value.tolist()
        if isinstance(value, Mapping):
            if keys := [key for key in value if not isinstance(key, str)]:
                raise self.error((*path, repr(keys[0])), "a key must be text")
            given = {key: item for key, item in value.items() if item is not None}
            return {key: self._plain(item, (*path, key)) for key, item in given.items()}
        if isinstance(value, list | tuple):
            return [self._plain(item, (*path, at)) for at, item in enumerate(value)]
        if isinstance(value, str | os.PathLike):
            return self._text(os.fsdecode(value), path)
        if isinstance(value, bool):
            return value
        if isinstance(value, int) and abs(value) >= 10**MAX_DIGITS:
            raise self.error(path, f"has more than {MAX_DIGITS} digits")
        if isinstance(value, int):
            return int(value)
        if isinstance(value, float):
            return float(value)
        kinds = "text, a number, a bool, a path, a list or a mapping"
        raise self.error(path, f"expected {kinds}, got {type(value).__name__}")

    def _text(self, text: str, path: KeyPath) -> str:
        try:
            return text.encode().decode()
        except UnicodeEncodeError:
            raise self.error(path, "is not valid Unicode") from None

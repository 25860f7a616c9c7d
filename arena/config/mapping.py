"""Settings that a Python caller gives in place of a file."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from arena.config.origin import KeyPath, Origin
from arena.config.toml_file import MAX_DEPTH, MAX_DIGITS


def plain_data(origin: Origin, value: object, path: KeyPath = ()) -> Any:
    """Converts to the types that a settings file holds. A key whose value is None is left out."""
    if len(path) > MAX_DEPTH:
        raise origin.error(path[:1], f"is nested deeper than the limit of {MAX_DEPTH} levels")
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        if keys := [key for key in value if not isinstance(key, str)]:
            raise origin.error((*path, repr(keys[0])), "a key must be text")
        given = {key: item for key, item in value.items() if item is not None}
        return {key: plain_data(origin, item, (*path, key)) for key, item in given.items()}
    if isinstance(value, list | tuple):
        return [plain_data(origin, item, (*path, at)) for at, item in enumerate(value)]
    if isinstance(value, str | os.PathLike):
        try:
            return os.fsdecode(value).encode().decode()
        except UnicodeEncodeError:
            raise origin.error(path, "is not valid Unicode") from None
    if isinstance(value, bool):
        return value
    if isinstance(value, int) and abs(value) >= 10**MAX_DIGITS:
        raise origin.error(path, f"has more than {MAX_DIGITS} digits")
    if isinstance(value, int):
        return int(value)
    if isinstance(value, float):
        return float(value)
    kinds = "text, a number, a bool, a path, a list or a mapping"
    raise origin.error(path, f"expected {kinds}, got {type(value).__name__}")

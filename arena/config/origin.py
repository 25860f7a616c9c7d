"""Where settings came from, so that an error can point there."""

import re
from pathlib import Path

from arena.model.errors import InputError

KeyPath = tuple[str | int, ...]
"""The way to a key. A number in it is a position in a list, from 0."""

SECRET_KEYS = ("env", "seed")
"""No message shows their values."""


def plain_key(key: str) -> str:
    """Folds the spellings of a key into one, so that `Move-MS` means `move_ms`."""
    return re.sub(r"[\s-]+", "_", key.strip().casefold())


class Origin:
    """`shown` is its name in messages. Without a `file`, paths start from the current folder."""

    def __init__(self, shown: str, file: Path | None = None) -> None:
        self.shown = shown
        self.file = file
        self.folder = file.parent if file else Path()

    def error(self, path: KeyPath, cause: str, **hints: str) -> InputError:
        key = "".join(f"[{it + 1}]" if isinstance(it, int) else f".{it}" for it in path)
        return InputError(f"{self._place_of(path)}: {key.strip('.')}: {cause}", **hints)

    def _place_of(self, path: KeyPath) -> str:
        return self.shown

    def beside(self, typed: str) -> Path:
        """Finds a path that the settings name, also when it was typed on Windows."""
        exact, slashed = (
            self.folder / (Path(it).expanduser() if it.startswith("~/") else it)
            for it in (typed, typed.replace("\\", "/"))
        )
        return exact if exact.exists() else slashed

    def lies_in(self, folder: Path) -> bool:
        """Whether this resolved folder holds the settings, and so more than just a bot."""
        return (self.file or self.folder).resolve().is_relative_to(folder)

"""The errors that end a command with a message instead of a traceback."""

import errno
from collections.abc import Iterable

_BAD_PATH = (errno.ENOTDIR, errno.EEXIST, errno.EISDIR, errno.ENAMETOOLONG)


class ArenaError(Exception):
    exit_code = 1


class InputError(ArenaError):
    """Something that the user gave is wrong."""

    exit_code = 2


class HarnessError(ArenaError):
    """The harness or its machine failed. Never a bot's fault."""


class SettingError(ValueError):
    """A value is unusable. Whoever read it adds the file and the place."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(f"{key}: {cause}")
        self.key = key
        self.cause = cause


def explained(error: OSError) -> ArenaError:
    """The user's mistake if a path cannot be what it should, and else the machine's failure."""
    place = f"{error.filename}: " if error.filename else ""
    kind = InputError if error.errno in _BAD_PATH else HarnessError
    return kind(f"{place}{error.strerror or error}")


def suggestion(word: str, valid: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest valid one, or else all of them."""
    import difflib

    choices = sorted(valid)
    if nearest := difflib.get_close_matches(word.lower(), choices, n=1):
        return f"did you mean '{nearest[0]}'?"
    return f"choose from {', '.join(choices)}" if choices else "there are none"

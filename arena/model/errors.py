"""The errors that end a command with a message instead of a traceback."""

import errno
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from arena.model.text import abridged

_BAD_PATH = (errno.ENOTDIR, errno.EEXIST, errno.EISDIR, errno.ENAMETOOLONG)
DISK_FULL = (errno.ENOSPC, errno.EDQUOT)
_NO_TASKS = "this machine lets no more threads start; raise `ulimit -u`, or lower concurrency"


class ArenaError(Exception):
    """`about` names the argument that was wrong. Each hint says what another argument would do.

    The command line spells those names as flags, so no lower layer has to.
    """

    exit_code = 1

    def __init__(self, *args: object, about: str | None = None, **hints: str) -> None:
        super().__init__(*args)
        self.about = about
        self.hints = hints

    def __str__(self) -> str:
        return self.describe({name: f"`{name}`" for name in self.hints})

    def describe(self, spellings: Mapping[str, str]) -> str:
        """Returns the message, with the hints about those arguments that are in `spellings`."""
        about = f"{spellings.get(self.about, self.about)}: " if self.about else ""
        hints = [f"{spellings[it]} {does}" for it, does in self.hints.items() if it in spellings]
        return "; ".join([about + abridged(super().__str__()), *hints])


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
    if error.errno == errno.EAGAIN:
        return HarnessError(_NO_TASKS)
    # A failed copy names its source first, but it is the target's disk that is full.
    path = (error.errno in DISK_FULL and error.filename2) or error.filename
    place = f"{path}: " if path else ""
    kind = InputError if error.errno in _BAD_PATH else HarnessError
    return kind(f"{place}{error.strerror or error}")


@contextmanager
def needing_extra(extra: str, feature: str) -> Iterator[None]:
    """Wraps the imports that fail without an optional dependency, to say how to get it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"{feature} needs the extra '{extra}', as {error.name} is not installed; "
            f'in a checkout of arena, run: pip install ".[{extra}]"'
        ) from error


def suggestion(word: str, valid: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest valid one, or else all of them."""
    import difflib

    choices = sorted(valid)
    spellings = {it.lower(): it for it in choices}
    if nearest := difflib.get_close_matches(word.lower(), spellings, n=1):
        return f"did you mean '{spellings[nearest[0]]}'?"
    return f"choose from {', '.join(choices)}" if choices else "there are none"

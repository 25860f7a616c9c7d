"""A tuning's folder: the run of its search, a file with its ranges, and the folder of its test."""

import json
from contextlib import suppress
from pathlib import Path

import msgspec

from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.store.reader import read_run
from arena.store.records import Definition
from arena.store.writer import RunFolder
from arena.tools.tune.ranges import Ranges
from arena.tools.tune.trials import stored_trials

TEST_NAME = "fresh-deals"
STARTING_OVER = {"fresh": "starts over", "out": "names another folder"}
_RANGES_NAME = "ranges.json"


def can_resume(folder: RunFolder, ranges: Ranges) -> bool:
    """Raises InputError if the folder holds something else that is worth keeping."""
    if not folder.has_store:
        return False
    if not (file := folder.path / _RANGES_NAME).exists():
        raise InputError(f"{folder.path}: holds a run that is no tuning", **STARTING_OVER)
    with read_run(folder.path) as run:
        # It broke before any trial could play, so the user has had to change something.
        if run.banned and run.banned >= {*stored_trials(run)}:
            return False
    if differences := _differences(_read_ranges(file), _in_words(ranges)):
        head = f"the ranges differ from those of the tuning in {folder.path}:"
        raise InputError("\n".join([head, *differences, "Undo that to go on"]), **STARTING_OVER)
    return True


def begin(folder: RunFolder, definition: Definition, ranges: Ranges, listener: Listener) -> None:
    """The ranges are written before the store, so no kill leaves a tuning without them."""
    if folder.has_store:
        listener.note(f"The old run is set aside in {(aside := folder.set_aside())}")
        for name in (_RANGES_NAME, TEST_NAME):
            with suppress(FileNotFoundError):
                (folder.path / name).rename(aside / name)
    (folder.path / _RANGES_NAME).write_text(json.dumps(_in_words(ranges), indent=2))
    folder.create(definition)


def _in_words(ranges: Ranges) -> dict[str, str]:
    return {name: str(values) for name, values in ranges.items()}


def _read_ranges(file: Path) -> dict[str, str]:
    try:
        return msgspec.json.decode(file.read_bytes(), type=dict[str, str])
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"{file}: is damaged: {error}", **STARTING_OVER) from error


def _differences(old: dict[str, str], new: dict[str, str]) -> list[str]:
    return [
        f"  {name} was {old.get(name, 'not tuned')}, and is now {new.get(name, 'not tuned')}"
        for name in sorted(old | new)
        if old.get(name) != new.get(name)
    ]

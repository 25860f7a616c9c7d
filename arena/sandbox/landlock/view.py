"""Turning paths to show and paths to hide into paths to allow, since Landlock can only allow."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class View:
    """All of its paths are resolved."""

    writable: list[Path]
    readable: list[Path] = field(default_factory=list)
    listable: list[Path] = field(default_factory=list)
    """Folders whose only secrets are files, so that every name below them may be known."""
    listings: dict[str, list[str]] = field(default_factory=dict)
    """For each other folder on the way to what is shown, the names that a listing holds."""


def view_of(visible: Iterable[Path], writable: Iterable[Path], hidden: Iterable[Path]) -> View:
    """A folder with a secret in it is allowed entry by entry, all but the secret."""
    view = View([path.resolve() for path in writable])
    shown = {os.path.realpath(path) for path in visible if os.path.exists(path)}
    secrets = {os.path.realpath(path) for path in hidden} - shown
    secrets_below: dict[str, list[str]] = {}
    for secret in secrets:
        for folder, _ in _steps_up(secret):
            secrets_below.setdefault(folder, []).append(secret)
    names: dict[str, set[str]] = {}
    for path in (*shown, *map(str, view.writable)):
        for folder, name in _steps_up(path):
            names.setdefault(folder, set()).add(name)
    waiting = list(shown)
    while waiting:
        if (path := waiting.pop()) not in secrets_below:
            view.readable.append(Path(path))
            continue
        with suppress(OSError), os.scandir(path) as listing:
            entries = [it for it in listing if it.path not in secrets]
            names.setdefault(path, set()).update(it.name for it in entries)
            # A rule for a link would allow what it points to.
            waiting += [it.path for it in entries if not it.is_symlink()]
            if all(map(os.path.isfile, secrets_below[path])):
                view.listable.append(Path(path))
    allowed = {*map(str, (*view.readable, *view.listable, *view.writable))}
    for folder, entries_shown in names.items():
        if allowed.isdisjoint([folder, *(above for above, _ in _steps_up(folder))]):
            view.listings[folder] = sorted(entries_shown)
    return view


def _steps_up(path: str) -> Iterable[tuple[str, str]]:
    """Yields each folder above a path, with the name in it that leads to the path."""
    while path != "/":
        path, name = os.path.split(path)
        yield path, name

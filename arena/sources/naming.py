"""Finding a bot that a user names by its path, or as PATH@REVISION."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from arena.model.listener import Listener
from arena.model.names import name_from
from arena.sources.bot_files import source_name
from arena.sources.manifest import Manifest
from arena.sources.outside_git import complete_revision
from arena.sources.revisions import check_out


class Located(NamedTuple):
    path: Path
    """Where the files lie now. For a revision, that is a copy."""
    original: Path
    revision: str | None = None

    def bot_name(self, manifest: Manifest) -> str:
        name = manifest.name or source_name(self.original)
        return name_from(f"{name}@{self.revision}") if self.revision else name


def locate_source(
    typed: str, scratch: Path, listener: Listener, place: Callable[[str], Path] = Path
) -> Located:
    """A path that exists is taken as it is. Both a path and a revision may hold an @."""
    splits = [(place(typed[:at]), typed[at + 1 :]) for at, it in enumerate(typed) if it == "@"]
    if os.path.lexists(place(typed)) or not splits:
        return Located(place(typed), place(typed))
    original, revision = next((it for it in splits if os.path.lexists(it[0])), splits[0])
    checkout = check_out(original, revision, Path(tempfile.mkdtemp(dir=scratch)), typed)
    for warning in complete_revision(checkout, typed, scratch):
        listener.warn(warning)
    return Located(checkout.copy, original, revision)

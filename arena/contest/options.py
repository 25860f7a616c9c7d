"""The flags of `arena serve` that a contest keeps from one start to the next."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from arena.config.text_file import read_text
from arena.contest.db import ContestDb
from arena.contest.submissions.limits import UploadLimits
from arena.model.errors import InputError

LADDER_GAMES = 1000


@dataclass(frozen=True)
class ServeOptions:
    final_deals: int | None = None
    rules: str | None = None
    """The rules that the organiser wrote, in Markdown."""
    upload_mb: int = UploadLimits.upload_mb
    uploads_per_hour: int = UploadLimits.uploads_per_hour
    ladder_games: int | None = None
    practice_games: int = 100
    """An entrant may ask for so many in 24 hours."""
    share_game: bool = False
    deadline_flags: tuple[str, ...] = ()
    """The deadline that a start was last given. After a migration there may be several."""


def read_options(contest_db: ContestDb) -> ServeOptions:
    with contest_db.reading() as db:
        (stored,) = db.execute("SELECT options FROM contest").fetchone()
        return msgspec.json.decode(stored, type=ServeOptions)


def keep_options(contest_db: ContestDb, given: Mapping[str, object], file: Path) -> None:
    """An option that is None in `given` stays as it was."""
    new = msgspec.json.encode({key: it for key, it in given.items() if it is not None}).decode()
    way = file.resolve()
    with suppress(ValueError):  # On Windows it may be on another drive.
        way = Path(os.path.relpath(way, contest_db.folder.resolve()))
    with contest_db.changing() as db:
        query = "UPDATE contest SET options = json_patch(options, ?), file = ?"
        db.execute(query, [new, os.fsencode(way)])


def tournament_file(contest_db: ContestDb) -> Path | None:
    """Returns the file with which the contest was last served."""
    with contest_db.reading() as db:
        (way,) = db.execute("SELECT file FROM contest").fetchone()
    return way and Path(os.path.normpath(contest_db.folder.resolve() / os.fsdecode(way)))


def read_rules(path: Path) -> str:
    if path.suffix.lower() in (".pdf", ".doc", ".docx", ".odt", ".rtf", ".html", ".htm"):
        raise InputError(f"{path}: is not Markdown or plain text; save the rules as one of those")
    if not (text := read_text(path)).strip():
        raise InputError(f"{path}: is empty")
    return text

"""What a cup stores beside its events, each of which is an ordinary run in a folder of its own."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import count
from pathlib import Path

import msgspec

from arena.model.errors import InputError
from arena.model.keys import derive, seed_key
from arena.model.names import CUP_NAME, PLAYOFF_NAME, STORE_NAME, file_name
from arena.model.settings import ObjectiveName
from arena.store.records import commitment_to
from arena.store.run_file import store_files
from arena.store.writer import locked

FORMAT = 1
_MOST_BYTES = 2**20


@dataclass(frozen=True)
class EventRule:
    name: str
    game: str
    players: int
    objective: ObjectiveName
    weight: float

    @property
    def folder(self) -> str:
        return file_name(self.name)


@dataclass(frozen=True)
class Rule:
    """All that turns the events' rankings into a winner. A secret seed ends in its hash."""

    events: tuple[EventRule, ...]
    playoff: int | None = None
    """The bots in it."""
    playoff_event: str | None = None
    points: str = "equal steps"
    """The name of the way in which `table` gives out points."""

    @property
    def digest(self) -> str:
        return sha256(msgspec.json.encode(self)).hexdigest()[:32]


@dataclass(frozen=True)
class Cup:
    rule: Rule
    seed: str = field(repr=False)
    commitment: str | None
    """It is None for a typed seed."""
    title: str | None = None
    format: int = FORMAT

    @classmethod
    def begun(cls, rule: Rule, typed_seed: int | str | None) -> "Cup":
        if typed_seed is not None:
            return cls(rule, str(typed_seed), None)
        seed = f"{secrets.token_hex(16)}-{rule.digest}"
        return cls(rule, seed, commitment_to(seed))

    def seed_of(self, folder: str) -> str:
        """Knowing the seed of one event tells nothing of the others."""
        return derive(seed_key(self.seed), "event", folder).hex()

    def runs_in(self, folder: Path) -> dict[str, Path]:
        """Returns the folders of the events by name, and last the playoff's if it has begun."""
        runs = {it.name: folder / it.folder for it in self.rule.events}
        has_playoff = (folder / PLAYOFF_NAME / STORE_NAME).exists()
        return runs | ({PLAYOFF_NAME: folder / PLAYOFF_NAME} if has_playoff else {})


@dataclass(frozen=True)
class _Format:
    format: int


def read_cup(folder: Path) -> Cup:
    path = folder / CUP_NAME
    with path.open("rb") as file:
        text = file.read(_MOST_BYTES)
    try:
        if msgspec.json.decode(text, type=_Format).format > FORMAT:
            raise InputError(f"{path}: was written by a newer arena; upgrade this one")
        cup = msgspec.json.decode(text, type=Cup)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: is damaged: {error}") from error
    if not cup.rule.events or any(it.weight <= 0 for it in cup.rule.events):
        raise InputError(f"{path}: is damaged: it lacks its events, or their weights")
    return cup


def write_cup(cup: Cup, folder: Path, mode: int = 0o600) -> None:
    """It appears whole or not at all."""
    draft = folder / f"{CUP_NAME}.new"
    draft.unlink(missing_ok=True)
    draft.touch(mode)
    with draft.open("wb") as file:
        file.write(msgspec.json.format(msgspec.json.encode(replace(cup, format=FORMAT))) + b"\n")
        file.flush()
        os.fsync(file.fileno())
    draft.replace(folder / CUP_NAME)


@contextmanager
def changing(folder: Path) -> Iterator[Cup]:
    """Keeps every other command from writing the cup."""
    read_cup(folder)
    with locked(folder):
        yield read_cup(folder)


def set_aside(folder: Path) -> Path:
    """The record goes last, so that a cut-off attempt can be repeated."""
    path = folder.resolve()
    names = (path.with_name(f"{path.name}.old-{number}") for number in count(1))
    aside = next(name for name in names if not name.exists())
    runs = read_cup(path).runs_in(path).values() if (path / CUP_NAME).exists() else ()
    for file in (*(it for run in (*runs, path) for it in store_files(run)), path / CUP_NAME):
        if file.exists():
            (target := aside / file.relative_to(path)).parent.mkdir(parents=True, exist_ok=True)
            file.rename(target)
    return aside

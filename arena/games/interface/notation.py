"""A game's own way of writing positions and whole games, in books and in exports."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from arena.games.interface.chance import Chance


class Opening(NamedTuple):
    position: str
    """It is empty for the usual start."""
    labels: Sequence[str] = ()


class WrittenMove(NamedTuple):
    label: str
    is_opening: bool
    seconds: float | None
    """It is None where no bot was asked."""
    note: str


@dataclass(frozen=True)
class WrittenGame:
    event: str
    number: int
    id: str
    bots: Sequence[str]
    places: Sequence[int]
    start: Any
    """The state before the first move."""
    moves: Sequence[WrittenMove]
    ending: Literal["rules", "adjudication", "timeout", "fault"]
    reason: str


class Notation(ABC):
    name: str
    """It names the format of `arena export`."""
    book_suffixes: Sequence[str] = ()

    @abstractmethod
    def entries(self, suffix: str, lines: Iterable[str]) -> Iterator[tuple[int, str]]:
        """Cuts a book into its entries, each with its first line's number. It must be quick."""

    @abstractmethod
    def openings(self, suffix: str, entry: str, options: Any) -> Sequence[Opening]:
        """Reads one entry. Raises ValueError, with the cause, for one that cannot be played."""

    @abstractmethod
    def start(self, players: int, options: Any, chance: Chance, position: str) -> Any:
        """Works as `Game.start`, from the position of an opening."""

    @abstractmethod
    def write(self, game: WrittenGame, options: Any) -> str: ...

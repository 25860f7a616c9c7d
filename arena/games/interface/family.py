"""What the harness needs from a library that serves many games."""

from abc import ABC, abstractmethod
from typing import Any

from arena.games.interface.game import AnyGame


class Family(ABC):
    """It serves the ids `FAMILY:NAME`. The library's release is its games' rules version."""

    name: str
    """The part of an id before the colon."""
    title: str

    @abstractmethod
    def obstacle(self) -> str | None:
        """Says what to install, if the library is missing."""

    @abstractmethod
    def game_names(self) -> list[str]: ...

    @abstractmethod
    def game(self, name: str) -> AnyGame:
        """Raises InputError unless the game can be played."""

    @abstractmethod
    def default_options(self, name: str) -> dict[str, Any]:
        """An option without a default has None."""

    @abstractmethod
    def requirement(self, rules_version: int) -> str:
        """Returns what pip must install for this version of the rules."""

"""A bot as it is entered in a run: its name, its source and what identifies this version."""

from dataclasses import dataclass, field

from arena.model.params import bot_variables
from arena.model.settings import Access
from arena.runtime.spec import BotSpec, Remote
from arena.sources.bundle import Bundle
from arena.store.records import Ban, Fingerprint


@dataclass(frozen=True)
class Broken:
    """A submission that cannot be read."""

    reason: str
    known_ban: Ban | None = None
    """It is set for sources that can be read, but whose build has just failed elsewhere."""

    @property
    def ban(self) -> Ban:
        return self.known_ban or Ban("build", f"cannot be read: {self.reason}")


class OfAnotherGame(Broken):
    """A bot that says that it does not play this game."""


@dataclass(frozen=True)
class Entrant:
    name: str
    source: BotSpec | Bundle | Broken
    fingerprint: Fingerprint
    author: str = ""
    baseline: bool = False
    version: int = 1
    access: Access = field(default_factory=Access)

    @property
    def env(self) -> dict[str, str]:
        return variables_of(self.fingerprint)

    @property
    def has_network(self) -> bool:
        return self.access.network or isinstance(self.source, Remote)


def variables_of(fingerprint: Fingerprint) -> dict[str, str]:
    """Returns the environment variables that this version of a bot is started with."""
    return bot_variables(fingerprint.entry.get("env", {}), fingerprint.entry.get("params", {}))

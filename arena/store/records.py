"""What a run stores beside its games. These fields are part of the stored format."""

from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, Literal

import msgspec

from arena.games.registry import load_game
from arena.model.errors import InputError
from arena.model.settings import Clock, Disqualification, Limits, SandboxMode
from arena.referee.game import Rules
from arena.schedules.balanced import Design
from arena.stats.ratings import Parameters

Protection = Literal["on", "partial", "off"]
"""How far a sandbox held: partial if a bot had the network, or ran at an address."""


@dataclass(frozen=True)
class Definition:
    game: str
    rules_version: int
    players: int
    deals: int
    options: dict[str, Any]
    clock: Clock
    limits: Limits
    disqualify: Disqualification
    sandbox: SandboxMode
    seed: str = field(repr=False)
    commitment: str | None
    """None for a typed seed, which a hash would give away."""
    trueskill: Parameters = field(default_factory=Parameters)
    design: Design | None = None
    """Of a balanced schedule."""

    def rules(self) -> Rules:
        game = load_game(self.game)
        if game.rules_version != self.rules_version:
            raise InputError(
                f"the run follows version {self.rules_version} of the rules of {self.game}, "
                f"and version {game.rules_version} is installed"
            )
        options = msgspec.convert(self.options, game.options_type)
        return Rules(self.game, self.players, options, self.clock)


def commitment_to(seed: str) -> str:
    return sha256(seed.encode()).hexdigest()


@dataclass(frozen=True)
class Fingerprint:
    """What tells one version of a bot from another."""

    entry: dict[str, Any]
    """The keys of its entry in the tournament file that affect its play."""
    files: dict[str, str] = field(default_factory=dict)
    digest: str | None = None
    """The hash of all its sources."""
    closed: bool = False
    """Whether the files are all its own, so that a new or missing one is a change too."""


@dataclass(frozen=True)
class Ban:
    by: Literal["build", "faults", "organiser"]
    reason: str
    detail: str = ""
    """The compiler's output, or the end of the bot's stderr."""


@dataclass(frozen=True)
class StoredBot:
    name: str
    fingerprint: Fingerprint
    author: str = ""
    version: int = 1
    remote: bool = False
    baseline: bool = False
    unbatched: bool = False
    ban: Ban | None = None
    pardoned_at: int = 0
    """Faults up to this game, in the order of storing, no longer count towards a ban."""

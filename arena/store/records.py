"""What a run stores beside its games. These fields are part of the stored format."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any, Literal

import msgspec

from arena.games.guards.errors import call
from arena.games.interface.game import AnyGame
from arena.games.registry import family_of, load_game
from arena.games.rules import Rules, table_size
from arena.model.errors import InputError
from arena.model.results import FaultKind, Usage
from arena.model.settings import (
    Adjudication,
    Clock,
    Disqualification,
    Limits,
    ObjectiveName,
    Openings,
    SandboxMode,
    ScoreRange,
)
from arena.referee.replay import OtherRelease
from arena.schedules.roles import Role, rotations_for
from arena.stats.ratings import Parameters

Protection = Literal["on", "partial", "off"]
"""How far a sandbox held: partial if a bot had the network, or ran at an address."""

UNREPORTED = "it was sent to a worker, and never reported"
"""The reason of a void that is stored in advance, and withdrawn once its game is reported."""


@dataclass(frozen=True)
class Design:
    """The tables of a thinned schedule. A run stores them, so the search for them may change."""

    circle: tuple[str, ...]
    shapes: tuple[tuple[int, ...], ...]
    """Each holds positions on the circle. With none, the circle plays all its tables."""
    late: tuple[str, ...] = ()
    """The bots that were entered after the run began."""
    added: tuple[tuple[int, ...], ...] = ()
    """Their tables. The positions go on from the circle's into `late`."""


@dataclass(frozen=True)
class Ties:
    """The settings of a knockout."""

    seeding: tuple[str, ...]
    extra_deals: int
    """So many of the run's deals, the last ones, are played only while a tie is level."""
    by_ranking: bool = False
    """Whether a ranking gave the seeding, and not the order of the file."""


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
    """The hash of the seed. It is None for a typed seed, which a hash would give away."""
    trueskill: Parameters = field(default_factory=Parameters)
    format: str = "round-robin"
    design: Design | None = None
    openings: Openings = field(default_factory=Openings)
    shared_deals: bool = False
    single_deals: bool = False
    """Whether each rotation of a shared deal has cards of its own, as in a paired comparison."""
    objective: ObjectiveName = "place"
    top: int | None = None
    """The number of places that a race is for."""
    score_range: ScoreRange | None = None
    draws_chance: bool = False
    teams: tuple[int, ...] = ()
    roles: tuple[str, ...] = ()
    """The role of each bot at a table. It is empty unless the bots are ranked by role."""
    ties: Ties | None = None
    title: str | None = None
    adjudication: Adjudication = field(default_factory=Adjudication)
    retries: int = 0

    def renamed(self, new: Callable[[str], str]) -> "Definition":
        """Gives every bot that it names its new name."""
        design, ties = self.design, self.ties
        if design:
            circle, late = (tuple(map(new, it)) for it in (design.circle, design.late))
            design = replace(design, circle=circle, late=late)
        ties = ties and replace(ties, seeding=tuple(map(new, ties.seeding)))
        return replace(self, design=design, ties=ties)

    @property
    def table_size(self) -> int:
        return table_size(self.players, self.teams)

    @property
    def seat_roles(self) -> tuple[Role, ...]:
        return self.roles or (None,) * self.table_size

    @property
    def rotations(self) -> int:
        """The games of one deal."""
        return rotations_for(self.seat_roles)

    def rules(self, *, exact: bool = False) -> Rules:
        """Loads the run's rules. Unless `exact`, any release of a family's library will do."""
        family = family_of(self.game)
        try:
            game = load_game(self.game)
        except InputError as error:
            cause = str(error) if family else "it is not installed"
            raise InputError(
                f"this needs the rules of '{self.game}', but {cause}. "
                "`arena ranking` and a plain `arena export` work without them."
            ) from error
        play = (self.clock, self.openings, self.teams, self.adjudication, self.retries)
        if game.rules_version == self.rules_version:
            return Rules(self.game, self.players, self._options(game), *play)
        if family is None:
            raise InputError(
                f"the run follows version {self.rules_version} of the rules of {self.game}, "
                f"and version {game.rules_version} is installed"
            )
        release = family.requirement(self.rules_version)
        if exact:
            raise InputError(f"this needs {release}, which played the run; install it")
        # Every replay is checked, so rules that differ do not go unnoticed.
        return OtherRelease(self.game, self.players, self.options, *play, played_with=release)

    def _options(self, game: AnyGame) -> Any:
        failing = "no longer takes the options of this run"
        return call(self.game, failing, msgspec.convert, self.options, game.options_type)


@dataclass(frozen=True)
class RunState:
    """All that can change about a run as a whole. Only `RunWriter.put_state` stores it."""

    deals: int
    counted_deals: int | None = None
    """After a time limit, the deals that every table has finished. Later ones do not count yet."""
    closed: bool = False
    """Whether the seed has been revealed."""
    provisional: dict[str, int] = field(default_factory=dict)
    """In a contest, the bots yet to play all their games, with the games stored as each came."""
    budget: int | None = None
    """In a contest, the most games that a version has to play."""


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

    @property
    def role(self) -> str | None:
        return self.entry.get("role")


@dataclass(frozen=True)
class Ban:
    by: Literal["build", "faults", "organiser", "withdrawal"]
    reason: str
    detail: str = ""
    """The compiler's output, or the end of the bot's."""

    @property
    def status(self) -> Literal["disqualified", "withdrawn"]:
        return "withdrawn" if self.by == "withdrawal" else "disqualified"

    @property
    def mark(self) -> str:
        """It stands in place of a rank."""
        return "WD" if self.by == "withdrawal" else "DQ"

    @property
    def is_by_hand(self) -> bool:
        """Such a ban outlasts a new version, and only a command lifts it."""
        return self.by in ("organiser", "withdrawal")


WITHDRAWN = Ban("withdrawal", "it has left the field")


@dataclass(frozen=True)
class Change:
    """Something that was done to a run, other than playing it. Only `bot` names anyone."""

    kind: Literal["entered", "replaced", "out", "back", "settings"]
    when: str
    after: int
    """The games that had been stored."""
    bot: str | None = None
    versions: tuple[int, int] = (1, 1)
    """The bot's version before and after."""
    games: int = 0
    wins: int = 0
    """The games that this set aside or brought back, and those of them that the bot had won."""
    detail: str = ""
    """Who put the bot out, or how the settings differ."""


@dataclass(frozen=True)
class StoredBot:
    name: str
    fingerprint: Fingerprint
    author: str = ""
    version: int = 1
    remote: bool = False
    baseline: bool = False
    unbatched: bool = False
    other_faults: tuple[FaultKind, ...] = ()
    """The kinds of failure that cost it no game, as they came in a batch or after a game's end."""
    ban: Ban | None = None
    pardoned_at: int = 0
    """Faults up to this game, in the order of storing, no longer count towards a ban."""
    erased_at: int | None = None
    """The games up to this one were dealt under a name that has been erased since."""
    has_left: bool = False
    """Whether it plays no more, though its games still count."""
    deal_set: int = 0
    """With shared deals, the entrants with the same number get the same ones."""
    usage: Usage | None = None

    @property
    def status(self) -> str:
        return self.ban.status if self.ban else "ok"

    @property
    def is_unbuilt(self) -> bool:
        """Whether it is out because it cannot be read or built."""
        return bool(self.ban and self.ban.by == "build")

    @property
    def is_seatless(self) -> bool:
        """Whether its tables are not played, not even with the substitute."""
        return self.is_unbuilt or self.has_left


@dataclass(frozen=True)
class Student:
    id: str
    name: str


@dataclass(frozen=True)
class HandIn:
    """The work of one student or one group, or the lack of it."""

    bot: str | None
    """None if nothing was handed in."""
    students: tuple[Student, ...] = ()
    label: str = ""
    """The name by which the course system knows where its feedback goes."""
    late: bool | None = None
    remarks: tuple[str, ...] = ()
    """What arena had to choose, or could not use. They name no other student."""
    is_listed: bool = True
    """False if there is a roster, and it lacks the student."""


@dataclass(frozen=True)
class Course:
    """Whose the submitted bots are."""

    system: str = ""
    """The layout of the download. It is empty for a plain folder without a roster."""
    submissions: tuple[HandIn, ...] = ()
    unmatched: tuple[str, ...] = ()
    """The files that are nobody's."""

    def members(self) -> list[tuple[Student, HandIn]]:
        pairs = ((student, it) for it in self.submissions for student in it.students)
        return sorted(pairs, key=lambda pair: (pair[0].name.casefold(), pair[0].id))

"""What a played game leaves behind."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from enum import StrEnum
from operator import add
from typing import NamedTuple

from arena.model.errors import InputError
from arena.model.names import same_name
from arena.model.text import last_lines

Table = tuple[str, ...]
"""The names of the bots that meet, sorted."""


Action = int | str
"""An index into a turn's legal labels, or the JSON text of an open action."""

POSITION, VERDICT = "@", "!"
"""A game's first action may be a position, and its last the referee's verdict. They begin with
these marks, as no JSON does. A verdict goes on with the winner's seat, or with nothing for a draw.
"""


class Slot(NamedTuple):
    """A game's place in the schedule. Slots sort in schedule order."""

    number: int
    table: Table
    rotation: int


class Printed(NamedTuple):
    """A part of a bot's output."""

    moments: str
    """The games of the request during which it came, each as ID:STEP or ID:end, between spaces."""
    text: bytes


class FaultKind(StrEnum):
    TIMEOUT = "timeout"
    CRASH = "crash"
    ILLEGAL = "illegal"
    PROTOCOL = "protocol"
    START = "start"
    RESOURCE = "resource"


@dataclass(frozen=True)
class Timing:
    """The evidence for a timeout."""

    wall_ms: float
    cpu_ms: float
    lag_ms: float


@dataclass(frozen=True)
class Failure:
    """What a bot did wrong."""

    kind: FaultKind
    reason: str
    stderr: str = ""
    timing: Timing | None = None
    stdout: str = ""
    action: str = ""
    """The beginning of an open action that was illegal."""

    def last_output(self, lines: int = 10_000) -> str:
        """Returns the end of both streams, with at most this many lines of each."""
        return "\n".join(filter(None, (last_lines(it, lines) for it in (self.stdout, self.stderr))))


@dataclass(frozen=True)
class Usage:
    """What a bot says that its language model has used."""

    input_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0.0
    unparsed: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*map(add, astuple(self), astuple(other)))


@dataclass(frozen=True)
class Move:
    """One seat's part in a game that is still going on, with all that it takes to repeat it."""

    seat: int
    action: Action | None = None
    failure: Failure | None = None
    """With this the seat forfeited, or its answer was rejected."""
    is_rejected: bool = False
    seconds: float | None = None
    """It is None where no bot was asked."""
    note: str | None = None
    evaluation: float | None = None


@dataclass(frozen=True)
class Fault:
    """A failure, as it cost one seat one game."""

    seat: int
    step: int
    failure: Failure


@dataclass(frozen=True)
class Outcome:
    """The course of one game. Its lists go by seat, unless they say otherwise."""

    scores: tuple[float, ...]
    places: tuple[int, ...]
    actions: Sequence[Action]
    """In the order of play. A simultaneous step has one for each acting seat."""
    move_times: tuple[Sequence[float], ...]
    """The seconds charged for each decision that the seat's bot was asked."""
    faults: tuple[Fault, ...] = ()
    absent: tuple[int, ...] = ()
    """The seats of disqualified bots, which the substitute played from the start."""
    opening: int = 0
    """How many of the first actions were the opening's, and no bot's."""
    notes: tuple[Mapping[int, str], ...] = ()
    """Each seat's notes, by step. It is empty if no bot made any."""

    @property
    def position(self) -> str:
        """It is empty for a game that began as usual."""
        first = self.actions[0] if self.opening and self.actions else 0
        return first[1:] if isinstance(first, str) and first.startswith(POSITION) else ""

    @property
    def verdict(self) -> str:
        last = self.actions[-1] if self.actions else 0
        return last if isinstance(last, str) and last.startswith(VERDICT) else ""

    @property
    def moves(self) -> Sequence[Action]:
        """The actions that seats have played."""
        return self.actions[bool(self.position) : len(self.actions) - bool(self.verdict)]


@dataclass(frozen=True)
class GameRecord:
    slot: Slot
    deal: bytes
    """The deal's seed. Secret: it gives away every card."""
    bots: tuple[str, ...]
    outcome: Outcome

    def note_at(self, seat: int, step: int) -> str | None:
        return self.outcome.notes[seat].get(step) if self.outcome.notes else None

    def seats_of(self, bot: str) -> list[int]:
        return [seat for seat, name in enumerate(self.bots) if name == bot]

    def find_seat(self, typed: str) -> int:
        """By its number, or by its bot's name."""
        for names in (map(str, range(len(self.bots))), self.bots):
            for seat, name in enumerate(names):
                if same_name(name, typed):
                    return seat
        seats = ", ".join(f"{seat} ({bot})" for seat, bot in enumerate(self.bots))
        raise InputError(f"the game has no seat '{typed}'; it has {seats}", about="seat")


def places_by(merits: Sequence[float]) -> list[int]:
    """Places from 1 for the highest merit. A shared place skips the next."""
    ordered = sorted(merits, reverse=True)
    return [1 + ordered.index(merit) for merit in merits]

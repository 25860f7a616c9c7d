"""Settings that say what they are for and which values they take."""

from dataclasses import dataclass, field
from typing import Literal, TypeVar

T = TypeVar("T")

DAY_MS = 86_400_000


def setting(default: T, about: str, low: float | None = None, high: float | None = None) -> T:
    """A dataclass field. The bounds are inclusive, and in a list they hold for each item."""
    return field(default=default, metadata={"about": about, "low": low, "high": high})


@dataclass(frozen=True)
class Clock:
    move_ms: int = setting(100, "for every decision", 1, DAY_MS)
    reserve_ms: int = setting(1000, "per seat and game, for time over move_ms", 0, DAY_MS)
    start_ms: int = setting(10_000, "from launch until the bot answers", 1, DAY_MS)


@dataclass(frozen=True)
class OwnClock:
    """The parts of the run's clock that one bot has otherwise."""

    move_ms: int | None = setting(None, "as for the run", 1, DAY_MS)
    reserve_ms: int | None = setting(None, "as for the run", 0, DAY_MS)
    start_ms: int | None = setting(None, "as for the run", 1, DAY_MS)

    @property
    def given(self) -> dict[str, int]:
        return {key: value for key, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Disqualification:
    first_games: int = setting(20, "a bot is out when it forfeits this many first games", 1)
    min_faults: int = setting(3, "fewer forfeits than this never pass fault_share", 1)
    fault_share: float = setting(0.1, "the share of its scheduled games a bot may forfeit", 0, 1)


@dataclass(frozen=True)
class Limits:
    memory_mb: int = setting(1024, "resident memory of all of a bot's processes", 16, 2**24)
    processes: int = setting(32, "processes that a bot may have at once", 1, 4096)
    scratch_mb: int = setting(64, "the size of a bot's scratch folder", 1, 2**20)
    log_kb: int = setting(256, "output kept for each bot; the rest is dropped", 0, 2**18)
    notes_mb: int = setting(16, "notes kept for each bot; the rest are dropped", 0, 2**14)
    message_kb: int = setting(256, "the size of one reply", 16, 2**18)


@dataclass(frozen=True)
class Build:
    network: bool = setting(False, "whether a sandboxed build may download what it likes")
    seconds: int = setting(900, "the time for one build", 1, 86_400)
    memory_mb: int = setting(4096, "resident memory of all of a build's processes", 16, 2**24)
    disk_mb: int = setting(16384, "what a build may write", 1, 2**24)


@dataclass(frozen=True)
class Openings:
    """How games begin before any bot is asked: with random steps, or with a row of a book."""

    moves: int = 0
    book: tuple[tuple[int, ...], ...] = ()
    """For each step of each row, an index into its legal labels."""


@dataclass(frozen=True)
class ScoreRange:
    lowest: float
    highest: float
    declared: bool
    """Whether the game promises these bounds. Otherwise they were only seen in random play."""


ScheduleName = Literal["round-robin", "knockout"]
ObjectiveName = Literal["place", "score"]
SandboxMode = Literal["auto", "required", "off"]
SocketKind = Literal["unix", "tcp"]
Words = tuple[str, ...]

"""Settings that say what they are for and which values they take."""

from dataclasses import dataclass, field
from typing import Literal, TypeVar

from arena.model.protocol import NOTE_BYTES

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
    increment_ms: int = setting(0, "added to the reserve after each of the seat's moves", 0, DAY_MS)

    @property
    def in_words(self) -> str:
        more = f", which gains {self.increment_ms:,} ms a move" * bool(self.increment_ms)
        return f"{self.move_ms:,} ms a move, with {self.reserve_ms:,} ms in reserve{more}"


@dataclass(frozen=True)
class OwnClock:
    """The parts of the run's clock that one bot has otherwise."""

    move_ms: int | None = setting(None, "as for the run", 1, DAY_MS)
    reserve_ms: int | None = setting(None, "as for the run", 0, DAY_MS)
    start_ms: int | None = setting(None, "as for the run", 1, DAY_MS)
    increment_ms: int | None = setting(None, "as for the run", 0, DAY_MS)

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
    note_bytes: int = setting(NOTE_BYTES, "the length of one note; more is cut", 16, 2**16)
    outage_seconds: int = setting(600, "a bot that is unavailable so long stops the run", 1, 10**6)


@dataclass(frozen=True)
class Access:
    """What only the organiser's own file can give a bot."""

    network: bool = False
    secrets: tuple[str, ...] = ()
    """The names of variables. Their values are read only where the bot is started."""
    in_flight: int | None = None
    """For a bot that waits on a service, the most turns that it is asked at once."""

    @property
    def may_cost_money(self) -> bool:
        return self != Access()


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
    book: tuple[tuple[int | str, ...], ...] = ()
    """Each row has an index into the legal labels of each step. A row in a game's own notation
    has a position, which is empty for the usual one, and then the labels themselves."""
    digest: str | None = None
    """The hash of a file in such a notation, of which the rows may be only a sample."""
    remarks: tuple[str, ...] = ()
    """What was left out of that file."""


@dataclass(frozen=True)
class Adjudication:
    """When the referee ends a game early. An evaluation is in the unit that the bots give."""

    max_steps: int | None = setting(None, "a game is drawn after so many steps", 1, 100_000)
    win_evaluation: float | None = setting(None, "the lead on which both must agree", 1e-9, 1e18)
    win_moves: int = setting(3, "the moves in a row, of each side, for a win", 1, 1000)
    draw_evaluation: float | None = setting(None, "the most that either may see", 0, 1e18)
    draw_moves: int = setting(8, "the moves in a row, of each side, for a draw", 1, 1000)
    draw_from_step: int = setting(80, "no earlier game is drawn by evaluations", 0, 100_000)

    @property
    def uses_evaluations(self) -> bool:
        return self.win_evaluation is not None or self.draw_evaluation is not None

    @property
    def in_words(self) -> str:
        rules = [f"a draw after {self.max_steps:,} steps"] if self.max_steps else []
        if self.win_evaluation is not None:
            rules.append(f"a win if both see {self.win_evaluation:g} for {self.win_moves} moves")
        if self.draw_evaluation is not None:
            level = f"neither sees over {self.draw_evaluation:g} for {self.draw_moves} moves"
            rules.append(f"a draw from step {self.draw_from_step:,} if {level}")
        return "; ".join(rules)


@dataclass(frozen=True)
class ScoreRange:
    lowest: float
    highest: float
    declared: bool
    """Whether the game promises these bounds. Otherwise they were only seen in random play."""


ScheduleName = Literal["round-robin", "knockout"]
ObjectiveName = Literal["place", "score"]
SandboxMode = Literal["auto", "required", "off"]
TransportName = Literal["unix", "tcp", "stdio", "uci"]
Words = tuple[str, ...]

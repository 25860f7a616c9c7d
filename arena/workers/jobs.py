"""What a worker is told and what it answers, as plain values that any backend can carry."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.games.rules import Rules
from arena.model.errors import ArenaError
from arena.model.keys import derive
from arena.model.results import Failure, GameRecord, Move, Printed, Slot, Table, Usage
from arena.model.settings import Clock
from arena.runtime.spec import BotSpec, Hosting
from arena.schedules.seating import Dealer

DISPATCH_SECONDS = 0.4
"""A worker is sent about this much work at once, so that short jobs cost no round trip each."""


@dataclass(frozen=True)
class Setup:
    """What all the jobs of a run have in common."""

    rules: Rules
    hosting: Hosting
    warm: int
    """The most bot processes that a worker keeps running."""
    crowded: bool = False
    """Whether there are more workers than cores."""


class ReadyBot(NamedTuple):
    """One version of a bot, built and ready to start."""

    version: int
    spec: BotSpec


@dataclass(frozen=True)
class Job:
    """Some deals of one table in one rotation. A worker stops at the first fault.

    A job of one bot and no deals only tries whether that bot starts.
    """

    table: Table
    rotation: int
    numbers: tuple[int, ...]
    dealer: Dealer
    """It names the versions of the table's bots, from which it derives the deals."""
    keep_warm: frozenset[str] = frozenset()
    """The bots of the jobs that will follow, whose processes are worth keeping."""
    absent: frozenset[str] = frozenset()
    unbatched: frozenset[str] = frozenset()
    own_clocks: Mapping[str, Clock] = field(default_factory=dict)
    voids: Mapping[int, int] = field(default_factory=dict)
    """By deal number, the earlier attempts that were void."""
    seconds: float = math.inf
    """After this time, the worker begins no further game of the job."""
    begun: Mapping[int, Sequence[Move]] = field(default_factory=dict)
    """By deal number, the moves of the games that an earlier command has begun."""

    def slot(self, number: int) -> Slot:
        return Slot(number, self.table, self.rotation)

    def deal(self, number: int) -> bytes:
        return self.dealer.deal(self.slot(number), self.voids.get(number, 0))

    def game_key(self, number: int) -> str:
        """Names a game that has begun. It changes with all that its moves depend on."""
        bots = [f"{it} {self.dealer.versions.get(it)} {it in self.absent}" for it in self.table]
        return derive(self.deal(number), "begun", self.rotation, *bots).hex()


class BrokenGame(NamedTuple):
    """A game that has no result, as its rules failed."""

    slot: Slot
    cause: str
    seat: int | None
    """The seat whose bot made the last choice."""


@dataclass
class JobReport:
    """What has happened in a worker since its last report."""

    records: list[GameRecord] = field(default_factory=list)
    broken: list[BrokenGame] = field(default_factory=list)
    output: dict[tuple[str, int], list[Printed]] = field(default_factory=dict)
    """What the bots printed, by name and version."""
    starts: int = 0
    lag_seconds: float = 0.0
    """The time by which the machine made moves late, which was charged to no bot."""
    failed_batches: dict[str, Failure] = field(default_factory=dict)
    failed_endings: dict[str, Failure] = field(default_factory=dict)
    moves: dict[str, Sequence[Move]] = field(default_factory=dict)
    """By `game_key`, the new moves of games in which answers may cost money."""
    usage: list[tuple[str, Usage]] = field(default_factory=list)
    unavailable: dict[str, str] = field(default_factory=dict)
    has_cost: bool = False
    job_over: bool = False
    has_started: bool = False
    """The answer to a job without deals."""


@dataclass(frozen=True)
class WorkerDeath:
    error: ArenaError | None = None
    """Why it gave up. A worker that was killed leaves no error."""


WorkerEvent = JobReport | WorkerDeath

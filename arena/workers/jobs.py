"""What a worker is told and what it answers: plain values, for any backend."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from arena.games.rules import Rules
from arena.model.results import GameRecord, Slot, Table
from arena.runtime.spec import BotSpec, Hosting
from arena.schedules.seating import Dealer

ROUND_SECONDS = 0.4
"""A worker is sent about this much work at once, so that short jobs cost no round trip each."""


@dataclass(frozen=True)
class Setup:
    """The same for every job of a run."""

    rules: Rules
    dealer: Dealer
    bots: Mapping[str, BotSpec]
    hosting: Hosting
    warm: int
    """The most bot processes that a worker keeps."""


@dataclass(frozen=True)
class Job:
    """Some deals of one table in one rotation. A worker stops at the first fault or void."""

    table: Table
    rotation: int
    numbers: tuple[int, ...]
    company: frozenset[str] = frozenset()
    """The bots of the jobs that will follow, whose processes are worth keeping."""
    absent: frozenset[str] = frozenset()
    unbatched: frozenset[str] = frozenset()
    voids: Mapping[int, int] = field(default_factory=dict)
    """By deal number, the earlier attempts."""

    def slot(self, number: int) -> Slot:
        return Slot(number, self.table, self.rotation)


@dataclass(frozen=True)
class Void:
    slots: tuple[Slot, ...]
    reason: str
    batching_bot: str | None = None
    """The bot whose failure in a batch caused it. Without one, the harness is to blame."""


@dataclass
class JobReport:
    records: list[GameRecord] = field(default_factory=list)
    output: dict[str, bytes] = field(default_factory=dict)
    starts: int = 0
    void: Void | None = None
    job_over: bool = False
    error: str | None = None
    """Why the worker cannot go on."""

"""How to reach a bot, as plain values that can travel to a worker."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from arena.games.rules import Rules
from arena.model.settings import Access, Limits, TransportName
from arena.sandbox.interface import Sandbox

TASKS_OF_A_HOST = 32
MIN_THREADS, MAX_THREADS = 48, 2048
"""Each starter kit runs within the lower figure."""


@dataclass(frozen=True)
class Program:
    """A bot that the arena starts."""

    command: tuple[str, ...]
    folder: Path
    visible: tuple[Path, ...]
    """What the sandbox shows beside the system, the toolchain and the SDK."""
    hidden: tuple[Path, ...] = ()
    python: Path = Path(sys.executable)
    env: Mapping[str, str] = field(default_factory=dict)
    transport: TransportName = "unix"
    cached: bool = False
    """Whether other runs use the same folder, so that the bot must not write to it."""
    access: Access = field(default_factory=Access)


@dataclass(frozen=True)
class Remote:
    """A bot that is already running."""

    address: str
    access: Access = field(default_factory=lambda: Access(network=True))
    transport: ClassVar[TransportName] = "tcp"


BotSpec = Program | Remote


@dataclass(frozen=True)
class Hosting:
    """The conditions for every bot of a run."""

    game_id: str
    start_seconds: float
    limits: Limits
    sandbox: Sandbox | None
    workers: int = 1
    """The workers that share this machine."""
    threads: int = MAX_THREADS
    """The threads that one bot may have."""
    rules_in_words: str = field(default="", repr=False)


def hosting_for(rules: Rules, limits: Limits, sandbox: Sandbox | None, workers: int = 1) -> Hosting:
    seconds = rules.clock.start_ms / 1000
    return Hosting(rules.game_id, seconds, limits, sandbox, workers, MAX_THREADS, rules.in_words)

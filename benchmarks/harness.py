"""What the benchmarks share: running the real command, and showing a spread."""

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import tomlkit

SDK_BOT = "from arena.sdk import serve\n{}\nserve(act)\n"
FIRST_LEGAL = SDK_BOT.format("def act(turn):\n    return turn.legal[0]")


@dataclass(frozen=True)
class Played:
    ranking: dict[str, Any]
    games: list[dict[str, Any]]
    seconds: float
    """Of the whole command: start-up, store and ratings included."""


def arena(*arguments: str | Path) -> str:
    return subprocess.check_output([sys.executable, "-m", "arena", *arguments], text=True)


def play(scripts: Mapping[str, str], *export_flags: str, **keys: Any) -> Played:
    """A tournament between Python bots, given by name and source."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        for bot, source in scripts.items():
            (folder / f"{bot}.py").write_text(source)
        bots = [{"name": bot, "command": ["python", f"{bot}.py"]} for bot in scripts]
        file, run = folder / "tournament.toml", folder / "run"
        file.write_text(tomlkit.dumps({**keys, "bots": bots}))
        began = perf_counter()
        ranking = json.loads(arena("tournament", file, "--out", run, "--format", "json"))
        seconds = perf_counter() - began
        return Played(
            ranking,
            list(map(json.loads, arena("export", run, *export_flags).splitlines())),
            seconds,
        )


def spread(values: Sequence[float], form: str) -> str:
    return f"{median(values):{form}} ({min(values):{form}} to {max(values):{form}})"

"""What the benchmarks share: running the real command, and showing a spread."""

import compileall
import json
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import tomlkit

from arena.system import bundled

ARENA = [sys.executable, "-m", "arena"]
SDK_BOT = "from arena.sdk import serve\n{}\nserve(act)\n"

Source = str | Path | dict[str, Any]
"""The text of a Python bot, a bot's path, or the keys of its entry."""
Bots = Mapping[str, Source]


def arena(*arguments: str | Path) -> str:
    return subprocess.check_output([*ARENA, *arguments], text=True, stderr=subprocess.PIPE)


def first_legal(batch: int | str = 1) -> str:
    return f"from arena.sdk import serve\nserve(lambda turn: turn.legal[0], batch={batch!r})\n"


@dataclass(frozen=True)
class Tournament:
    file: Path
    run: Path

    @property
    def command(self) -> list[str]:
        return [*ARENA, "tournament", str(self.file), "--out", str(self.run), "--format", "json"]

    def play(self) -> tuple[dict[str, Any], float]:
        """The ranking, and the seconds of the whole command: start-up, store and ratings too."""
        began = perf_counter()
        done = subprocess.run(self.command, capture_output=True, text=True)
        seconds = perf_counter() - began
        if done.returncode:
            sys.exit(done.stderr)
        return json.loads(done.stdout), seconds

    def ranking(self) -> Any:
        return json.loads(arena("ranking", self.run, "--format", "json"))

    def export(self, *flags: str) -> list[dict[str, Any]]:
        return list(map(json.loads, arena("export", self.run, *flags).splitlines()))


@contextmanager
def tournament(bots: Bots, **keys: Any) -> Iterator[Tournament]:
    compileall.compile_dir(bundled.PACKAGE, quiet=1)  # as an installer does
    with TemporaryDirectory() as name:
        folder = Path(name)
        entries = [_entry(folder, *bot) for bot in bots.items()]
        (folder / "tournament.toml").write_text(tomlkit.dumps({"seed": 1, **keys, "bots": entries}))
        yield Tournament(folder / "tournament.toml", folder / "run")


def _entry(folder: Path, name: str, source: Source) -> dict[str, Any]:
    if isinstance(source, dict):
        return {"name": name, **source}
    if isinstance(source, Path):
        return {"name": name, "path": str(source)}
    (folder / name).mkdir()
    (folder / name / "bot.py").write_text(source)
    return {"name": name, "command": ["python", "bot.py"], "dir": name}


def require_clean(ranking: dict[str, Any]) -> None:
    """A fault ends a game early, and so would flatter the figures."""
    if any(row["faults"] or row["status"] != "ok" for row in ranking["ranking"]):
        sys.exit(f"a bot failed, so nothing was measured: {ranking['ranking']}")


def spread(values: Sequence[float], form: str) -> str:
    return f"{median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def print_table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """As Markdown, with every column but the first aligned right."""
    lines = [head, *rows]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    lines.insert(1, ["-" * first, *(":".rjust(width, "-") for width in widths)])
    print()
    for name, *cells in lines:
        print("|", " | ".join([name.ljust(first), *map(str.rjust, cells, widths)]), "|", flush=True)

"""What a user gets by default, beside the same command of the latest release. It needs uv."""

import argparse
import compileall
import re
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import tomlkit

from arena.system import bundled
from arena.system.cache import cached
from arena.system.platforms import python_in
from benchmarks.harness import first_legal, print_table, spread
from benchmarks.throughput import BUNNIES, JOKERS

ROOT = Path(__file__).parents[1]
COMMIT = (ROOT / ".ci/release").read_text().strip()


def install_release(folder: Path) -> None:
    subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, folder], check=True)
    package = f"arena-harness @ git+{ROOT.as_uri()}@{COMMIT}"
    install = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", str(folder)]
    subprocess.run([*install, package], check=True)


def released_python() -> Path:
    return python_in(cached("benchmarks", COMMIT, install_release))


class Side:
    """One installation of arena, with a folder to work in."""

    def __init__(self, python: Path, folder: Path, deals: int) -> None:
        self._python, self._folder, self._deals = python, folder, deals
        folder.mkdir()

    def seconds(self, *arguments: str) -> float:
        began = perf_counter()
        command = [str(self._python), "-m", "arena", *arguments]
        subprocess.run(command, cwd=self._folder, capture_output=True, check=True)
        return perf_counter() - began

    def kit_against_greedy(self, language: str) -> float:
        """The kit is built beforehand. With one seed, both sides play the same games."""
        if not (self._folder / language).exists():
            self.seconds("new", language, language)
            self._play(language, 1)
        return self._play(language, self._deals)

    def trivial(self, game: str, deals: int, batch: int) -> float:
        (self._folder / "first.py").write_text(first_legal(batch))
        return self._run([{"path": "first.py", "name": it} for it in "ab"], game, deals)

    def _play(self, language: str, deals: int) -> float:
        return self._run([{"path": language}, {"builtin": "greedy"}], BUNNIES, deals)

    def _run(self, bots: list[dict[str, str]], game: str, deals: int) -> float:
        keys = {"game": game, "deals": deals, "seed": 1, "sandbox": "required"}
        (self._folder / "t.toml").write_text(tomlkit.dumps({**keys, "bots": bots}))
        return self.seconds("tournament", "t.toml", "--fresh")


PATHS: dict[str, Callable[[Side], float]] = {
    "The Python kit against greedy": partial(Side.kit_against_greedy, language="python"),
    "The Go kit against greedy": partial(Side.kit_against_greedy, language="go"),
    "Trivial bots, unbatched": lambda side: side.trivial(BUNNIES, 150, 1),
    "Trivial bots, 64 a batch": lambda side: side.trivial(BUNNIES, 3000, 64),
    "The same at Good Joker Bad Joker": lambda side: side.trivial(JOKERS, 9000, 64),
    "The demonstration": lambda side: side.seconds("tournament"),
    "compare counter greedy": lambda side: side.seconds("compare", "counter", "greedy", "--seed=1"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--deals", type=int, default=500)
    parser.add_argument("--only", default="", metavar="REGEX", help="the commands to measure")
    arguments = parser.parse_args()
    compileall.compile_dir(bundled.PACKAGE, quiet=1)
    pythons = [Path(sys.executable), released_python()]
    rows = []
    with TemporaryDirectory() as folder:
        sides = [Side(it, Path(folder, str(at)), arguments.deals) for at, it in enumerate(pythons)]
        for name, measure in PATHS.items():
            if not re.search(arguments.only, name):
                continue
            pairs = [list(map(measure, sides)) for _ in range(arguments.repeats)]
            seconds = (spread(column, ".1f") for column in zip(*pairs, strict=True))
            rows.append([name, *seconds, spread([old / new for new, old in pairs], ".2f")])
    print_table(["Command", "Seconds", "The release's", "Times as fast"], rows)


if __name__ == "__main__":
    main()

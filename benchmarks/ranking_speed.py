"""Measures counting up a large run beside the latest release, and then opening its ranking."""

import argparse
import subprocess
import sys
from math import ceil, comb
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from arena.results.ranking import rank_and_cache
from arena.store.writer import write_run
from benchmarks.harness import ARENA, print_table, spread
from benchmarks.release import released_python
from benchmarks.watch import watch

COUNTING = str(Path(__file__).with_name("counting.py"))
FIELDS = {2: 100, 6: 12}
"""The bots, for each number of seats."""
OPENINGS = 5


class Count(NamedTuple):
    games: int
    seconds: float


def count(python: Path, folder: Path) -> Count:
    command = [str(python), "-P", COUNTING, str(folder)]
    games, seconds = subprocess.check_output(command, text=True).split()
    return Count(int(games), float(seconds))


def counts_side_by_side(folder: Path, repeats: int) -> list[tuple[Count, Count]]:
    """Returns our count and the release's, for a run that the release has written."""
    pythons = Path(sys.executable), released_python()
    return [(count(pythons[0], folder), count(pythons[1], folder)) for _ in range(repeats)]


def measure(folder: Path, seats: int, games: int, repeats: int) -> list[str]:
    bots = FIELDS[seats]
    sizes = map(str, (bots, seats, ceil(games / (seats * comb(bots, seats)))))
    subprocess.run([released_python(), "-P", COUNTING, folder, *sizes], check=True)
    pairs = counts_side_by_side(folder, repeats)
    pythons = sys.executable, str(released_python())
    peaks = [sum(watch([it, "-P", COUNTING, str(folder)]).memory.values()) for it in pythons]
    with write_run(folder) as run:
        rank_and_cache(run)
    opening = median(watch([*ARENA, "ranking", str(folder)]).seconds for _ in range(OPENINGS))
    return [
        f"{bots} bots, {seats} seats",
        f"{pairs[0][0].games:,}",
        spread([ours.seconds for ours, _ in pairs], ".1f"),
        spread([ours.seconds / theirs.seconds for ours, theirs in pairs], ".2f"),
        "{:.0f} ({:.0f})".format(*(it / 2**20 for it in peaks)),
        f"{opening:.2f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100_000, help="rounded up to whole deals")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    rows = []
    for seats, games in [(2, arguments.games), (2, 3 * arguments.games), (6, arguments.games)]:
        with TemporaryDirectory() as folder:
            rows.append(measure(Path(folder), seats, games, arguments.repeats))
    headings = ["Run", "Games", "Counting, s", "Against the release", "MB (the release's)"]
    print_table([*headings, "arena ranking, s"], rows)


if __name__ == "__main__":
    main()

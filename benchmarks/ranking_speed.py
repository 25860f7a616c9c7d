"""Measures counting up a large run, and then opening its ranking.

The run holds games of the real size, with places drawn from known strengths.
"""

import argparse
import os
import random
import subprocess
import sys
from dataclasses import replace
from math import ceil, comb
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

from arena.model import bundled
from arena.model.listener import Listener
from arena.model.results import GameRecord, Outcome, places_by
from arena.results.ranking import rank_and_cache
from arena.store.records import Fingerprint, StoredBot
from arena.store.run_file import store_files
from arena.store.writer import RunWriter, locked
from arena.tournament.resume import define
from arena.tournament.settings import read_tournament

DECISIONS = 120
"""About those of a two-seat game of Bad Bunnies."""
OPENINGS = 5


def fill(run: RunWriter, bots: int) -> None:
    rng = random.Random(1)
    strengths = {f"bot {number}": rng.gauss(0, 0.5) for number in range(bots)}
    for name in strengths:
        run.put_bot(StoredBot(name, Fingerprint({})))
    dealer, actions = run.dealer(), rng.choices(range(8), k=DECISIONS)
    times = [rng.lognormvariate(-7, 1) for _ in range(DECISIONS // 2)]
    for slot in run.schedule().slots():
        seats = dealer.seats(slot)
        scores = tuple(round(rng.gauss(strengths[bot]) * 20) for bot in seats)
        outcome = Outcome(scores, tuple(places_by(scores)), actions, (times, times))
        run.add_games([GameRecord(slot, dealer.deal(slot), seats, outcome)])


def open_ranking(folder: Path, kind: str) -> tuple[float, float]:
    """The seconds that the whole command takes, by the clock and on a core."""
    command = [sys.executable, "-m", "arena", "ranking", str(folder), "--format", kind]
    before, began = os.times(), perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    cpu = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    return perf_counter() - began, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=100)
    parser.add_argument("--games", type=int, default=100_000, help="rounded up to whole deals")
    arguments = parser.parse_args()
    if arguments.bots < 2 or arguments.games < 1:
        parser.error("it needs at least 2 bots and 1 game")
    deals = ceil(arguments.games / (2 * comb(arguments.bots, 2)))
    file = read_tournament(bundled.TOURNAMENTS / "demo.toml")
    definition = replace(define(file, [], Listener()), deals=deals)
    with TemporaryDirectory() as name:
        with locked(path := Path(name)) as folder:
            folder.create(definition)
            with folder.open() as run:
                fill(run, arguments.bots)
                began, cpu_began = perf_counter(), process_time()
                games = rank_and_cache(run).games
                wall, cpu = perf_counter() - began, process_time() - cpu_began
        megabytes = store_files(path)[0].stat().st_size / 2**20
        print(f"{games:,} games of {arguments.bots} bots, {megabytes:.0f} MB")
        print(f"counting up, once: {wall:.1f} s, {cpu:.1f} s of CPU")
        for kind in ("table", "json"):
            openings = [open_ranking(path, kind) for _ in range(OPENINGS)]
            wall, cpu = map(median, zip(*openings, strict=True))
            print(f"arena ranking --format {kind}: {wall:.2f} s, {cpu:.2f} s of CPU")


if __name__ == "__main__":
    main()

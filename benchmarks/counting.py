"""Writes or counts up a large run. The latest release's Python runs this file too.

The run holds games of the real size, with places drawn from known strengths.
"""

import random
import sys
from dataclasses import replace
from pathlib import Path
from time import process_time

import numpy  # noqa: F401 - loading it is no part of the count

from arena.model.results import GameRecord, Outcome, places_by
from arena.model.settings import Clock, Disqualification, Limits, ScoreRange
from arena.results.aggregate import aggregate_games
from arena.schedules.round_robin import RoundRobin
from arena.store.reader import read_run
from arena.store.records import Definition, Fingerprint, StoredBot
from arena.store.writer import locked

DECISIONS = 120
"""About those of a two-seat game of Bad Bunnies."""


def write(folder: Path, bots: int, seats: int, deals: int) -> None:
    settings = Clock(), Limits(), Disqualification()
    definition = Definition("bad-bunnies", 1, seats, deals, {}, *settings, "off", "1", None)
    scores_seen = ScoreRange(-100, 100, declared=False)
    rng = random.Random(1)
    strengths = {f"bot {number}": rng.gauss(0, 0.5) for number in range(bots)}
    with locked(folder) as place:
        place.create(replace(definition, score_range=scores_seen, draws_chance=True))
        with place.open() as run:
            for name in strengths:
                run.put_bot(StoredBot(name, Fingerprint({})))
            dealer, actions = run.dealer(), rng.choices(range(8), k=DECISIONS)
            times = ([rng.lognormvariate(-7, 1) for _ in range(DECISIONS // seats)],) * seats
            for slot in RoundRobin(strengths, seats, deals).slots():
                seated = dealer.seats(slot)
                scores = tuple(round(rng.gauss(strengths[bot]) * 20) for bot in seated)
                outcome = Outcome(scores, tuple(places_by(scores)), actions, times)
                run.add_games([GameRecord(slot, dealer.deal(slot), seated, outcome)])


def count(folder: Path) -> None:
    """Prints the games, and the seconds on a core."""
    with read_run(folder) as run:
        began = process_time()
        games = aggregate_games(run).games
        print(games, process_time() - began)


if __name__ == "__main__":
    if sizes := list(map(int, sys.argv[2:])):
        write(Path(sys.argv[1]), *sizes)
    else:
        count(Path(sys.argv[1]))

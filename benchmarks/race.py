"""What a race saves, and how often it errs, with simulated bots of known strength."""

import argparse
from collections.abc import Callable, Mapping
from itertools import product
from random import Random
from statistics import NormalDist, fmean
from typing import NamedTuple

from arena.formats.race.progress import race_passes
from arena.formats.race.verdict import RaceDeal, RaceTest
from arena.schedules.round_robin import RoundRobin
from benchmarks.harness import print_table

BOTS = 30
Strengths = Mapping[str, float]
FIELDS: dict[str, Callable[[int], float]] = {
    "Evenly spread, 0.1 apart": lambda rank: -0.1 * rank,
    "Evenly spread, 0.2 apart": lambda rank: -0.2 * rank,
    "A bell curve": lambda rank: -0.5 * NormalDist().inv_cdf((rank + 0.5) / BOTS),
    "One is 0.2 above 29 equals": lambda rank: 0.2 * (rank == 0),
    "All but equal": lambda rank: -1e-4 * rank,
}


class Result(NamedTuple):
    games: int
    champion: str | None
    dropped_the_best: bool


def strengths_of(field: str) -> Strengths:
    return {f"bot{rank:02}": FIELDS[field](rank) for rank in range(BOTS)}


def play_deal(rng: Random, strengths: Strengths, first: str, second: str) -> RaceDeal:
    """Each seat has its luck of the deal, and each bot its luck of the game, both of spread 1."""
    edge, cards = (strengths[first] - strengths[second]) / 2**0.5, rng.gauss()
    share = ((edge + cards + rng.gauss() > 0) + (edge - cards + rng.gauss() > 0)) / 2
    return RaceDeal({first: share, second: 1 - share})


def run_race(strengths: Strengths, seed: int, deals: int, *, drops: bool = True) -> Result:
    """Without `drops`, this is the whole round-robin, stopped by the same test."""
    rng, games = Random(seed), 0
    race = RaceTest(strengths, top=1, seats=2 if drops else len(strengths))
    for numbers in race_passes(RoundRobin(strengths, 2, deals)):
        tables = list(RoundRobin(race.field, 2, deals).tables()) * len(numbers)
        race.add_pass([play_deal(rng, strengths, *table) for table in tables], 0, 1, numbers.stop)
        games += 2 * len(tables)
        if race.leaders:
            break
    return Result(games, next(iter(race.leaders), None), min(strengths) in race.dropped)


def fixed_round_robin(strengths: Strengths, runs: int) -> int:
    """Returns the games after which the best bot leads in 95% of round-robins, sure or not."""
    rng, schedule = Random(0), RoundRobin(strengths, 2, 1)
    points, games = [dict.fromkeys(strengths, 0.0) for _ in range(runs)], 0
    while fmean(max(reversed(it), key=it.__getitem__) == min(strengths) for it in points) < 0.95:
        games += schedule.game_count
        for sums, table in product(points, schedule.tables()):
            for bot, share in play_deal(rng, strengths, *table).points.items():
                sums[bot] += share
    return games


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--round-robins", type=int, default=20)
    arguments = parser.parse_args()
    rows = []
    for field in FIELDS:
        strengths, is_level = strengths_of(field), field == "All but equal"
        races = [run_race(strengths, it, 30 if is_level else 10**5) for it in range(arguments.runs)]
        games = fmean(it.games for it in races)
        row = [field, f"{fmean(it.dropped_the_best for it in races):.1%}"]
        row += [f"{fmean(it.champion == min(strengths) for it in races):.1%}", f"{games:,.0f}"]
        if not is_level:
            seeds = range(arguments.round_robins)
            whole = fmean(run_race(strengths, it, 10**5, drops=False).games for it in seeds)
            fixed = fixed_round_robin(strengths, arguments.runs)
            row += [f"{it:,.0f} ({it / games:.1f} times)" for it in (whole, fixed)]
        rows.append([*row, "-", "-"][:6])
    print_table(["Field", "Best dropped", "Best named", "Games", "Same test", "Fixed size"], rows)


if __name__ == "__main__":
    main()

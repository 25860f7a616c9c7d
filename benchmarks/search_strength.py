"""Measures the built-in `search` bot against `greedy` in a real two-seat tournament."""

import argparse
import json
from collections import defaultdict
from math import sqrt
from pathlib import Path
from statistics import NormalDist, fmean, stdev
from tempfile import TemporaryDirectory

from benchmarks.harness import arena

GAMES = ["bad-bunnies", "good-joker-bad-joker"]
TOURNAMENT = """\
game = "{game}"
deals = {deals}
seed = {seed}
concurrency = 1

[[bots]]
name = "search"
builtin = "search"

[[bots]]
name = "greedy"
builtin = "greedy"
"""


def shares_by_deal(exported: str) -> list[float]:
    """The two games of a deal share their luck, so a deal is one observation."""
    wins = defaultdict(list)
    for line in exported.splitlines():
        game = json.loads(line)
        wins[game["deal"]].append(game["places"][game["bots"].index("search")] == 1)
    return [fmean(deal) for deal in wins.values()]


def measure(game: str, deals: int, seed: int) -> str:
    with TemporaryDirectory() as folder:
        file, run = Path(folder, "tournament.toml"), Path(folder, "run")
        file.write_text(TOURNAMENT.format(game=game, deals=deals, seed=seed))
        result = json.loads(arena("tournament", file, "--out", run, "--format", "json"))
        shares = shares_by_deal(arena("export", run))
    share = fmean(shares)
    margin = NormalDist().inv_cdf(0.975) * stdev(shares) / sqrt(len(shares))
    faults = ", ".join(f"{row['bot']} {row['faults']}" for row in result["ranking"])
    return (
        f"{game}: search wins {share:.1%} of {result['games']:,} games "
        f"(95%: {max(0, share - margin):.1%} to {min(1, share + margin):.1%}); "
        f"faults: {faults}; {result['seconds']:.0f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=GAMES, help="default: both")
    parser.add_argument("--deals", type=int, default=500, help="each is played from both seats")
    parser.add_argument("--seed", type=int, default=314159)
    arguments = parser.parse_args()
    if arguments.deals < 2:
        parser.error("an interval needs at least 2 deals")
    for game in [arguments.game] if arguments.game else GAMES:
        print(measure(game, arguments.deals, arguments.seed), flush=True)


if __name__ == "__main__":
    main()

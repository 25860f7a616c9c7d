"""Whether a game costs as much in a long run as in a short one: to play, to store and to read."""

import argparse
import os
import subprocess
from statistics import mean
from time import perf_counter

from arena.results.aggregate import aggregate_games
from arena.store.reader import read_run
from arena.store.run_file import store_files
from benchmarks.harness import ARENA, first_legal, print_table, require_clean, spread, tournament
from benchmarks.ranking_speed import counts_side_by_side
from benchmarks.release import released_python
from benchmarks.watch import KINDS, watch

BOTS = 5
GAMES_PER_DEAL = 20


def measure(game: str, games: int) -> dict[str, float]:
    bots = {f"bot{number}": first_legal(64) for number in range(BOTS)}
    with tournament(bots, game=game, deals=max(1, games // GAMES_PER_DEAL)) as ready:
        usage = watch(ready.command)
        ranking = ready.ranking()
        require_clean(ranking)
        with read_run(ready.run) as run:
            began = perf_counter()
            aggregate_games(run)
            counting = perf_counter() - began
        export = watch([*ARENA, "export", str(ready.run)])
        report = watch([*ARENA, "report", str(ready.run), "--out", f"{ready.run}-site"])
        stored = sum(map(os.path.getsize, filter(os.path.exists, store_files(ready.run))))
    seconds = {
        "The whole command": usage.seconds,
        "Processor time of all processes": sum(usage.cpu.values()),
        "Counting up the ranking": counting,
        "Export": export.seconds,
        "Report": report.seconds,
    }
    return {
        **{f"{name}, µs a game": 1e6 * it / ranking["games"] for name, it in seconds.items()},
        **{f"Peak memory of the {kind}, MB": usage.memory[kind] / 2**20 for kind in KINDS},
        "Bytes stored a game": stored / ranking["games"],
    }


def against_the_release(game: str, games: int) -> str:
    """Returns how long counting up takes, as a ratio, in a run that the release has played."""
    bots = {f"bot{number}": first_legal(64) for number in range(BOTS)}
    with tournament(bots, game=game, deals=max(1, games // GAMES_PER_DEAL)) as ready:
        command = [str(released_python()), "-P", *ready.command[1:]]
        subprocess.run(command, check=True, capture_output=True)
        pairs = counts_side_by_side(ready.run, 5)
    return spread([ours.seconds / theirs.seconds for ours, theirs in pairs], ".2f")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="bad-bunnies")
    parser.add_argument("--games", type=int, default=10_000, help="those of the short run")
    arguments = parser.parse_args()
    # A short run on each side, so that a machine which drifts favours neither size.
    before, long, after = (measure(arguments.game, arguments.games * it) for it in (1, 10, 1))
    short = {name: mean([before[name], after[name]]) for name in long}
    print_table(
        ["Measure", f"{arguments.games:,} games", f"{10 * arguments.games:,} games", "Growth"],
        (
            [it, f"{short[it]:,.0f}", f"{long[it]:,.0f}", f"{long[it] / short[it] - 1:+.0%}"]
            for it in long
        ),
    )
    print(
        f"Counting up, against the release: {against_the_release(arguments.game, arguments.games)}"
    )


if __name__ == "__main__":
    main()

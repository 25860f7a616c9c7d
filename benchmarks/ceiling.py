"""The most that unbatched Python bots could reach: a tournament's gRPC calls, with no game."""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from arena.system.cores import core_shares, pin_to, use_batch_scheduling
from arena.workers.worker import GRPC_EXPERIMENTS
from benchmarks.harness import first_legal, print_table, spread
from benchmarks.yardsticks import kaggle_decisions_per_second

CORES, SEATS, REPEATS = 2, 2, 5


def empty_table(cores: list[int]) -> float:
    """Round trips a second to two echoes in turn, in a process that is set up as a worker is."""
    pin_to(cores)
    use_batch_scheduling()
    os.environ["GRPC_EXPERIMENTS"] = GRPC_EXPERIMENTS
    from benchmarks.echo import round_trips_per_second

    return round_trips_per_second(10_000, SEATS)


def empty_tables() -> float:
    with ProcessPoolExecutor(CORES, get_context("spawn")) as pool:
        return sum(pool.map(empty_table, core_shares(CORES)))


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    # Imported late: each empty table loads this module too, and gRPC must wait for its set-up.
    from benchmarks.throughput import BUNNIES, DEALS, Case

    full_tables = Case("unbatched", first_legal(), BUNNIES, DEALS[BUNNIES, 1]).decisions_per_second
    rates = [(kaggle_decisions_per_second(), empty_tables(), full_tables()) for _ in range(REPEATS)]
    ratios = {
        "gRPC alone, against kaggle": [empty / kaggle for kaggle, empty, _ in rates],
        "A tournament, against gRPC alone": [full / empty for _, empty, full in rates],
    }
    print(f"Median and range of {REPEATS} interleaved repeats")
    print_table(["Path", "Ratio"], ([name, spread(it, ".2f")] for name, it in ratios.items()))


if __name__ == "__main__":
    main()

"""What a game costs the coordinator, the store and Dask, and so how many cores they can feed."""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from arena.results.aggregate import aggregate_games
from arena.store.reader import read_run
from arena.store.writer import locked
from arena.workers.play import REPORT_SECONDS
from benchmarks.harness import first_legal, print_table, require_clean, tournament
from benchmarks.watch import COORDINATOR, watch

CORES = 2
CASES = [("bad-bunnies", 1, 600), ("bad-bunnies", 64, 4_000), ("good-joker-bad-joker", 64, 15_000)]
"""The game, the batch, and deals for about half a minute."""
_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def dask_on_loopback() -> Iterator[tuple[str, psutil.Process]]:
    """The scheduler's address and process. Its one worker has all the cores."""
    with TemporaryDirectory() as folder, ExitStack() as stack:

        def start(*arguments: str) -> psutil.Process:
            command = [sys.executable, "-m", "dask", *arguments, *_LOOPBACK]
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return psutil.Process(process.pid)

        file = Path(folder, "scheduler.json")
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", file.name)
        start("worker", "--scheduler-file", file.name, "--nthreads", str(CORES), "--no-nanny")
        time.sleep(10)
        yield json.loads(file.read_text())["address"], scheduler


def seconds_to_store(folder: Path, games_per_report: int) -> float:
    """For each game: a run's first games are written again, with a commit for each report."""
    with read_run(folder) as run:
        definition, bots, games = run.definition, run.bots, list(islice(run.games(), 2_000))
    with locked(folder.with_name("copy")) as place:
        place.create(definition)
        with place.open() as copy:
            for bot in bots.values():
                copy.put_bot(bot)
            began = time.perf_counter()
            for at in range(0, len(games), games_per_report):
                copy.add_games(games[at : at + games_per_report])
                copy.commit()
            return (time.perf_counter() - began) / len(games)


def costs(game: str, batch: int, deals: int, on_dask: bool) -> dict[str, float]:
    """Seconds for each game, beyond those of a run of one deal."""
    bots = dict.fromkeys(("one", "two"), first_legal(batch))
    total: dict[str, float] = dict.fromkeys(("cores", "coordinator", "ranking", "scheduler"), 0)
    with ExitStack() as stack:
        address, scheduler = stack.enter_context(dask_on_loopback()) if on_dask else ("", None)
        for sign, count in ((0, 1), (-1, 1), (1, deals + 1)):  # the first sends the bots
            ready = stack.enter_context(tournament(bots, game=game, deals=count, concurrency=CORES))
            before = sum(scheduler.cpu_times()[:2]) if scheduler else 0
            usage = watch([*ready.command, *["--scheduler", address] * on_dask])
            after = sum(scheduler.cpu_times()[:2]) if scheduler else 0
            require_clean(ready.ranking())
            with read_run(ready.run) as run:
                began = time.process_time()
                aggregate_games(run)
                ranking = time.process_time() - began
                total["cores"] += sign * CORES * run.seconds
            total["ranking"] += sign * ranking
            total["coordinator"] += sign * (usage.cpu[COORDINATOR] - ranking)
            total["scheduler"] += sign * (after - before)
        each = {part: seconds / (2 * deals) for part, seconds in total.items()}
        store = seconds_to_store(ready.run, max(1, round(REPORT_SECONDS / each["cores"])))
    return each | {"store": store}


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    rows = []
    for game, batch, deals in CASES:
        for on_dask in (False, True):
            cost = costs(game, batch, deals, on_dask)
            parts = ("cores", "coordinator", "store", "scheduler", "ranking")
            fed = cost["cores"] / max(cost["coordinator"], cost["scheduler"], cost["store"])
            name = f"{game}, batch {batch}, {'Dask' if on_dask else 'local'}"
            rows.append([name, *(f"{cost[it] * 1e6:,.0f}" for it in parts), f"{fed:.0f}"])
    print("Microseconds for each game. The store's are also among the coordinator's.")
    head = ["Path", "A worker's core", "Coordinator", "Store", "Scheduler", "Final ranking"]
    print_table([*head, "Cores fed"], rows)


if __name__ == "__main__":
    main()

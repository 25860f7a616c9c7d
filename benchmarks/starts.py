"""The share of a large round-robin's time that goes into starting bots.

The starts are counted by the real job queue and pools, on bots that do not exist. A real run of
fewer bots checks that count, and gives the cost of a game.
"""

import argparse
from contextlib import closing
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from statistics import median
from time import perf_counter
from types import SimpleNamespace
from typing import Any

from arena.config.tournament_keys import RunKeys
from arena.games.rules import default_rules
from arena.model.listener import Listener
from arena.model.settings import Limits
from arena.runtime.host import Host
from arena.runtime.spec import Hosting, Remote
from arena.schedules.round_robin import RoundRobin
from arena.schedules.schedule import Pass
from arena.schedules.seating import Dealer
from arena.store.reader import read_run
from arena.store.records import Fingerprint, StoredBot
from arena.system.cores import pin_to, usable_cores
from arena.system.workspace import name_workspace
from arena.tournament.entrants import find_entrants
from arena.tournament.job_queue import JobQueue
from arena.tournament.policies.policy import Policy
from arena.tournament.settings import read_tournament
from arena.workers.backend import setup_for
from arena.workers.jobs import ReadyBot
from arena.workers.local import LocalBackend
from arena.workers.pool import Pool
from benchmarks.harness import Tournament, first_legal, print_table, require_clean, tournament
from benchmarks.watch import watch

GAME, SEATS, WORKERS = "bad-bunnies", 2, 2


class _AllPasses(Policy):
    def __init__(self, run: Any, schedule: RoundRobin) -> None:
        super().__init__(run)
        self._passes = (Pass(schedule, numbers) for numbers in schedule.passes())

    def next_pass(self) -> Pass | None:
        return next(self._passes, None)


@dataclass
class _CountingHost:
    starts: int = 0
    alive: int = 0
    most_alive: int = 0
    lag_seconds: float = 0

    def start(self, spec: object, own_clock: object) -> SimpleNamespace:
        self.starts += 1
        self.alive += 1
        self.most_alive = max(self.most_alive, self.alive)
        return SimpleNamespace(close=lambda: None, take_output=bytes)

    def stop(self, bots: list[object]) -> None:
        self.alive -= len(bots)


def count_starts(schedule: RoundRobin) -> _CountingHost:
    """With workers of equal speed."""
    run: Any = SimpleNamespace(
        missing=lambda table, rotation, numbers: numbers,
        bots={name: StoredBot(name, Fingerprint({})) for name in schedule.bots},
        dealer=lambda table: Dealer(b"", {}),
        voids=lambda *_: {},
        left_out_among=lambda *_: set(),
        own_clocks=lambda table: {},
        begun=SimpleNamespace(moves={}),
    )
    setup = setup_for(default_rules(GAME, SEATS), RunKeys(), None, WORKERS)
    workers: Any = SimpleNamespace(numbers=range(WORKERS), setup=setup)
    counter = _CountingHost()
    host: Any = counter
    queue = JobQueue(run, _AllPasses(run, schedule), workers)
    pools = [Pool(host, setup.warm) for _ in range(WORKERS)]
    for pool in pools:
        pool.add_bots(dict.fromkeys(schedule.bots, ReadyBot(1, Remote(""))))
    heapify(free := [(0, worker) for worker in range(WORKERS)])
    while free:
        games, worker = heappop(free)
        for job in queue.take(worker, 1):
            for name in job.table:
                pools[worker].lend(name, job)
            queue.give_back(worker, [], len(job.numbers))
            heappush(free, (games + len(job.numbers), worker))
    return counter


def seconds_to_start(ready: Tournament) -> float:
    """And to stop, on one core, as on a worker."""
    file, cores = read_tournament(ready.file), usable_cores()
    backend = LocalBackend(file.rules, file, (), "benchmark", Listener())
    ((name, _),) = backend.build(find_entrants(file, (), ready.file.parent, Listener())[:1])
    times = []
    pin_to(cores[:1])
    with closing(Host(Hosting(GAME, 60, Limits(), backend.sandbox), name_workspace("b"))) as host:
        for _ in range(15):
            began = perf_counter()
            host.stop([bot := host.start(backend.bots[name].spec)])
            bot.close()
            times.append(perf_counter() - began)
    pin_to(cores)
    return median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=20, help="those of the real run")
    parser.add_argument("--deals", type=int, default=50)
    parser.add_argument("--batch", type=int, default=64, help="cheap games weigh starts most")
    arguments = parser.parse_args()
    real, large = (
        RoundRobin([f"bot{it:03}" for it in range(bots)], SEATS, deals)
        for bots, deals in ((arguments.bots, arguments.deals), (100, 50))
    )
    bots = dict.fromkeys(real.bots, first_legal(arguments.batch))
    with tournament(bots, game=GAME, deals=real.deals, concurrency=WORKERS) as ready:
        usage = watch(ready.command)
        require_clean(ready.ranking())
        with read_run(ready.run) as run:
            starts, working = run.starts, WORKERS * run.seconds
        start = seconds_to_start(ready)
    game = (working - starts * start) / real.game_count

    def row(how: str, schedule: RoundRobin, starts: int, alive: int) -> list[str]:
        share = starts * start / (starts * start + schedule.game_count * game)
        figures = [f"{it:,}" for it in (schedule.game_count, starts, alive)]
        return [f"{len(schedule.bots)} bots, {how}", *figures, f"{share:.1%}"]

    rows = [row("played", real, starts, usage.most_bots)]
    for schedule in (real, large):
        counted = count_starts(schedule)
        rows.append(row("counted", schedule, counted.starts, counted.most_alive))
    print(f"A start and a stop take a worker {start * 1e3:.0f} ms, and a game {game * 1e3:.1f} ms")
    print_table(["Round-robin", "Games", "Starts", "Most processes", "Time in starts"], rows)


if __name__ == "__main__":
    main()

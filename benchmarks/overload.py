"""Whether the clock stays fair on a busy machine, and beside a bot that is costly to watch."""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from math import ceil
from pathlib import Path
from typing import Any

from arena.store.reader import read_run
from arena.system.cores import usable_cores
from benchmarks.harness import SDK_BOT, first_legal, print_table, require_clean, spread, tournament

GAME = "good-joker-bad-joker"
DECISIONS_PER_DEAL = 18
"""A little less than a bot is asked in the two games of a deal, on average."""
LONGEST_SECONDS = 1800

THINKER = """
import time

def act(turn):
    end = time.thread_time() + {seconds}
    while time.thread_time() < end:
        pass
    return turn.rng.choice(turn.legal)
"""
# Its threads wait for each other, so most of its time looks like lag.
CROWDER = """
import hashlib, time
from threading import Thread

def spin(end):
    while time.process_time() < end:
        hashlib.sha256(bytes(2**16))

def act(turn):
    threads = [Thread(target=spin, args=(time.process_time() + {seconds},)) for _ in range(8)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    return turn.legal[0]
"""
PARENT = (Path(__file__).parents[1] / "tests/bots/large_family.py").read_text()


@contextmanager
def busy_processes(on_each_core: int) -> Iterator[None]:
    """Each has a session of its own, as another user's program would, and ends by itself."""
    spin = f"import time\nend = time.time() + {LONGEST_SECONDS}\nwhile time.time() < end: pass"
    with ExitStack() as stack:
        for core in usable_cores() * on_each_core:
            process = subprocess.Popen([sys.executable, "-S", "-c", spin], start_new_session=True)
            stack.enter_context(process)
            stack.callback(process.kill)
            if sys.platform == "linux":
                os.sched_setaffinity(process.pid, {core})
        yield


def under_load(name: str, source: str, move_ms: int, deals: int) -> list[str]:
    keys: dict[str, Any] = {"clock": {"move_ms": move_ms, "reserve_ms": 0}}
    keys["disqualify"] = {"fault_share": 1}
    bots = {name: SDK_BOT.format(source), "rival": first_legal()}
    with tournament(bots, game=GAME, deals=deals, **keys) as ready:
        with busy_processes(10):
            ranking, seconds = ready.play()
        with read_run(ready.run) as run:
            decisions = sum(run.move_times()[name].values())
        faults = [it for game in ready.export() for it in game["faults"]]
    for fault in faults[:3]:
        print(name, fault, file=sys.stderr)
    counts = {row["bot"]: row["faults"] for row in ranking["ranking"]}
    return [name, f"{decisions:,}", f"{counts[name]}", f"{counts['rival']}", f"{seconds:.0f}"]


def mean_charge(neighbour: str, think_seconds: float, deals: int) -> float:
    bots = {"rival": SDK_BOT.format(THINKER.format(seconds=think_seconds)), "other": neighbour}
    with tournament(bots, game=GAME, deals=deals) as ready:
        require_clean(ready.play()[0])
        with read_run(ready.run) as run:
            times = run.move_times()["rival"]
    return sum(seconds * count for seconds, count in times.items()) / sum(times.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--move-ms", type=int, default=50)
    parser.add_argument("--decisions", type=int, default=2000, help="0 leaves this part out")
    parser.add_argument("--repeats", type=int, default=3, help="0 leaves this part out")
    arguments = parser.parse_args()
    if arguments.decisions:
        move, deals = arguments.move_ms / 1000, ceil(arguments.decisions / DECISIONS_PER_DEAL)
        rows = [
            under_load("honest", THINKER.format(seconds=0.8 * move), arguments.move_ms, deals),
            under_load("crowder", CROWDER.format(seconds=3 * move), arguments.move_ms, 1),
        ]
        print(f"Ten busy processes on each core, {arguments.move_ms} ms a move, and no reserve")
        print_table(["Bot", "Decisions", "Its faults", "Its rival's", "Seconds"], rows)
    if arguments.repeats:
        rows = []
        for seconds, deals in ((0.001, 200), (0.02, 20)):
            ratios = [
                mean_charge(PARENT + first_legal(), seconds, deals)
                / mean_charge(first_legal(), seconds, deals)
                for _ in range(arguments.repeats)
            ]
            rows.append([f"{seconds * 1000:g} ms", spread(ratios, ".2f")])
        print("\nA rival's mean charge beside a bot with 28 children, against beside a plain one")
        print_table(["The rival thinks", "Ratio"], rows)


if __name__ == "__main__":
    main()

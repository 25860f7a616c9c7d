"""Four agents of the llm kit and `greedy`, against a provider whose replies take 0.5 to 2 s."""

import argparse
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from arena.system import bundled
from benchmarks.harness import Source, Tournament, require_clean, tournament
from benchmarks.provider import Provider, serving

MODELS = ("one", "two", "three", "four")
IN_FLIGHT = 8


@contextmanager
def agents(deals: int) -> Iterator[tuple[Provider, Tournament]]:
    os.environ["OPENAI_API_KEY"] = "not-a-real-key"
    with serving((0.5, 2.0)) as provider:
        entry = {"path": str(bundled.BOTS / "llm"), "network": True, "in_flight": IN_FLIGHT}
        entry |= {"secrets": ["OPENAI_API_KEY"]}
        bots: dict[str, Source] = {
            it: {**entry, "params": {"model": it, "base_url": provider.url}} for it in MODELS
        }
        bots["greedy"] = {"builtin": "greedy"}
        keys = {"game": "good-joker-bad-joker", "deals": deals, "sandbox": "required"}
        with tournament(bots, clock={"move_ms": 60_000, "start_ms": 60_000}, **keys) as ready:
            yield provider, ready


def start(ready: Tournament) -> psutil.Popen:
    return psutil.Popen(ready.command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def memory_mb(command: psutil.Process) -> tuple[float, float]:
    """Returns the sums of proportional and of resident sizes. The second counts libraries often."""
    sizes = []
    with suppress(psutil.Error):
        for process in (command, *command.children(recursive=True)):
            sizes.append(process.memory_full_info())
    return sum(it.pss for it in sizes) / 2**20, sum(it.rss for it in sizes) / 2**20


def in_calm(deals: int) -> None:
    with agents(deals) as (provider, ready):
        command, peak = start(ready), (0.0, 0.0)
        while not provider.asked and command.poll() is None:
            time.sleep(0.1)
        began = time.monotonic()
        while command.poll() is None:
            peak = max(peak, memory_mb(command))
            with suppress(psutil.TimeoutExpired):
                command.wait(3)
        seconds = time.monotonic() - began
        require_clean(ranking := ready.ranking())
    print(f"{ranking['games']:,} games and {provider.asked.total():,} requests in {seconds:.0f} s")
    print(f"In flight from the first request on: a mean of {provider.busy_seconds / seconds:.1f}")
    print(f"The most for one agent: {max(provider.most_in_flight.values())}")
    print(f"Peak memory: {peak[0]:.0f} MB proportional, {peak[1]:.0f} MB resident")


def in_trouble(deals: int) -> None:
    with agents(deals) as (provider, ready):
        provider.refused_share, lost = 0.04, 0
        for is_down in (True, False):
            command, enough = start(ready), provider.asked.total() + 200
            while provider.asked.total() < enough and command.poll() is None:
                time.sleep(0.1)
            if is_down:
                provider.down = set(MODELS)
                time.sleep(60)
                provider.down = set()
                time.sleep(20)
            command.kill()
            lost += provider.in_flight.total()
            command.wait()
            time.sleep(3)
        ranking, _ = ready.play()
        require_clean(ranking)
        kept = sum(it["input_tokens"] or 0 for it in ranking["ranking"]) // 100
    print(f"With two kills: {ranking['games']} games, no fault, {provider.refused} refusals")
    print(f"{provider.asked.total() - kept} requests were made twice; {lost} were in flight")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=30)
    parser.add_argument("--trouble", action="store_true", help="add 429s, an outage and two kills")
    arguments = parser.parse_args()
    (in_trouble if arguments.trouble else in_calm)(arguments.deals)


if __name__ == "__main__":
    main()

"""Decisions per second of whole tournaments, with and without the sandbox, beside the echo."""

import argparse

from benchmarks.echo import round_trips_per_second
from benchmarks.harness import FIRST_LEGAL, play, spread


def decisions_per_second(deals: int, sandbox: str) -> float:
    bots = {"one": FIRST_LEGAL, "two": FIRST_LEGAL}
    played = play(bots, game="bad-bunnies", deals=deals, seed=1, concurrency=2, sandbox=sandbox)
    assert not any(game["faults"] for game in played.games)
    return float(played.ranking["decisions"] / played.seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=9)
    arguments = parser.parse_args()
    rates: dict[str, list[float]] = {"echo": [], "required": [], "off": []}
    for repeat in range(arguments.repeats):
        rates["echo"].append(round_trips_per_second(20_000))
        for sandbox in ("required", "off")[:: -1 if repeat % 2 else 1]:
            rates[sandbox].append(decisions_per_second(arguments.deals, sandbox))
    echo, inside, outside = rates.values()
    ratios = [ours / theirs for ours, theirs in zip(inside, echo, strict=True)]
    costs = [1 - ours / theirs for ours, theirs in zip(inside, outside, strict=True)]
    print(f"Median and range of {arguments.repeats} interleaved repeats")
    print(f"echo, round trips a second:           {spread(echo, ',.0f')}")
    print(f"sandbox on, decisions a second:       {spread(inside, ',.0f')}")
    print(f"sandbox off, decisions a second:      {spread(outside, ',.0f')}")
    print(f"sandbox on, against the echo:         {spread(ratios, '.2f')}")
    print(f"the sandbox's cost, of the throughput: {spread(costs, '.1%')}")


if __name__ == "__main__":
    main()

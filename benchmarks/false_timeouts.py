"""Timeouts of an honest bot that works for 80% of move_ms, beside a rival that always spins."""

import argparse

from benchmarks.harness import SDK_BOT, tournament

# It needs the processor for that long, so any time that the rival takes makes it late.
HONEST = """
import time

def act(turn):
    end = time.thread_time() + 0.08
    while time.thread_time() < end:
        pass
    return turn.legal[0]
"""
SPINNER = """
import hashlib, threading, time

def spin(end=time.time() + 3600):
    while time.time() < end:
        hashlib.sha256(bytes(2**20))

for _ in range(4):
    threading.Thread(target=spin, daemon=True).start()

def act(turn):
    return turn.legal[0]
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=80)
    bots = {"honest": SDK_BOT.format(HONEST), "spinner": SDK_BOT.format(SPINNER)}
    with tournament(bots, game="bad-bunnies", deals=parser.parse_args().deals) as ready:
        ranking, seconds = ready.play()
        games = ready.export("--steps")
    decisions = timeouts = 0
    for game in games:
        seat = game["bots"].index("honest")
        decisions += sum(step["seat"] == seat and step["by"] == "bot" for step in game["steps"])
        timeouts += sum(fault["seat"] == seat for fault in game["faults"])
    print(f"{timeouts} faults of the honest bot in {decisions:,} decisions")
    print(f"{len(games)} games in {seconds:.0f} s, sandbox {ranking['sandbox']}")


if __name__ == "__main__":
    main()

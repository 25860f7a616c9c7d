"""What a start and a round trip cost in each kind of sandbox, against the first.

The kinds take turns, and the figures are medians, so a busy machine slows them alike.
"""

import argparse
from contextlib import ExitStack, closing
from statistics import median
from time import perf_counter

from arena.builds.builder import Builder
from arena.games.rules import default_rules
from arena.model.listener import Listener
from arena.model.settings import Build, Limits
from arena.runtime.host import Host
from arena.runtime.spec import Hosting, Program
from arena.sandbox.availability import SANDBOXES
from arena.sources.bundle import read_bundle
from arena.system import bundled
from arena.system.cores import pin_to, usable_cores
from arena.system.workspace import name_workspace
from arena.tools.check.trial_games import play_trial_games, trial_game
from arena.tools.kits import LANGUAGES
from benchmarks.harness import print_table

RULES = default_rules("bad-bunnies")
GAMES = 10


def measure(program: Program, hosts: list[Host], rounds: int) -> list[tuple[float, float]]:
    """Returns, for each host, the seconds of a start and of a round trip."""
    starts: list[list[float]] = [[] for _ in hosts]
    trips: list[list[float]] = [[] for _ in hosts]
    for _ in range(rounds):
        bots = []
        for host, times in zip(hosts, starts, strict=True):
            began = perf_counter()
            bots.append(host.start(program))
            times.append(perf_counter() - began)
        for game in range(GAMES):
            for bot, times in zip(bots, trips, strict=True):
                times += play_trial_games(bot, RULES, [trial_game(RULES, game)])
        for host, bot in zip(hosts, bots, strict=True):
            host.stop([bot])
    return [(median(start), median(trip)) for start, trip in zip(starts, trips, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kits", nargs="+", choices=LANGUAGES, default=["python"])
    parser.add_argument("--rounds", type=int, default=30)
    arguments = parser.parse_args()
    builder = Builder(Build(), SANDBOXES[-1], Listener())
    programs = {it: builder.build(it, read_bundle(bundled.BOTS / it, it)) for it in arguments.kits}
    pin_to(usable_cores()[:1])  # as a worker and its bots are
    rows = []
    with ExitStack() as stack:
        hostings = [Hosting(RULES.game_id, 60, Limits(), it) for it in SANDBOXES]
        hosts = [stack.enter_context(closing(Host(it, name_workspace("b")))) for it in hostings]
        for kit, program in programs.items():
            figures = measure(program, hosts, arguments.rounds)
            for sandbox, (start, trip) in zip(SANDBOXES, figures, strict=True):
                starting = [f"{start * 1e3:.0f} ms", f"{start / figures[0][0]:.2f}"]
                playing = [f"{trip * 1e6:.0f} µs", f"{trip / figures[0][1]:.2f}"]
                rows.append([kit, sandbox.kind, *starting, *playing])
    print_table(["Kit", "Sandbox", "Start", "Ratio", "Round trip", "Ratio"], rows)


if __name__ == "__main__":
    main()

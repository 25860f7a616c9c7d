"""Each starter kit's start-up time and round trip in the sandbox, beside the echo."""

from contextlib import closing
from statistics import median

from arena.builds.builder import Builder
from arena.games.rules import default_rules
from arena.model.listener import Listener
from arena.model.settings import Build, Limits
from arena.runtime.host import Host
from arena.runtime.spec import Hosting
from arena.sandbox.availability import use_sandbox
from arena.sources.bundle import read_bundle
from arena.system import bundled
from arena.system.cores import pin_to, usable_cores
from arena.system.workspace import name_workspace
from arena.tools.check.trial_games import play_trial_games, trial_game
from arena.tools.kits import LANGUAGES
from benchmarks.echo import round_trips_per_second

STARTS = 5
GAMES = 40


def main() -> None:
    builder = Builder(Build(), use_sandbox("required", Listener()), Listener())
    programs = {it: builder.build(it, read_bundle(bundled.BOTS / it, it)) for it in LANGUAGES}
    rules = default_rules("bad-bunnies")
    pin_to(usable_cores()[:1])  # as a worker and its bots are
    echo = 1 / round_trips_per_second(10_000)
    print(f"The echo on one core: {echo * 1e6:.0f} µs\n")
    print("| Kit | Start-up | Round trip | Against the echo |\n|---|--:|--:|--:|")
    hosting = Hosting(rules.game_id, 60, Limits(), use_sandbox("required", Listener()))
    with closing(Host(hosting, name_workspace("benchmark"))) as host:
        for language, program in programs.items():
            starts, times = [], []
            for _ in range(STARTS):
                bot = host.start(program)
                starts.append(bot.start_seconds)
                times += play_trial_games(
                    bot, rules, [trial_game(rules, it) for it in range(GAMES)]
                )
                host.stop([bot])
            start, trip = median(starts), median(times)
            print(
                f"| {language} | {start * 1e3:.0f} ms | {trip * 1e6:.0f} µs | {trip / echo:.1f} |"
            )


if __name__ == "__main__":
    main()

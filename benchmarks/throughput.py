"""Whole tournaments beside the echo, the pipe and kaggle-environments, and where the time goes."""

import argparse
import re
import shutil
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from arena.store.reader import read_run
from arena.system import bundled
from benchmarks import yardsticks
from benchmarks.echo import round_trips_per_second
from benchmarks.harness import (
    Tournament,
    first_legal,
    print_table,
    require_clean,
    spread,
    tournament,
)
from benchmarks.stages import stage_seconds
from benchmarks.watch import BOTS, COORDINATOR, WORKERS, watch

BUNNIES, JOKERS = "bad-bunnies", "good-joker-bad-joker"
BATCH = "auto"
CORES = 2
# Long enough that start-up is a few percent of each.
DEALS: dict[tuple[str, int | str], int] = {(BUNNIES, 1): 500, (JOKERS, 1): 3000}
DEALS |= {(BUNNIES, BATCH): 3000, (JOKERS, BATCH): 9000}
YARDSTICKS: dict[str, Callable[[], float]] = {
    "echo": partial(round_trips_per_second, 8_000),
    "pipe": partial(yardsticks.pipe_round_trips_per_second, 60_000),
    "one-core pipe": partial(yardsticks.pipe_on_one_core, 100_000),
    "kaggle": yardsticks.kaggle_decisions_per_second,
}


@dataclass(frozen=True)
class Case:
    name: str
    bot: str | Path
    game: str
    deals: int
    sandbox: str = "required"

    def set_up(self) -> AbstractContextManager[Tournament]:
        bots = {"one": self.bot, "two": self.bot}
        keys = {"game": self.game, "deals": self.deals, "sandbox": self.sandbox}
        return tournament(bots, concurrency=CORES, **keys)

    def play(self) -> tuple[int, float]:
        """The decisions and the seconds."""
        with self.set_up() as ready:
            ranking, seconds = ready.play()
        require_clean(ranking)
        return ranking["decisions"], seconds

    def decisions_per_second(self) -> float:
        decisions, seconds = self.play()
        return decisions / seconds


@cache
def go_kit(folder: Path, batch: int | str) -> Path:
    kit = Path(shutil.copytree(bundled.BOTS / "go", folder / f"go-{batch}"))
    main = kit / "main.go"
    if batch == 1:
        main.write_text(main.read_text().replace("Batches = true", "Batches = false"))
    Case("its build", kit, BUNNIES, 1).play()
    return kit


def all_cases(folder: Path, only: str) -> list[Case]:
    cases = []
    makers: dict[str, Callable[[int | str], str | Path]]
    makers = {"Python": first_legal, "Go": partial(go_kit, folder)}
    for language, make in makers.items():
        for (game, batch), deals in DEALS.items():
            name = f"{game}, {language}, {'unbatched' if batch == 1 else 'batched'}"
            if re.search(only, name):
                cases.append(Case(name, make(batch), game, deals))
    name = f"{BUNNIES}, Python, unbatched, no sandbox"
    bare = Case(name, first_legal(), BUNNIES, DEALS[BUNNIES, 1], "off")
    return [*cases, bare] if re.search(only, name) else cases


def start_up() -> tuple[float, float]:
    """The seconds of a whole two-bot, one-deal run, and of importing gRPC."""
    one_deal = Case("one deal", first_legal(), BUNNIES, 1)
    pairs = [(one_deal.play()[1], yardsticks.seconds_to_import_grpc()) for _ in range(3)]
    return median(run for run, _ in pairs), median(bare for _, bare in pairs)


def print_rates(cases: list[Case], repeats: int) -> None:
    measures = YARDSTICKS | {case.name: case.decisions_per_second for case in cases}
    rates: dict[str, list[float]] = {name: [] for name in measures}
    starts = []
    for repeat in range(repeats):
        for name in list(measures)[:: -1 if repeat % 2 else 1]:
            rates[name].append(measures[name]())
        starts.append(start_up())

    def against(name: str, yardstick: str) -> str:
        pairs = zip(rates[name], rates[yardstick], strict=True)
        return spread([ours / theirs for ours, theirs in pairs], ".2f") * (name not in YARDSTICKS)

    print(f"Median and range of {repeats} interleaved repeats; a ratio is taken within a repeat")
    print_table(
        ["Path", "Decisions a second", *(f"Against {it}" for it in YARDSTICKS)],
        ([it, spread(rates[it], ",.0f"), *map(partial(against, it), YARDSTICKS)] for it in rates),
    )
    print(f"\nA two-bot, one-deal run: {spread([run for run, _ in starts], '.2f')} s")
    print(f"Against `import grpc`: {spread([run / bare for run, bare in starts], '.1f')} as long")


def where_the_time_goes(case: Case) -> list[str]:
    with case.set_up() as ready:
        usage = watch(ready.command)
        with read_run(ready.run) as run:
            decisions = sum(result.decisions for result in run.results())
        stages = stage_seconds(ready.run)
    cpu = {kind: seconds / decisions for kind, seconds in usage.cpu.items()}
    whole = CORES * usage.seconds / decisions
    parts = [
        stages["rules"],
        stages["views"],
        cpu[WORKERS] - stages["rules"] - stages["views"],
        cpu[BOTS],
        stages["ratings"],
        cpu[COORDINATOR] - stages["ratings"],
        whole - sum(cpu.values()),
    ]
    return [case.name, f"{whole * 1e6:.0f}", *(f"{part / whole:.0%}" for part in parts)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", default="", metavar="REGEX", help="the paths to measure")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        cases = all_cases(Path(folder), arguments.only)
        print_rates(cases, max(1, arguments.repeats))
        print(f"\nWhere the time of the {CORES} cores goes, in one more run of each")
        head = ["Path", "µs a decision", "Rules", "Views", "Referee, gRPC", "Bots, gRPC"]
        print_table([*head, "Ratings", "Coordinator", "Idle"], map(where_the_time_goes, cases))


if __name__ == "__main__":
    main()

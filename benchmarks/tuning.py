"""Measures what `arena tune` gains for the example, and how often it reports luck as a gain."""

import argparse
import json
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from arena import run_tournament
from benchmarks.harness import arena

EXAMPLE = Path(__file__).resolve().parent.parent / "examples" / "tunable_bot.py"
RANGES = ["small_joker=-10.0:10.0", "large_joker=-10.0:10.0", "keep_share=0.0:1.0"]
LUCKY_BOT = """\
from random import Random
from arena.sdk import read_params, serve

SALT = read_params(salt=0)["salt"]
serve(lambda turn: Random(f"{SALT} {turn.rng.random()}").choice(turn.legal), batch="auto")
"""
"""Its param changes the games, so some trials look good, but it never changes the strength."""


def tune(folder: Path, bot: Path, ranges: list[str], seed: int, *flags: str) -> dict[str, Any]:
    flags += ("--seed", str(seed), "--out", str(folder / f"run-{seed}"), "--format", "json")
    result: dict[str, Any] = json.loads(
        arena("tune", str(bot), *(f"--param={it}" for it in ranges), *flags)
    )
    return result


def lift(folder: Path, seed: int) -> None:
    result = tune(folder, EXAMPLE, RANGES, seed)
    print({key: value for key, value in result.items() if key != "trials"}, flush=True)
    bots: list[dict[str, Any]] = [{"builtin": "greedy", "baseline": True}]
    bots += [{"name": "tuned", "path": EXAMPLE, "params": result["params"]}]
    check = run_tournament({"game": "bad-bunnies", "deals": 400, "seed": f"c{seed}", "bots": bots})
    print("On further deals:", check.head_to_head["tuned"]["greedy"], flush=True)


def luck(folder: Path, seeds: range) -> None:
    (bot := folder / "lucky.py").write_text(LUCKY_BOT)
    flags = ["--game", "good-joker-bad-joker", "--trials", "3", "--deals", "10", "--margin", "0.1"]
    verdicts: Counter[str] = Counter()
    for seed in seeds:
        result = tune(folder, bot, ["salt=1:1000000"], seed, *flags)
        verdicts[result["verdict"]] += 1
        print(seed, result["verdict"], f"after {result['deals']} deals", flush=True)
    print(dict(verdicts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["lift", "luck"])
    parser.add_argument("--seed", type=int, default=1, help="the first")
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        if args.what == "lift":
            lift(Path(folder), args.seed)
        else:
            luck(Path(folder), range(args.seed, args.seed + 20))


if __name__ == "__main__":
    main()

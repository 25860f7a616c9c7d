"""Measures the games that `arena compare` needs, against a fixed count of unpaired games.

Real strategies play a pool of deals in this process, and each trial draws deals from that pool.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from math import ceil, sqrt
from runpy import run_path
from statistics import NormalDist, fmean, pvariance
from typing import Any

from arena.games.registry import builtin_bots, load_game
from arena.games.rules import Rules
from arena.model.keys import derive, seed_key
from arena.model.results import Slot
from arena.model.settings import Clock
from arena.referee.game import RefereedGame
from arena.results.duel import passes_up_to
from arena.sdk.stream import Stream
from arena.stats.sequential import Finding, Question, SequentialTest
from arena.stats.shares import points
from arena.wire.v1.bot_pb2 import PlayRequest

ERROR_RATE = 0.05
MAX_DEALS = 1_000_000

Deal = tuple[float, ...]
"""What the new bot won from each seat."""


def strategy(game: str, builtin: str, name: str = "act") -> Any:
    return run_path(str(builtin_bots(load_game(game))[builtin]))[name]


def counter_with_joker_costs(costs: dict[int, float]) -> Any:
    act = strategy("bad-bunnies", "counter")
    act.__globals__["JOKER_COSTS"] = costs
    return act


PAIRS: dict[str, Callable[[], tuple[str, Any, Any]]] = {
    "bunnies-greedy": lambda: (
        "bad-bunnies",
        strategy("bad-bunnies", "counter"),
        strategy("bad-bunnies", "greedy"),
    ),
    "bunnies-tuned": lambda: (
        "bad-bunnies",
        strategy("bad-bunnies", "counter"),
        counter_with_joker_costs({1: 0.2, 7: 0.4}),
    ),
    "bunnies-nudged": lambda: (
        "bad-bunnies",
        strategy("bad-bunnies", "counter"),
        counter_with_joker_costs({1: 0.25, 7: 0.5}),
    ),
    "jokers-greedy": lambda: (
        "good-joker-bad-joker",
        strategy("good-joker-bad-joker", "counter", "RankCounter"),
        strategy("good-joker-bad-joker", "greedy"),
    ),
}


def play_deal(rules: Rules, bots: dict[str, Any], deal: bytes) -> Deal:
    won = []
    for rotation, seats in enumerate([("new", "old"), ("old", "new")]):
        game = RefereedGame(rules, Slot(0, ("new", "old"), rotation), deal, seats)
        streams = {name: Stream(bot) for name, bot in bots.items()}
        while (seat := game.waiting_for) is not None:
            if (index := game.automatic_choice()) is None:
                request = PlayRequest()
                game.fill_turn(request.turns.add())
                index = streams[seats[seat]].answer(request).choices[0].index
            game.choose(index)
        places = dict(zip(seats, game.record().outcome.places, strict=True))
        won.append(points(places["new"], places["old"]))
    return tuple(won)


def sequential_trial(pool: Sequence[Deal], margin: float, rng: random.Random) -> tuple[int, bool]:
    """The games played, with the rest of the last pass, and whether it found the bot better."""
    test = SequentialTest(Question(margin, ERROR_RATE, ERROR_RATE))
    for numbers in passes_up_to(MAX_DEALS, cycle=1):
        for _ in numbers:
            test.add([fmean(rng.choice(pool))])
            if test.finding is not Finding.UNDECIDED:
                return 2 * numbers.stop, test.finding is Finding.BETTER
    return 2 * MAX_DEALS, False


def fixed_count(pool: Sequence[Deal], margin: float) -> int:
    """The games, each on a deal of its own and with seats alternating, for a one-sided z-test."""
    variance = fmean(pvariance(seat) for seat in zip(*pool, strict=True))
    return ceil(variance * (2 * NormalDist().inv_cdf(1 - ERROR_RATE) / margin) ** 2)


def fixed_trial(pool: Sequence[Deal], games: int, margin: float, rng: random.Random) -> bool:
    won = sum(deal[at % 2] for at, deal in enumerate(rng.choices(pool, k=games)))
    return won / games > 0.5 + margin / 2


def measure(pair: str, deals: int, trials: int, seed: int) -> None:
    game_id, new, old = PAIRS[pair]()
    game = load_game(game_id)
    rules = Rules(game_id, 2, game.settle(2, game.options_type()), Clock())
    key, bots = seed_key(str(seed)), {"new": new, "old": old}
    pool = [play_deal(rules, bots, derive(key, number)) for number in range(deals)]
    shares = list(map(fmean, pool))
    share, unpaired = fmean(shares), fmean(pvariance(seat) for seat in zip(*pool, strict=True))
    print(
        f"{pair}: the new bot wins {share:.1%} ± {1.96 * sqrt(pvariance(shares) / deals):.1%}; "
        f"pairing leaves {2 * pvariance(shares) / unpaired:.0%} of the variance"
    )
    swapped = [tuple(1 - won for won in reversed(deal)) for deal in pool]
    # The margin is the true gain, which is the best case for a fixed count.
    margin, rng = abs(share - 0.5), random.Random(seed)
    better = pool if share > 0.5 else swapped
    for case, drawn in (("better by the margin", better), ("no better", pool + swapped)):
        games, found = zip(
            *(sequential_trial(drawn, margin, rng) for _ in range(trials)), strict=True
        )
        fixed = fixed_count(drawn, margin)
        found_fixed = fmean(fixed_trial(drawn, fixed, margin, rng) for _ in range(trials))
        print(
            f"  {case}: sequential {fmean(games):,.0f} games ({fmean(found):.1%} say better), "
            f"fixed {fixed:,} ({found_fixed:.1%}), ratio {fmean(games) / fixed:.2f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pair", choices=PAIRS, help="default: all")
    parser.add_argument("--deals", type=int, default=4000, help="in the pool")
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.deals < 100 or arguments.trials < 1:
        parser.error("it needs at least 100 deals and 1 trial")
    for pair in [arguments.pair] if arguments.pair else PAIRS:
        measure(pair, arguments.deals, arguments.trials, arguments.seed)


if __name__ == "__main__":
    main()

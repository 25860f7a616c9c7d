"""Measures the games that `arena compare` needs, against a fixed count of unpaired games.

With `--players 4` the yardstick is the release's way, in which both bots sit at one table.
Real strategies play a pool of deals in this process, and each trial draws deals from that pool.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate
from math import ceil, sqrt
from runpy import run_path
from statistics import NormalDist, fmean, pvariance
from typing import Any

from arena.games.registry import builtin_bots, load_game
from arena.games.rules import Rules
from arena.model.keys import derive, seed_key
from arena.model.results import Slot, Table
from arena.model.settings import Clock
from arena.referee.game import RefereedGame
from arena.results.duel import passes_up_to
from arena.schedules.seating import Dealer, orders_round_a_table
from arena.sdk.stream import Stream
from arena.stats.sequential import Finding, Question, SequentialTest
from arena.stats.shares import points
from arena.wire.v1.bot_pb2 import PlayRequest

ERROR_RATE = 0.05
MAX_DEALS = 1_000_000
CYCLE = len(orders_round_a_table(4))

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
    "bunnies-one-cost": lambda: (
        "bad-bunnies",
        strategy("bad-bunnies", "counter"),
        counter_with_joker_costs({1: 0.3, 7: 0.55}),
    ),
    "jokers-greedy": lambda: (
        "good-joker-bad-joker",
        strategy("good-joker-bad-joker", "counter", "RankCounter"),
        strategy("good-joker-bad-joker", "greedy"),
    ),
}


def play_game(
    rules: Rules, bots: dict[str, Any], seats: tuple[str, ...], deal: bytes, rotation: int
) -> dict[str, int]:
    """Returns each bot's place."""
    game = RefereedGame(rules, Slot(0, tuple(sorted(seats)), rotation), deal, seats)
    streams = {name: Stream(bots[name]) for name in seats}
    while (seat := game.waiting_for) is not None:
        if (index := game.automatic_choice()) is None:
            request = PlayRequest()
            game.fill_turn(request.turns.add())
            index = streams[seats[seat]].answer(request).choices[0].index
        game.choose(index)
    return dict(zip(seats, game.record().outcome.places, strict=True))


def play_deal(rules: Rules, bots: dict[str, Any], deal: bytes) -> Deal:
    won = []
    for rotation, seats in enumerate([("new", "old"), ("old", "new")]):
        places = play_game(rules, bots, seats, deal, rotation)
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


def pools_at_four_seats(pair: str, deals: int, seed: int) -> tuple[list[float], list[float]]:
    """Returns, for each deal, how far the share lies above a half: at one table, and paired."""
    game_id, new, old = PAIRS[pair]()
    game, rivals = load_game(game_id), ("a", "b", "c")
    rules = Rules(game_id, 4, game.settle(4, game.options_type()), Clock())
    bots = {"new": new, "old": old, **dict.fromkeys(rivals, strategy(game_id, "greedy"))}
    usual = Dealer(seed_key(str(seed)), dict.fromkeys(bots, 1))
    sharing = replace(usual, sharing=frozenset(rivals), single_deals=True)

    def ahead(dealer: Dealer, slot: Slot, bot: str, others: Table) -> float:
        places = play_game(rules, bots, dealer.seats(slot), dealer.deal(slot), slot.rotation)
        return fmean(points(places[bot], places[other]) for other in others)

    together, paired = [], []
    for number in range(deals):
        slots = [Slot(number, ("a", "b", "new", "old"), rotation) for rotation in range(4)]
        together.append(fmean(ahead(usual, slot, "new", ("old",)) for slot in slots) - 0.5)
        for slot in slots:
            ours, theirs = (
                ahead(sharing, slot._replace(table=(*rivals, side)), side, rivals)
                for side in ("new", "old")
            )
            paired.append(ours - theirs)
    return together, paired


def weights_for(pool: Sequence[float], gain: float) -> list[float]:
    """Returns cumulative weights that give a symmetric pool this mean, and leave its spread."""
    low, high = 0.0, 1000.0
    for _ in range(30):
        tilt = (low + high) / 2
        weights = [1 + max(-1, min(1, tilt * value)) for value in pool]
        low, high = (tilt, high) if fmean(pool, weights) < gain else (low, tilt)
    return list(accumulate(weights))


def trials_at_four_seats(
    pool: Sequence[float], tables: int, margin: float, gain: float, trials: int
) -> tuple[float, float]:
    """Returns the mean number of games, and the share of wrong verdicts."""
    pool = [*pool, *(-value for value in pool)]
    deals_a_number = 1 if tables == 1 else 4
    weights, rng = weights_for(pool, gain), random.Random(1)

    def trial() -> tuple[int, bool]:
        test = SequentialTest(Question(margin / tables, ERROR_RATE, ERROR_RATE))
        for numbers in passes_up_to(MAX_DEALS, CYCLE):
            for _ in numbers[::CYCLE]:
                drawn = rng.choices(pool, cum_weights=weights, k=CYCLE * deals_a_number)
                test.add([0.5 + value / tables for value in drawn])
                if test.finding is not Finding.UNDECIDED:
                    return 4 * tables * numbers.stop, test.finding.passes != bool(gain)
        return 4 * tables * MAX_DEALS, True

    games, wrong = zip(*(trial() for _ in range(trials)), strict=True)
    return fmean(games), fmean(wrong)


def measure_at_four_seats(pair: str, deals: int, trials: int, seed: int) -> None:
    together, paired = pools_at_four_seats(pair, deals, seed)
    print(f"{pair}: the results differ in {fmean(map(bool, paired)):.0%} of the paired deals")
    # Bots can differ by no more than they would if one of them won every deal that changed.
    small = min(0.01, round(fmean(map(abs, paired)) / 2, 3))
    for margin, gain in ((small, small), (small, 0), (0.05, 0)):
        ours = trials_at_four_seats(paired, 2, margin, gain, trials)
        theirs = trials_at_four_seats(together, 1, margin, gain, trials)
        print(
            f"  margin {margin:.1%}, true gain {gain:.1%}: paired {ours[0]:,.0f} games "
            f"({ours[1]:.1%} wrong), at one table {theirs[0]:,.0f} ({theirs[1]:.1%}), "
            f"ratio {ours[0] / theirs[0]:.2f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pair", choices=PAIRS, help="default: all")
    parser.add_argument("--players", type=int, choices=[2, 4], default=2)
    parser.add_argument("--deals", type=int, default=4000, help="in the pool")
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.deals < 100 or arguments.trials < 1:
        parser.error("it needs at least 100 deals and 1 trial")
    for pair in [arguments.pair] if arguments.pair else PAIRS:
        method = measure if arguments.players == 2 else measure_at_four_seats
        method(pair, arguments.deals, arguments.trials, arguments.seed)


if __name__ == "__main__":
    main()

"""Reviews a bot that beats `search`, and plays each finding out to the end of the game."""

import argparse
import json
from collections.abc import Callable, Sequence
from math import sqrt
from pathlib import Path
from random import Random
from statistics import fmean, stdev
from typing import Any

from arena.games.registry import load_game
from arena.sdk.search import as_policy
from arena.store.reader import read_run
from arena.tools.review.decisions import Decision, decisions_of
from arena.tools.review.samples import imagined
from benchmarks.harness import Bots, arena, print_table, require_clean, tournament
from bots.bad_bunnies import counter, search
from examples import strong_bot

GAME = "bad-bunnies"
Policy = Callable[[Any, Random], str]
STRONG = as_policy(GAME, strong_bot.act)
RIVALS = {"strong": STRONG, "search": as_policy(GAME, search.act, move_ms=60_000)}
TIMID = """
def timid(turn):
    if "pass" in turn.legal and len(turn.view.hand) >= 4 and turn.rng.random() < 0.1:
        turn.note("planted")
        return "pass"
    return act(turn)

serve(timid, batch="auto")
"""


def gains(decision: Decision, best: str, rival: Policy, samples: int) -> list[int]:
    """In each fresh sample, the games that the advice wins over the move that was made."""
    rng = Random(f"played out {decision.game} {decision.step}")

    def wins(state: Any, label: str) -> int:
        state.apply(label)
        while state.seat is not None:
            state.apply((STRONG if state.seat == decision.seat else rival)(state, rng))
        return int(state.places()[decision.seat] == 1)

    states = (imagined(load_game(GAME), decision, rng) for _ in range(samples))
    return [wins(it.copy(), best) - wins(it.copy(), decision.action) for it in states]


def row_of(move: dict[str, Any], found: Sequence[int]) -> list[str]:
    margin = 1.96 * stdev(found) / sqrt(len(found))
    advice = f"{move['best']} for {move['action']}"
    return [advice, f"{move['cost']:.3f}", f"{fmean(found):+.3f} ± {margin:.3f}"]


def find_planted_habit(deals: int, time: str) -> None:
    sound = Path(counter.__file__).read_text().partition("if __name__")[0]
    bots: Bots = {"timid": sound + TIMID, "counter": Path(counter.__file__)}
    with tournament(bots, game=GAME, deals=deals) as played:
        require_clean(played.play()[0])
        review = json.loads(
            arena("review", played.run, "timid", "--time", time, "--format", "json")
        )
        steps = {game["id"]: game["steps"] for game in played.export("--steps")}
    planted = ["note" in steps[it["game"]][it["step"]] for it in review["moves"]]
    print(f"{review['reviewed']:,} of {review['decisions']:,} decisions. {review['trust']}")
    print(f"{sum(planted)} of the top {len(planted)} were planted. Habits: {review['kinds']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=50, help="each is played from both seats")
    parser.add_argument("--time", default="60s", help="for the review")
    parser.add_argument("--policy", nargs="+", default=["strong"], help="a review for each")
    parser.add_argument("--rival", nargs="+", choices=RIVALS, default=["strong"])
    parser.add_argument("--samples", type=int, default=400, help="for each finding")
    parser.add_argument("--planted", action="store_true", help="look for a planted habit instead")
    arguments = parser.parse_args()
    if arguments.planted:
        find_planted_habit(arguments.deals, arguments.time)
        return
    bots = {"strong": Path(strong_bot.__file__), "search": Path(search.__file__)}
    with tournament(bots, game=GAME, deals=arguments.deals) as played:
        require_clean(played.play()[0])
        won = [it["places"][it["bots"].index("strong")] == 1 for it in played.export()]
        print(f"strong wins {sum(won)} of {len(won)} games against search")
        with read_run(played.run) as run:
            rules = run.definition.rules()
            made = (it for record in run.games() for it in decisions_of(rules, record, "strong"))
            decisions = {(it.game, it.step): it for it in made}
        for policy in arguments.policy:
            flags = ["--time", arguments.time, "--policy", policy, "--format", "json"]
            review = json.loads(arena("review", played.run, "strong", *flags))
            print(f"\n{policy} played on; {review['reviewed']:,} decisions. {review['trust']}")
            for rival in arguments.rival:
                moves, playing = review["moves"], (RIVALS[rival], arguments.samples)
                found = [
                    gains(decisions[it["game"], it["step"]], it["best"], *playing) for it in moves
                ]
                print_table(["Advice", "Cost", f"Gain against {rival}"], map(row_of, moves, found))
                print(f"{sum(sum(it) > 0 for it in found)} of {len(found)} gain")


if __name__ == "__main__":
    main()

"""Tunes the params of tunable_bot.py with Optuna, against the built-in `greedy`."""

import argparse
from pathlib import Path
from typing import Any

import optuna

import arena

BOT = Path(__file__).with_name("tunable_bot.py")


def play(entries: dict[str, dict[str, Any]], deals: int, seed: int) -> arena.Ranking:
    """A gauntlet in which the bot enters once for each set of params."""
    bots = [{"name": name, "path": BOT, "params": params} for name, params in entries.items()]
    rival = {"builtin": "greedy", "baseline": True}
    return arena.run_tournament(
        {"game": "bad-bunnies", "deals": deals, "seed": seed, "bots": [*bots, rival]}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=30)
    parser.add_argument("--deals", type=int, default=50, help="for each trial")
    args = parser.parse_args()

    def objective(trial: optuna.Trial) -> float:
        trial.suggest_float("small_joker", -10, 10)
        trial.suggest_float("large_joker", -10, 10)
        trial.suggest_float("keep_share", 0, 1)
        # One seed and one name give every trial the same deals, so that luck cancels out.
        result = play({"trial": trial.params}, args.deals, seed=1)
        return result.head_to_head["trial"]["greedy"].share

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=1))
    study.enqueue_trial({"small_joker": 0, "large_joker": 0, "keep_share": 1})  # the defaults
    study.optimize(objective, n_trials=args.trials)

    # The best trial was also lucky, so judge it on other deals.
    print("Best params:", study.best_params)
    print(play({"tuned": study.best_params, "untuned": {}}, 4 * args.deals, seed=2))


if __name__ == "__main__":
    main()

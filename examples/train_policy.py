"""Trains a linear actor and critic by self-play, and enters the actor against `random`."""

import argparse
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import arena

Array = NDArray[Any]
Decision = tuple[Array, Array, float, bool]
"""The inputs, the slope of the choice's log probability, the seat's reward, and if it was last."""

DECISIONS_PER_UPDATE = 8000
STEP = 150


def play(env: Any, weights: Array, rng: np.random.Generator) -> list[Decision]:
    """The decisions of one game, seat after seat."""
    env.reset()
    made: dict[str, list[tuple[Array, Array]]] = {agent: [] for agent in env.agents}
    decisions = []
    for agent in env.agent_iter():
        seen, reward, over, _, _ = env.last()
        if over:
            decisions += [(*it, reward, it is made[agent][-1]) for it in made[agent]]
            env.step(None)
            continue
        inputs = np.append(seen["observation"], 1)
        legal = np.flatnonzero(seen["action_mask"])
        logits = weights[legal] @ inputs
        action = legal[np.argmax(logits + rng.gumbel(size=len(legal)))]  # a draw from the softmax
        odds = np.exp(logits - logits.max())
        slope = np.zeros(len(weights))
        slope[legal] = (legal == action) - odds / odds.sum()
        made[agent].append((inputs, slope))
        env.step(action)
    return decisions


def ridge(inputs: Array, targets: Array, penalty: float) -> Array:
    squares = inputs.T @ inputs + penalty * len(inputs) * np.eye(inputs.shape[1])
    return np.linalg.solve(squares, inputs.T @ targets)


def train(game: str, updates: int) -> Array:
    env, rng = arena.training.env(game), np.random.default_rng(1)
    env.reset(seed=1)
    seen = env.last()[0]
    weights = np.zeros((len(seen["action_mask"]), len(seen["observation"]) + 1))
    for _ in range(updates):
        decisions: list[Decision] = []
        while len(decisions) < DECISIONS_PER_UPDATE:
            decisions += play(env, weights, rng)
        inputs, slopes, rewards, last = map(np.array, zip(*decisions, strict=True))
        # Judging a choice by the seat's next position is far less noisy than by the game's end.
        values = inputs @ ridge(inputs, rewards, 0.003)
        gains = np.where(last, rewards, np.roll(values, -1)) - values
        weights += STEP * ridge(inputs, slopes * gains[:, None], 2).T
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="good-joker-bad-joker")
    parser.add_argument("--updates", type=int, default=80, help="of the weights")
    parser.add_argument("--deals", type=int, default=2000, help="of the tournament")
    parser.add_argument("--out", type=Path, default=Path("policy"), help="the bot's folder")
    args = parser.parse_args()

    weights = train(args.game, args.updates).T
    args.out.mkdir(parents=True, exist_ok=True)
    np.savez(args.out / "policy.npz", game=args.game, weights=weights[:-1], bias=weights[-1])
    shutil.copyfile(Path(__file__).with_name("policy_bot.py"), args.out / "bot.py")

    bots = [{"name": "policy", "path": args.out}, {"builtin": "random"}]
    result = arena.run_tournament({"game": args.game, "deals": args.deals, "seed": 1, "bots": bots})
    won = result.head_to_head["policy"]["random"]
    print(result)
    print(f"Against random: {won.share:.1%}; 95% interval {won.low:.1%} to {won.high:.1%}")


if __name__ == "__main__":
    main()

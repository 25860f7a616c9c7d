"""Deals the hidden hands at random, and plays the round out after each of its actions."""

from arena.games.bad_bunnies.simulation import lead, policy, round_over
from arena.sdk import Turn, serve
from arena.sdk.search import best_label, sampler

SIMULATIONS = 160

sample = sampler("bad-bunnies")


def act(turn: Turn) -> str:
    if "keep" in turn.legal:
        return policy(sample(turn), turn.rng)
    return best_label(
        turn, sample, simulations=SIMULATIONS, policy=policy, horizon=round_over, value=lead
    )


if __name__ == "__main__":
    serve(act, batch="auto", games=["bad-bunnies"])

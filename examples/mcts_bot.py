"""OpenSpiel's own Monte Carlo tree search, for its turn-based games of perfect information.

A tournament file can set params = { simulations = 100 }.
"""

from functools import cache

import pyspiel

from arena.sdk import Turn, read_params, serve

SIMULATIONS = read_params(simulations=100)["simulations"]
load_game = cache(pyspiel.load_game)


def act(turn: Turn) -> str:
    game = load_game(turn.data["game"])
    position = turn.data.get("position")
    state = game.new_initial_state(position) if position else game.new_initial_state()
    for action in turn.data["history"]:
        state.apply_action(action)
    seed = turn.rng.getrandbits(31)
    evaluator = pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed)
    search = pyspiel.MCTSBot(
        game,
        evaluator,
        uct_c=2,
        max_simulations=SIMULATIONS,
        max_memory_mb=100,
        solve=True,
        seed=seed,
        verbose=False,
    )
    label: str = turn.legal[turn.data["actions"].index(search.step(state))]
    return label


if __name__ == "__main__":
    serve(act)

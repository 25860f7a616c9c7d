"""OpenSpiel's own Monte Carlo tree search, for its turn-based games of perfect information.

A tournament file can set params = { simulations = 50 }.
"""

from functools import cache

import numpy as np
import pyspiel
from open_spiel.python.algorithms import mcts

from arena.sdk import Turn, read_params, serve

SIMULATIONS = read_params(simulations=50)["simulations"]
load_game = cache(pyspiel.load_game)


def act(turn: Turn) -> str:
    game = load_game(turn.data["game"])
    state = game.new_initial_state()
    for action in turn.data["history"]:
        state.apply_action(action)
    rng = np.random.RandomState(turn.rng.getrandbits(32))
    evaluator = mcts.RandomRolloutEvaluator(1, rng)
    search = mcts.MCTSBot(game, 2, SIMULATIONS, evaluator, random_state=rng)
    label: str = turn.legal[turn.data["actions"].index(search.step(state))]
    return label


if __name__ == "__main__":
    serve(act)

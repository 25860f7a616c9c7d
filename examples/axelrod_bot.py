"""A strategy of the Axelrod library, for `openspiel:repeated_game` with the stage game matrix_pd.

A tournament file names it, as in params = { strategy = "TitForTat" }. It also needs
opening_moves = 0, since the strategy must make all its moves itself.
"""

import axelrod

from arena.sdk import Turn, read_params, serve

STRATEGY = getattr(axelrod, read_params(strategy="TitForTat")["strategy"])
ACTIONS = {"Cooperate": axelrod.Action.C, "Defect": axelrod.Action.D}


class Bot:
    def __init__(self) -> None:
        self.own, self.rival = STRATEGY(), axelrod.Player()

    def act(self, turn: Turn) -> str:
        for labels in turn.data["moves"][len(self.own.history) :]:
            own, rival = ACTIONS[labels[turn.seat]], ACTIONS[labels[1 - turn.seat]]
            self.own.update_history(own, rival)
            self.rival.update_history(rival, own)
        return "Cooperate" if self.own.strategy(self.rival) == axelrod.Action.C else "Defect"


if __name__ == "__main__":
    serve(Bot, batch="auto")

"""Plays any game by choosing uniformly among the legal actions, or taking the game's example."""

from arena.sdk import Turn, serve


def act(turn: Turn) -> object:
    return turn.rng.choice(turn.legal) if turn.legal else turn.example


if __name__ == "__main__":
    serve(act, batch="auto", open_actions=True)

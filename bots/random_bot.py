"""Plays any game by choosing uniformly among the legal actions."""

from arena.sdk import Turn, serve


def act(turn: Turn) -> str:
    return turn.rng.choice(turn.legal)


if __name__ == "__main__":
    serve(act, batch="auto")

# /// script
# dependencies = ["chess"]
# ///
"""Puts a UCI engine at openspiel:chess. Its params name the engine and limit its search."""

import chess.engine

from arena.sdk import Turn, read_params, serve

params = read_params(engine="stockfish", nodes=None, options={})
engine = chess.engine.SimpleEngine.popen_uci(params["engine"])
engine.configure(params["options"])


def act(turn: Turn) -> str:
    # The moves, unlike the position alone, let the engine see a repetition coming.
    board = chess.Board()
    for label in turn.data["moves"]:
        board.push_san(label)
    seconds = None if params["nodes"] else 0.8 * turn.move_time_left
    limit = chess.engine.Limit(time=seconds, nodes=params["nodes"])
    move = engine.play(board, limit, game=turn.game_id).move
    return next(label for label in turn.legal if board.parse_san(label) == move)


with engine:
    serve(act, games=["openspiel:chess"])

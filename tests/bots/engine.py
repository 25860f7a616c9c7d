"""A UCI engine that plays at random, and says on stderr what it is told."""

import sys
from random import Random

import chess

OPTIONS = [
    "Hash type spin default 16 min 1 max 64",
    "Use Book type check default false",
    "Style type combo default Solid var Solid var Very Bold",
    "Trick type string default none",
    "UCI_Chess960 type check default false",
]
given, board = {}, chess.Board()
for line in sys.stdin:
    print(line.strip(), file=sys.stderr)
    word, *rest = line.split()
    if word == "uci":
        print(
            "An engine, whose uciok comes later", *(f"option name {it}" for it in OPTIONS), sep="\n"
        )
        print("uciok")
    elif word == "isready":
        print("readyok")
    elif word == "setoption":
        name, _, value = " ".join(rest[1:]).partition(" value ")
        given[name] = value
    elif word == "position":
        start, _, moves = " ".join(rest).partition(" moves ")
        fen = chess.STARTING_FEN if start == "startpos" else start.removeprefix("fen ")
        board = chess.Board(fen, chess960=given.get("UCI_Chess960") == "true")
        for move in moves.split():
            assert board.uci(board.parse_uci(move)) == move
            board.push_uci(move)
    elif word == "go":
        trick, moves = given.get("Trick"), list(board.legal_moves)
        special = [it for it in moves if board.is_castling(it) or it.promotion]
        move = board.uci(Random(board.fen()).choice(special or moves))
        if trick == "talks":
            print("info string bestmove a1a1 score cp 1\n" * 20_000)
        score = {"wins": "mate 3", "loses": "mate -2"}.get(trick, "cp -35 upperbound")
        print(f"info depth 7 seldepth 9 multipv 1 score {score} nodes 5 pv {move}")
        print("info depth 7 multipv 2 score cp -900\ninfo string score cp 77")
        print("bestmove", "e2e9" if trick == "cheats" else move, "ponder a1a1\r")

"""Why a game has ended, where its last board does not show that at a glance."""

from typing import Any

_FIFTY_MOVES = 100
_DRAWN_WHEN_FULL = ("connect_four", "gomoku", "mnk", "python_tic_tac_toe", "tic_tac_toe")


def end_reason(name: str, state: Any) -> str:
    is_draw = not any(state.returns())
    if name == "chess":
        return _chess_draw(state) if is_draw else "Checkmate."
    if name == "othello":
        board = str(state).split()
        return f"Black has {board.count('x')} discs, and White has {board.count('o')}."
    if name == "backgammon" and is_draw:
        return "Neither side had borne off all its checkers within the limit on turns."
    if name in _DRAWN_WHEN_FULL and is_draw:
        return "The board is full, and nobody has a line."
    return ""


def _chess_draw(state: Any) -> str:
    if state.is_repetition_draw():
        return "The same position has come up three times."
    if int(str(state).split()[4]) >= _FIFTY_MOVES:
        return "Fifty moves have passed without a capture or a pawn's move."
    if not state.board().has_legal_moves():
        return "Stalemate: the side to move has no legal move, and is not in check."
    return "Neither side has enough pieces left to mate."

"""Boards for chess and Connect Four, from OpenSpiel's observations."""

import json
import re
from pathlib import Path

from arena.games.interface.drawing import Drawing, Picture, Shape
from arena.wire.v1.bot_pb2 import GenericView

_PIECES = dict(zip("kqrbnp", "♚♛♜♝♞♟", strict=True))
_NAMES = dict(zip("kqrbnp", ["king", "queen", "rook", "bishop", "knight", "pawn"], strict=True))
_FILES = "abcdefgh"
_DISCS = {"x": "red", "o": "yellow"}
_NO_HANDS = (Shape(""), Shape(""))


def _ranks(fen: str) -> list[str]:
    """Returns the rows from Black's side down, with a dot for each empty square."""
    return re.sub(r"\d", lambda gap: "." * int(gap[0]), fen.split()[0]).split("/")


def chess_text(fen: str) -> str:
    rows = _ranks(fen)
    lines = [f"{len(rows) - at}  {' '.join(row)}" for at, row in enumerate(rows)]
    return "\n".join([*lines, f"   {' '.join(_FILES)}"])


def _reached(moves: list[str], fen: str) -> list[str]:
    """Returns the squares on which the last move, in algebraic notation, has put a piece."""
    last = moves[-1].rstrip("+#") if moves else ""
    if last.startswith("O-O"):
        return [file + "81"[" b " in fen] for file in ("cd" if last == "O-O-O" else "fg")]
    return re.findall(r"[a-h][1-8]", last)[-1:]


def _chess(view: GenericView) -> Picture:
    rows, last = _ranks(view.text), _reached(json.loads(view.json)["moves"], view.text)
    board = []
    for rank, row in zip(range(len(rows), 0, -1), rows, strict=True):
        squares = [
            _square(file, rank, piece, last) for file, piece in zip(_FILES, row, strict=False)
        ]
        board.append(Shape("row", (Shape("margin", (str(rank),)), *squares)))
    board.append(Shape("row files", tuple(Shape("margin", (it,)) for it in ("", *_FILES))))
    return Picture(Shape("chess board-sized", tuple(board)), _NO_HANDS)


def _square(file: str, rank: int, piece: str, last: list[str]) -> Shape:
    style = f"square {'dark' if (_FILES.index(file) + rank) % 2 else 'light'}"
    style += " last" if f"{file}{rank}" in last else ""
    if piece == ".":
        return Shape(style)
    colour, kind = "white" if piece.isupper() else "black", piece.lower()
    # The selector asks for the plain sign, where a phone would draw the pawn as an emoji.
    glyph = f"{_PIECES[kind]}\ufe0e"
    return Shape(f"{style} {colour}", (glyph,), f"{colour} {_NAMES[kind]} on {file}{rank}")


def _connect_four(view: GenericView) -> Picture:
    rows, moves = view.text.split(), json.loads(view.json)["moves"]
    column = int(moves[-1][1:]) if moves else 0
    last = next(((at, column) for at, row in enumerate(rows) if row[column] != "."), None)
    board = [
        Shape("row", tuple(_hole(it, (at, place) == last) for place, it in enumerate(row)))
        for at, row in enumerate(rows)
    ]
    board.append(
        Shape("row files", tuple(Shape("margin", (str(it),)) for it in range(len(rows[0]))))
    )
    return Picture(Shape("four board-sized", tuple(board)), _NO_HANDS)


def _hole(mark: str, is_last: bool) -> Shape:
    disc = _DISCS.get(mark, "")
    return Shape(f"hole {disc}{' last' if is_last else ''}", (), disc or "empty")


_STYLESHEET = Path(__file__).with_name("boards.css")
DRAWINGS = {
    "chess": Drawing(_chess, _STYLESHEET),
    "connect_four": Drawing(_connect_four, _STYLESHEET),
}

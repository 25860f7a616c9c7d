"""Turns a PGN book into the CSV that `openings` takes. It needs `pip install chess`."""

import argparse
import csv
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

import chess.pgn


def openings_in(book: Path, plies: int) -> Iterator[tuple[str, ...]]:
    # Only the moves matter, and those are ASCII in a book of any encoding.
    with book.open(encoding="utf-8-sig", errors="replace") as file:
        for number, game in enumerate(iter(lambda: chess.pgn.read_game(file), None), 1):
            if game.errors:
                sys.exit(f"{book}, game {number}: {game.errors[0]}")
            if game.board() != chess.Board():
                sys.exit(f"{book}, game {number}: does not begin from the usual position")
            nodes = list(islice(game.mainline(), plies))
            if nodes and not nodes[-1].board().is_game_over():
                yield tuple(node.san() for node in nodes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("csv", type=Path)
    parser.add_argument("--plies", type=int, default=8, help="the moves of both sides to keep")
    parser.add_argument("--rows", type=int, default=500, help="more are thinned at random")
    arguments = parser.parse_args()
    if not arguments.book.is_file():
        sys.exit(f"{arguments.book}: no such file")
    if not (rows := sorted(set(openings_in(arguments.book, arguments.plies)))):
        sys.exit(f"{arguments.book}: holds no games with moves; save it as PGN in UTF-8")
    rows = sorted(Random(0).sample(rows, min(len(rows), arguments.rows)))
    with arguments.csv.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    print(f"Wrote {len(rows):,} openings to {arguments.csv}")


if __name__ == "__main__":
    main()

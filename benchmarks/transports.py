"""A C bot beside gRPC bots, and Stockfish beside a bare loop. It needs cc and Stockfish."""

import argparse
import io
import os
import shutil
import subprocess
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import chess.pgn

from arena.system.cores import pin_to, usable_cores, use_batch_scheduling
from benchmarks.harness import arena, first_legal, print_table, require_clean, spread, tournament
from benchmarks.throughput import BUNNIES, CORES, Case

CHESS = "openspiel:chess"
STOCKFISH = shutil.which("stockfish") or "/usr/games/stockfish"
NODES = 1000
FIRST_LEGAL = r"""
#include <stdio.h>
#include <string.h>
int main(void) {
  static char line[65536], choice[256];
  while (fgets(line, sizeof line, stdin)) {
    if (!*choice && !strncmp(line, "legal ", 6)) strcpy(choice, line + 6);
    if (!strncmp(line, "go", 2)) fputs(choice, stdout), fflush(stdout), *choice = 0;
  }
}
"""
_RESULTS = {(2, 1): "1-0", (1, 2): "0-1", (1, 1): "1/2-1/2"}

Game = tuple[int, list[str]]
"""The length of its opening, and all its moves."""


def play_chess(deals: int, params: dict[str, int], **keys: Any) -> tuple[Any, float, list[Game]]:
    """Returns the ranking, the command's seconds, and the games as python-chess reads them."""
    entry = {"command": [STOCKFISH], "transport": "uci", "params": params}
    bots = dict.fromkeys(("one", "two"), entry)
    keys |= {"game": CHESS, "deals": deals, "concurrency": CORES, "sandbox": "required"}
    with tournament(bots, **keys) as ready:
        ranking, seconds = ready.play()
        file = io.StringIO(arena("export", ready.run, "--format", "pgn"))
        games = []
        for stored in ready.export("--steps"):
            game = chess.pgn.read_game(file)
            if not game or game.errors or game.headers["Result"] != _RESULTS[*stored["places"]]:
                raise SystemExit(f"python-chess reads game {stored['id']} otherwise")
            opening = sum(it["by"] == "opening" for it in stored["steps"])
            games.append((opening, [it.uci() for it in game.mainline_moves()]))
    return ranking, seconds, games


def bare_loop(core: int, games: list[Game]) -> int:
    """Passes the engines' moves along, for as many plies as each game had. Returns their number."""
    pin_to([core])
    use_batch_scheduling()
    engines = [subprocess.Popen([STOCKFISH], stdin=-1, stdout=-1, bufsize=0) for _ in range(2)]

    def ask(side: int, command: str, keyword: bytes) -> bytes:
        engine, text = engines[side], b""
        assert engine.stdin and engine.stdout
        engine.stdin.write(command.encode())
        while keyword not in text or text[-1:] != b"\n":
            text += os.read(engine.stdout.fileno(), 65536)
        return text.rpartition(keyword)[2]

    played = 0
    for opening, stored in games:
        moves = stored[:opening]
        for side in range(2):
            ask(side, "ucinewgame\nisready\n", b"readyok")
        while len(moves) < len(stored):
            command = f"position startpos moves {' '.join(moves)}\ngo nodes {NODES}\n"
            if (move := ask(len(moves) % 2, command, b"bestmove").split()[0]) == b"(none)":
                break
            moves.append(move.decode())
            played += 1
    for engine in engines:
        engine.communicate(b"quit\n")
    return played


def against_the_bare_loop(deals: int) -> tuple[float, float]:
    """Returns the moves a second of both. A forced move counts, though arena asks no engine."""
    ranking, seconds, games = play_chess(deals, {"nodes": NODES})
    require_clean(ranking)
    began = perf_counter()
    with ProcessPoolExecutor(CORES) as pool:
        shares = [games[at::CORES] for at in range(CORES)]
        bare = sum(pool.map(bare_loop, usable_cores(), shares)) / (perf_counter() - began)
    return sum(len(moves) - opening for opening, moves in games) / seconds, bare


def against_grpc(folder: Path) -> tuple[float, float]:
    (source := folder / "first.c").write_text(FIRST_LEGAL)
    ours, theirs = Case("C", source, BUNNIES, 1500), Case("gRPC", first_legal(), BUNNIES, 300)
    return ours.decisions_per_second(), theirs.decisions_per_second()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--deals", type=int, default=100, help="of chess")
    parser.add_argument("--timed", action="store_true", help="play at 1 s + 10 ms instead")
    arguments = parser.parse_args()
    if arguments.timed:
        clock = {"move_ms": 1, "reserve_ms": 999, "increment_ms": 9}
        ranking, _, games = play_chess(arguments.deals, {}, clock=clock)
        faults = sum(it["faults"] for it in ranking["ranking"])
        print(f"{len(games)} games, {ranking['decisions']:,} decisions, {faults} faults")
        return
    with TemporaryDirectory() as folder:
        measures: dict[str, Callable[[], tuple[float, float]]] = {
            "A C bot, against gRPC": lambda: against_grpc(Path(folder)),
            "Stockfish, against a bare loop": lambda: against_the_bare_loop(arguments.deals),
        }
        rows = []
        for name, measure in measures.items():
            pairs = [measure() for _ in range(arguments.repeats)]
            rates = (spread(column, ",.0f") for column in zip(*pairs, strict=True))
            rows.append([name, *rates, spread([ours / other for ours, other in pairs], ".2f")])
    print_table(["Path", "Moves a second", "The yardstick's", "Ratio"], rows)


if __name__ == "__main__":
    main()

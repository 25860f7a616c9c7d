"""Small plug-ins, sound or flawed, and a quick way to install one."""

import os
import textwrap

NIM = """
import os, random, sys
from dataclasses import dataclass
from pathlib import Path
from arena.games import *

class Heap(State):
    def __init__(self, players, chance):
        self.players, self.seat, self.winner = players, 0, None
        self.left = 6 + chance.roll("heap", 6)

    def legal(self):
        return ["1", "2"][: self.left]

    def apply(self, label):
        self.left -= int(label)
        self.winner = None if self.left else self.seat
        self.seat = (self.seat + 1) % self.players if self.left else None

    def scores(self):
        return [int(seat == self.winner) for seat in range(self.players)]

class Nim(Game):
    def start(self, players, options, chance):
        return Heap(players, chance)

    def view(self, state, seat, since):
        return generic_view(f"{state.left} left", {"left": state.left})
"""


def nim_but(change):
    return f"{NIM}\n{textwrap.dedent(change)}\n"


def install(desk, game_id, change="", *, package=None):
    """Nim with a change, where the desk's commands find it. Returns the module's file."""
    package = package or f"{game_id.replace('-', '_')}_plugin"
    info = f"installed/{package}-1.dist-info"
    desk.write(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {package}\nVersion: 1\n")
    desk.write(f"{info}/entry_points.txt", f"[arena.games]\n{game_id} = {package}:Nim\n")
    paths = [str(desk.path / "installed"), *filter(None, [os.environ.get("PYTHONPATH")])]
    desk.env |= {"PYTHONPATH": os.pathsep.join(paths), "PYTHONDONTWRITEBYTECODE": "1"}
    return desk.write(f"installed/{package}/__init__.py", nim_but(change))


DILEMMA = """
class Rounds(State):
    PAY = {"CC": 3, "CD": 0, "DC": 5, "DD": 1}

    def __init__(self):
        self.seat, self.moves = 0, []

    def legal(self):
        return ["C", "D"]

    def apply(self, label):
        self.moves.append(label)
        self.seat = len(self.moves) % 2 if len(self.moves) < 20 else None

    def scores(self):
        rounds = list(zip(self.moves[::2], self.moves[1::2]))
        return [sum(self.PAY[it[seat] + it[1 - seat]] for it in rounds) for seat in (0, 1)]

class Nim(Game):
    def start(self, players, options, chance):
        return Rounds()

    def view(self, state, seat, since):
        return generic_view(data=state.moves[: len(state.moves) // 2 * 2][1 - seat :: 2])
"""
"""The iterated prisoner's dilemma, as a change for `install`. A view holds the rival's moves."""

"""Small plug-ins, sound or flawed, and a quick way to install one."""

import os
import shutil
import sys
import sysconfig
import textwrap
import tomllib
import venv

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


BREAKS_AT_SEVEN = """
class Brittle(Heap):
    def apply(self, label):
        raise KeyError("seven")

def start(self, players, options, chance):
    state = Heap(players, chance)
    state.__class__ = Brittle if state.left == 7 else Heap
    return state

Nim.start = start
"""
"""A change for `install`, with which one deal in six breaks at its first move."""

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

AUCTION = """
@dataclass(frozen=True)
class Bid:
    amount: int

class Sale(SimultaneousState):
    def __init__(self, players, chance):
        self.acting, self.events = list(range(players)), []
        self.purses, self.lots = [1_000_000] * players, [0] * players
        self.secrets = [chance.roll(f"secret {seat}", 9) for seat in self.acting]

    def legal(self, seat):
        return ["boast", "hide"] if len(self.events) == 1 else []

    def validate(self, seat, action):
        if not 0 <= action.amount <= self.purses[seat]:
            raise IllegalActionError(f"you have only {self.purses[seat]}")

    def random_action(self, seat, chance):
        return Bid(chance.roll("bid", self.purses[seat] + 1) - 1)

    def apply(self, choices):
        bids = {seat: getattr(it, "amount", 0) for seat, it in choices.items()}
        for seat, bid in bids.items():
            self.purses[seat] -= bid
            self.lots[seat] += bid == max(bids.values())
        self.events.append(list(bids.values()))
        self.acting = self.acting if len(self.events) < 3 else []

    def scores(self):
        return self.lots

class Nim(Game):
    seats = range(2, 5)
    action_type = Bid

    def start(self, players, options, chance):
        return Sale(players, chance)

    def view(self, state, seat, since):
        return generic_view(data={"purse": state.purses[seat], "bids": state.events})

    def known_to(self, state, seat):
        return state.secrets[seat], state.events
"""
"""Three simultaneous steps: sealed bids as open actions, then labels, then bids again."""

HUNT = """
class Chase(State):
    def __init__(self, roles, chance):
        self.roles, self.seat, self.picks = roles, 0, []
        self.luck = chance.roll("luck", 4)

    def legal(self):
        return ["1", "2", "3"]

    def apply(self, label):
        self.picks.append(int(label))
        self.seat = len(self.picks) if len(self.picks) < len(self.roles) else None

    def scores(self):
        picks = dict(zip(self.roles, self.picks))
        lead = 2 * (picks.get("hunter", 0) - picks.get("prey", 0) + self.luck) - 5
        return [lead if role == "hunter" else -lead for role in self.roles]

class Nim(Game):
    seats = range(2, 5)

    def start(self, players, options, chance):
        return Chase(self.seat_roles(players, options), chance)

    def view(self, state, seat, since):
        return generic_view()

    def seat_roles(self, players, options):
        return ["prey"] + ["hunter"] * (players - 1)

    def seat_teams(self, players, options):
        return self.seat_roles(players, options)
"""
"""One prey against a team of hunters. A higher label is better for either."""


def install_template(desk, game_id, template):
    """Writes a game with `arena new-game`, where the desk's commands find it."""
    desk.arena("new-game", game_id, "--template", template)
    (module,) = (desk.path / game_id).glob("arena_*")
    project = tomllib.loads((desk.path / game_id / "pyproject.toml").read_text("utf-8"))["project"]
    install(desk, game_id)
    shutil.copytree(module, desk.path / "installed" / module.name)
    entry = f"[arena.games]\n{game_id} = {project['entry-points']['arena.games'][game_id]}\n"
    desk.write(f"installed/{game_id}_plugin-1.dist-info/entry_points.txt", entry)


def environment_over_this_one(folder):
    """A new Python that has all that this one has. What it installs stays its own."""
    venv.create(folder, symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    line = f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})\n"
    (folder / paths["purelib"] / "outer.pth").write_text(line)
    return shutil.which("python", path=paths["scripts"])

"""Cups that a test writes, and plays without processes."""

import json
from random import Random

from arena.config.toml_file import TomlFile
from arena.cups.file import read_cup_file
from arena.cups.play import CupPlayer
from arena.model.listener import Listener
from tests.support import builtin
from tests.tournament.skilled import in_memory

EVENTS = [
    {"name": "pairs", "players": 2, "weight": 2},
    {"name": "threes", "players": 3, "objective": "score", "deals": 2},
    {"name": "Teams/KO", "players": 3, "teams": True, "schedule": "knockout"},
]
FIELD = [builtin("random", it) for it in ("poor", "ace", "good", "flaky")]
NEVER_OUT = {"first_games": 10**6, "fault_share": 1}


def cup_file(desk, bots=FIELD, **keys):
    usual = {"game": "hunt", "deals": 3, "sandbox": "off", "disqualify": NEVER_OUT}
    usual |= {"title": "Winter <cup>", "events": EVENTS, "playoff": {"top": 3}}
    return read_cup_file(TomlFile.read(desk.file(bots, **usual | keys)))


def play_cup(desk, bots=FIELD, out="cup", replacing=(), fresh=False, trouble=(0,), **keys):
    """It needs the fixture `hunt`. `trouble` has a seed, and the arguments of `in_memory`."""
    player = CupPlayer(cup_file(desk, bots, **keys), desk.path / out, Listener(), fresh=fresh)
    with in_memory(Random(trouble[0]), *trouble[1:]):
        player.play(replacing)
    return json.loads(desk.read("ranking", out, "--format", "json"))

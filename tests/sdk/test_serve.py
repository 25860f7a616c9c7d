import subprocess
import sys

import pytest

from arena.sdk import serve
from tests.support import BUNNIES, builtin, by_bot

REMEMBERING = """
class Bot:
    def __init__(self):
        self.games, self.events = set(), 0

    def act(self, turn):
        self.games.add(turn.game_id)
        assert len(turn.view.actions) == len(turn.legal) and turn.view.seat == turn.seat
        assert 0 < turn.time_left <= 1.1
        return turn.rng.choice(turn.legal)

    def game_over(self, result):
        assert self.games == {result.game_id}
        print("place", result.places[result.seat], "points", result.view.scores[result.seat])
"""


def test_a_class_bot_has_one_instance_a_game_and_hears_how_each_ended(desk):
    bot = desk.bot("mine", before=REMEMBERING, serve="serve(Bot, batch=3)")
    rival = desk.bot("rival", serve="serve(act, batch=3)")
    assert by_bot(desk.play([bot, rival], game=BUNNIES, deals=4))["mine"]["faults"] == 0
    expected = [
        f"place {game['places'][seat]} points {game['scores'][seat]}"
        for game in desk.export()
        for seat in [game["bots"].index("mine")]
    ]
    heard = desk.printed("mine")
    assert sorted(heard) == sorted(expected)


def test_a_label_that_is_not_legal_is_named_in_the_fault(desk):
    desk.play([desk.bot("mine", "return 'fold'"), builtin("random")], deals=1)
    logs = desk.read("logs", "run", "mine")
    assert "illegal: expected an index from 0" in logs
    assert "act returned 'fold', which is not one of" in logs


def test_importing_the_sdk_loads_nothing_of_the_harness():
    script = "import sys, arena.sdk; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    packages = {name.split(".")[1] for name in loaded if name.startswith("arena.")}
    assert packages == {"sdk", "model", "wire"}
    assert not {"click", "numpy", "rich", "trueskill"} & set(loaded)


def test_serve_says_what_is_wrong_with_its_call(monkeypatch):
    monkeypatch.delenv("ARENA_LISTEN", raising=False)
    with pytest.raises(TypeError, match="act method"):
        serve(dict)
    with pytest.raises(ValueError, match="at least 1"):
        serve(print, batch=0)
    with pytest.raises(SystemExit, match="ARENA_LISTEN is not set"):
        serve(print)

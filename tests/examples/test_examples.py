import re
import shlex
import sys

import pytest

from tests.support import BUNNIES, ROOT

pytestmark = pytest.mark.slow


def run(desk, script, flags):
    done = desk.shell([sys.executable, ROOT / "examples" / script, *shlex.split(flags)])
    assert done.returncode == 0, done.stderr
    return done


def test_a_briefly_trained_policy_beats_random_in_a_tournament(desk):
    said = run(desk, "train_policy.py", f"--game {BUNNIES} --updates 2 --deals 30").stdout
    assert float(re.search(r"95% interval ([\d.]+)%", said)[1]) > 60
    assert "64 games at once" in desk.arena("check", "policy", "--game", BUNNIES).stdout


def test_the_tunable_bot_plays_differently_with_other_params(desk):
    path = str(ROOT / "examples/tunable_bot.py")
    tastes = {"plain": {}, "eager": {"small_joker": -10, "large_joker": -10, "keep_share": 0}}
    bots = [{"name": name, "path": path, "params": params} for name, params in tastes.items()]
    ranking = desk.play(bots, game=BUNNIES, deals=3, concurrency=1)
    assert [row["faults"] for row in ranking["ranking"]] == [0, 0]
    games = desk.export()
    assert [it["scores"] for it in games[::2]] != [it["scores"] for it in games[1::2]]

import subprocess
import sys

import pytest

from tests.support import ROOT, builtin, by_bot


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 4])
def test_the_package_alone_gives_the_ratings_of_the_ranking(desk, players):
    bots = [builtin("greedy"), *(builtin("random", name) for name in "abcd")]
    desk.play(bots, players=players, deals=3)
    desk.arena("disqualify", "run", "d", "--reason", "copied")
    command = [sys.executable, ROOT / "examples/recompute_ratings.py", "d"]
    output = subprocess.check_output(command, input=desk.read("export", "run"), text=True)
    lines = [line.split() for line in output.splitlines()[1:]]
    rows = by_bot(desk.ranking())
    assert {line[3] for line in lines} == rows.keys() - {"d"}
    for *figures, bot in lines:
        ours = [rows[bot][key] for key in ("rating", "mu", "sigma")]
        assert list(map(float, figures)) == pytest.approx(ours, abs=0.001)

"""An entrant's progress page, beside the board."""

import pytest

from arena.reports.numbers import score_parts
from arena.stats.means import Mean
from tests.contest.server import Server, script
from tests.support import builtin, needs_linux


@pytest.mark.slow
@needs_linux
@pytest.mark.parametrize("objective", ["place", "score"])
def test_the_version_in_play_has_the_score_and_interval_of_the_board(desk, objective):
    house = [builtin("greedy"), *(builtin("random", f"random{it}") for it in range(2))]
    with Server(desk, house, deals=8, objective=objective).start("--ladder-games", 16) as server:
        server.send("Ada", script())
        row = server.settled(Ada=1)["Ada"]
        page = server.get("progress.html", "Ada").text
    mean, interval = score_parts(Mean(row["mean_score"], row["score_low"], row["score_high"]))
    assert f"<b>{mean}</b><small>{interval}</small>" in page
    assert row["score_adjusted"] == (objective == "score")

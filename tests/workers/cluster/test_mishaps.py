"""Failed starts and broken rules on a cluster."""

from contextlib import closing

import pytest

from tests.games.plugins import BREAKS_AT_SEVEN, install
from tests.support import builtin, by_bot
from tests.workers.cluster.dask_cluster import DaskCluster


@pytest.mark.slow
def test_a_cluster_tries_a_start_again_on_a_resume_and_leaves_broken_deals_out(
    desk, tmp_path_factory
):
    install(desk, "nim", BREAKS_AT_SEVEN)
    doom = desk.write("doom", "")
    bots = [desk.bot("late", before=f"assert not os.path.exists({str(doom)!r})"), builtin("random")]
    with closing(DaskCluster(desk, tmp_path_factory.mktemp("dask"))) as dask:
        dask.start_scheduler()
        dask.add_worker("one")

        def play():
            return desk.play(bots, "--scheduler", dask.address, game="nim", deals=20, sandbox="off")

        assert by_bot(play())["late"]["status"] == "disqualified"
        doom.unlink()
        ranking = play()
    assert (by_bot(ranking)["late"]["status"], ranking["missing"], desk.faults()) == ("ok", 0, [])
    assert 20 < ranking["games"] < 40
    desk.arena("verify", "run")

"""What a cluster's machines share, keep and need."""

from contextlib import ExitStack, closing
from types import SimpleNamespace

import dask.config
import psutil
import pytest

from arena.model.errors import InputError
from arena.system.cores import default_concurrency
from arena.workers.cluster.cores import HostCores, referees_by_host
from arena.workers.cluster.machine import MachineGoneError
from arena.workers.cluster.scheduler import _check_encryption
from tests.builds.index import Index, needy_bot, use_index
from tests.contest.server import Server, script
from tests.listeners import listening
from tests.support import builtin, by_bot, needs_linux, wait_for
from tests.workers.cluster.dask_cluster import DaskCluster

pytestmark = needs_linux


@pytest.fixture
def cluster(desk, tmp_path_factory):
    with closing(DaskCluster(desk, tmp_path_factory.mktemp("dask"))) as cluster:
        cluster.start_scheduler()
        yield cluster


def machine(host, shares):
    """It leaves as soon as it has to wait."""
    gone = SimpleNamespace(wait=lambda _: True)
    return SimpleNamespace(host=host, core_shares=shares, worker_count=len(shares), gone=gone)


@pytest.mark.parametrize("shares", [[[0, 2], [1, 3]], [[], []], [[0], [1], [0]]])
def test_a_host_s_cores_are_given_out_once_and_again_when_they_are_free(shares):
    cores, one, two = HostCores(), machine("a", shares), machine("a", shares)
    with ExitStack() as stack:
        taken = [stack.enter_context(cores.share_of(it)) for it in (one, two, one)[: len(shares)]]
        assert taken == shares
        with pytest.raises(MachineGoneError):
            stack.enter_context(cores.share_of(two))
        assert stack.enter_context(cores.share_of(machine("b", shares))) == shares[0]
    with cores.share_of(two) as share:
        assert share == shares[0]
    assert referees_by_host([one, two]) == [len(shares)]


@pytest.mark.slow
@pytest.mark.skipif(default_concurrency() < 2, reason="needs two cores")
def test_dask_workers_on_one_host_share_no_core(cluster, desk):
    workers = [psutil.Process(cluster.add_worker(it, "--nthreads", "2").pid) for it in "ab"]
    desk.file([desk.bot("a", "time.sleep(0.01)"), builtin("random")], deals=5000)

    with desk.start("tournament", "t.toml", "--out", "run", "--scheduler", cluster.address) as run:
        try:
            wait_for(lambda: desk.stored_games() > 60)
            cores = [core for it in workers for own in it.children() for core in own.cpu_affinity()]
        finally:
            run.kill()
    assert len(cores) == len(set(cores)) >= 2


@pytest.mark.slow
def test_a_worker_that_cannot_reach_the_index_blames_nobody(cluster, desk):
    bots, flags = [needy_bot(desk), builtin("random")], ["--scheduler", cluster.address]
    with listening(index := Index()) as host:
        use_index(desk, f"http://{host}")
        cluster.add_worker("one")
        index.is_down = True
        desk.file(bots)
        error = desk.arena("tournament", "t.toml", "--out", "run", *flags, code=1).stderr
        assert "mine" in error and "the package index is down" in error
        assert by_bot(desk.ranking())["mine"]["status"] == "ok"
        index.is_down = False
        assert by_bot(desk.play(bots, *flags))["mine"]["games"] == 4


@pytest.mark.slow
def test_an_erased_entrant_is_purged_also_from_a_worker_that_was_away(cluster, desk):
    def holds(worker, mark):
        files = cluster.cache_of(worker).glob("*/*/bot.py")
        return any(mark in it.read_text() for it in files)

    cluster.add_worker("here")
    away = cluster.add_worker("away")
    with Server(desk).start("--scheduler", cluster.address) as server:
        for name in ("Ada", "Bo"):
            server.send(name, script(before=f"# by {name}"))
        server.settled(Ada=1, Bo=1)
        assert holds("here", "by Ada") and holds("away", "by Ada")
        desk.arena("contest", "pause", "run")
        desk.arena("disqualify", "run", "Ada", "--reason", "It returns once play has stopped.")
        away.kill()
        desk.arena("contest", "erase", "run", "Ada", "--yes")
        wait_for(lambda: server.log.count("are purged") == 1)
        assert (holds("here", "by Ada"), holds("away", "by Ada")) == (False, True)
        cluster.add_worker("away")
        wait_for(lambda: server.log.count("are purged") == 2)
    assert not holds("away", "by Ada") and holds("away", "by Bo")


def test_a_scheduler_beyond_loopback_needs_tls_unless_that_is_waived():
    for address in ("tcp://head.invalid:8786", "head.invalid:8786"):
        with pytest.raises(InputError, match="is not encrypted"):
            _check_encryption(address)
        with dask.config.set({"distributed.comm.require-encryption": False}):
            _check_encryption(address)
    for address in ("tls://head.invalid:8786", "tcp://127.0.0.1:8786", "[::1]:8786"):
        _check_encryption(address)

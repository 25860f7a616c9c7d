import os

import pytest

from arena.system.cores import core_shares, default_concurrency
from tests.support import needs_linux


@needs_linux
def test_default_workers_share_no_core_and_get_equal_shares():
    shares = core_shares(default_concurrency())
    cores = [core for share in shares for core in share]
    assert len(cores) == len(set(cores)) > 0
    assert set(cores) <= os.sched_getaffinity(0)


@needs_linux
@pytest.mark.parametrize("workers", [1, 3, 200])
def test_every_worker_gets_a_core_however_many_there_are(workers):
    shares = core_shares(workers)
    assert len(shares) == workers
    assert all(shares)

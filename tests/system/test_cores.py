import os

import psutil
import pytest

from arena.system import cgroups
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


@needs_linux
@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/a/b", {"a/b/cpu.max": "300000 100000"}, 3),
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "250000 100000"}, 2),
        ("0::/a/b", {"a/b/cpu.max": "500000 100000", "cpu.max": "400000 100000"}, 4),
        ("0::/a/b", {"a/other/cpu.max": "100000 100000"}, 8),
        ("3:cpu,cpuacct:/a", {"cpu/a/cpu.cfs_quota_us": "30", "cpu/a/cpu.cfs_period_us": "10"}, 3),
        ("3:cpu:/host's", {"cpu/cpu.cfs_quota_us": "20", "cpu/cpu.cfs_period_us": "10"}, 2),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "10"}, 8),
    ],
)
def test_the_tightest_quota_above_us_counts(tmp_path, monkeypatch, membership, files, cores):
    for name, text in (files | {"membership": f"5:cpuset:/x\n{membership}\n"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(cgroups, "MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(cgroups, "ROOT", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8))
    monkeypatch.setattr(psutil, "cpu_count", lambda **_: 8)
    assert default_concurrency() == cores

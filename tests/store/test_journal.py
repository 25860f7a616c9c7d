"""Runs on a network file system. Only the table of mounts is a stand-in."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from arena.store.journal import is_local
from arena.store.reader import read_run
from arena.store.records import Ban
from arena.store.writer import write_run
from tests.reports.site.runs import store_run
from tests.support import builtin, wait_for

ON_NFS = """
import psutil, types
psutil.disk_partitions = lambda all: [types.SimpleNamespace(mountpoint="/", fstype="nfs4", opts="")]
"""
HALF_A_COMMIT = """
import os, sqlite3, sys
db = sqlite3.connect(sys.argv[1])
db.executescript("PRAGMA journal_mode = TRUNCATE; PRAGMA cache_size = 1")
db.execute("DELETE FROM games")
db.execute("INSERT INTO notes VALUES (1, zeroblob(500000))")
os._exit(0)
"""


@pytest.fixture
def mount(monkeypatch, tmp_path):
    def mount(kind, at=tmp_path, options="rw"):
        rows = [(tmp_path.anchor, "ext4", "rw"), (str(at), kind, options)]
        mounts = [SimpleNamespace(mountpoint=a, fstype=b, opts=c) for a, b, c in rows]
        monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)

    return mount


def journal_of(run):
    with closing(sqlite3.connect(run / "run.sqlite")) as db:
        return db.execute("PRAGMA journal_mode").fetchone()[0]


@pytest.mark.parametrize("kind", ["nfs", "nfs4", "cifs", "smbfs", "fuse.sshfs", "9p", "lustre", ""])
def test_only_a_file_system_that_is_known_to_be_local_counts_as_that(tmp_path, mount, kind):
    mount(kind, tmp_path / "home")
    assert (is_local(tmp_path / "home/me"), is_local(tmp_path / "homework")) == (False, True)


def test_a_windows_drive_that_is_a_share_is_not_local(tmp_path, mount):
    mount("NTFS", options="rw,remote")
    assert not is_local(tmp_path)


def test_the_journal_follows_a_run_that_is_moved(tmp_path, mount):
    mount("nfs4")
    assert journal_of(store_run(tmp_path, ["a", "b"])) == "delete"
    for kind, journal in [("xfs", "wal"), ("cifs", "delete")]:
        mount(kind)
        with write_run(tmp_path) as run:
            assert run.game_count == 4
        assert journal_of(tmp_path) == journal


def test_a_reader_on_a_share_keeps_its_snapshot_and_holds_up_no_writer(tmp_path, mount):
    mount("nfs4")
    with read_run(store_run(tmp_path, ["a", "b"])) as reader:
        games = reader.games()
        next(games)
        with write_run(tmp_path) as writer:
            writer.retire([1, 2, 3, 4])
            writer.ban("a", Ban("organiser", "late"))
        assert (len(list(games)), reader.game_count) == (3, 4)
    with read_run(tmp_path) as reader:
        assert (reader.game_count, reader.banned) == (0, {"a"})


def test_a_run_whose_writer_was_killed_within_a_commit_reads_as_before_it(tmp_path, mount):
    mount("nfs4")
    store_run(tmp_path, ["a", "b"])
    subprocess.run([sys.executable, "-c", HALF_A_COMMIT, tmp_path / "run.sqlite"], check=True)
    assert (tmp_path / "run.sqlite-journal").stat().st_size > 0
    with read_run(tmp_path) as run:
        assert run.game_count == 4


@pytest.mark.slow
def test_a_tournament_on_a_share_is_read_while_it_plays_and_resumes_after_a_kill(desk):
    desk.env["PYTHONPATH"] = str(desk.write("nfs/sitecustomize.py", ON_NFS).parent)
    bots, keys = [desk.bot("mine", "time.sleep(0.002)"), builtin("random")], {"concurrency": 3}
    desk.file(bots, deals=40, **keys)
    with desk.start("tournament", "t.toml", "--out", "run") as playing:
        wait_for(desk.stored_games)
        playing.kill()
    assert not (desk.path / "run/run.sqlite-wal").exists()
    assert desk.play(bots, deals=40, **keys)["games"] == 80
    assert "Verified 80 games" in desk.read("verify", "run")
    assert journal_of(desk.path / "run") == "delete"

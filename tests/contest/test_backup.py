import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest

from arena.contest.backup import back_up
from arena.contest.db import ContestDb
from arena.contest.organising.queue import enqueue
from arena.model.errors import HarnessError, InputError
from tests.contest.server import Server, move_deadline, script
from tests.reports.site.runs import store_run
from tests.support import by_bot, wait_for


def keep_committing(path, statement, stop):
    with closing(sqlite3.connect(path, timeout=60)) as db:
        while not stop.is_set():
            with db:
                db.execute(statement)
            time.sleep(0.002)


def test_a_backup_of_a_run_is_private_verifies_and_replaces_nothing(desk):
    run, out = store_run(desk.path / "run", ["a", "b"]), desk.path / "copy"
    back_up(run, out)
    assert [(it.name, it.stat().st_mode & 0o77) for it in out.iterdir()] == [("run.sqlite", 0)]
    assert desk.export("copy") == desk.export()
    assert "Verified 4 games" in desk.read("verify", "copy")
    with pytest.raises(InputError, match="exists already"):
        back_up(run, out)


def test_a_contest_is_not_copied_halfway_through_a_new_season(tmp_path):
    contest_db = ContestDb.open(tmp_path / "run", create=True)
    with contest_db.changing() as db:
        enqueue(db, "a test", "season", detail="2", done=False)
    with pytest.raises(HarnessError, match="under way"):
        back_up(contest_db.folder, tmp_path / "copy")
    assert list((tmp_path / "copy").iterdir()) == []


@pytest.mark.slow
def test_a_busy_contest_is_backed_up_and_its_copy_is_served_to_the_end(desk):
    with Server(desk) as server, ThreadPoolExecutor() as pool:
        server.start().send("Ada", script())
        server.settled(Ada=1)
        desk.arena("contest", "season", "run")
        wait_for(lambda: desk.stored_games() == 4)
        games, stop = desk.export(), Event()
        with ContestDb(server.folder).changing() as db:
            db.execute("INSERT INTO sources VALUES (999, zeroblob(30000000))")
        busy = {
            "contest.sqlite": "INSERT INTO registrations VALUES (0)",
            "run.sqlite": "UPDATE sittings SET starts = starts + 1",
        }
        writers = [pool.submit(keep_committing, server.folder / it, busy[it], stop) for it in busy]
        try:
            desk.arena("backup", "run", "--out", "backup")
        finally:
            stop.set()
        assert [it.result() for it in writers] == [None, None]
    server.folder.rename(desk.path / "lost")
    (desk.path / "backup").rename(server.folder)
    assert desk.export() == games != []
    assert desk.export("run/seasons/1") == desk.export("lost/seasons/1") != []
    with server.start():
        server.send("Ada", script("return turn.legal[-1]"))
        server.settled(Ada=2)
        move_deadline(ContestDb(server.folder), "now")
        assert by_bot(server.board_where(lambda it: it["phase"] == "finished"))["Ada"]["games"] == 4
    desk.arena("backup", "run", "--out", "backup")
    assert "Verified 4 games" in desk.read("verify", "backup/final")

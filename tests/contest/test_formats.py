"""A contest opens whole: from every released format, and from a backup."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from arena.contest.db import SCHEMA, ContestDb
from arena.contest.organising.queue import enqueue
from arena.contest.people.bans import read_bans
from arena.store.records import Ban
from arena.store.writer import write_run
from tests.contest.server import Server, script
from tests.store.test_formats import assert_kept, counts_of, without_warnings
from tests.support import ROOT, builtin, by_bot, needs_linux

FIXTURES = ROOT / "tests/contest/fixtures"
NAMES = sorted(folder.name for folder in FIXTURES.iterdir())


def test_every_format_has_a_fixture():
    assert {int(name.split("-")[1]) for name in NAMES} == set(range(1, SCHEMA.format + 1))


@pytest.mark.slow
@needs_linux
@pytest.mark.parametrize("name", ["format-1", "format-2", "format-3"])
def test_a_stored_contest_keeps_its_tokens_submissions_games_and_queue(desk, name):
    shutil.copytree(FIXTURES / name, desk.path, dirs_exist_ok=True)
    expected = json.loads((desk.path / "expected.json").read_text())
    with Server(desk, clock=None).start() as server:
        server.tokens = expected["tokens"]
        assert server.get("api/v1/me", "Revoked").status_code == 401
        assert server.get("api/v1/contest").json()["deadline"] == expected["deadline"]
        for stored in expected["submissions"]:
            assert_kept(stored, server.submission(stored["id"]))
        assert server.get("api/v1/submissions/2/source", "Ada").text == expected["source"]
        server.settled(Ada=2, Waiting=1)
    assert_kept(expected["games"], [it for it in desk.export() if "Waiting" not in it["bots"]])
    assert "Verified" in desk.read("verify", "run")


@pytest.mark.slow
@needs_linux
def test_a_stored_contest_keeps_its_teams_and_the_tables_of_its_finals(desk):
    shutil.copytree(FIXTURES / "format-2-seasons", desk.path, dirs_exist_ok=True)
    expected = json.loads((desk.path / "expected.json").read_text())
    desk.env["PYTHONPATH"] = str(desk.path / "installed")
    desk.read = lambda *arguments: desk.arena(*arguments).stdout
    final = without_warnings(expected["runs"]["run/final"]["ranking"])
    server = Server(desk)
    shutil.copy(FIXTURES / "format-2-seasons/t.toml", desk.path)
    with server.start():
        server.tokens = expected["tokens"]
        board = server.board_where(lambda it: it["phase"] == "finished")
        assert_kept(final, board)
        assert_kept(expected["submissions"], [server.submission(it) for it in range(1, 5)])
        assert "rivals that both have met" in server.get("progress.html", "Cy").text
        assert "Owls" in server.get("progress.html", "Bo").text
        desk.arena("contest", "season", "run")
        server.board_where(lambda it: it["phase"] == "open")
    for stored, run in expected["runs"].items():
        now = stored if "seasons" in stored else stored.replace("run", "run/seasons/2")
        assert_kept(run["games"], desk.export(now))
        assert counts_of(desk.ranking(now)) == counts_of(run["ranking"])
        said = desk.read("verify", now)
        if stored.endswith("final"):
            assert_kept(without_warnings(run["ranking"]), desk.ranking(now))
            assert "keeps the table" in said
    assert "was worked out again" in desk.read("verify", "run/seasons/2")


def banned_in_the_run(desk, fixture):
    shutil.copytree(FIXTURES / fixture, desk.path, dirs_exist_ok=True)
    with write_run(desk.path / "run") as run:
        run.ban("Ada", Ban("organiser", "copied"))
        run.ban("random", Ban("faults", "crashed"))
    return desk.path / "run"


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_an_upgrade_takes_the_organisers_bans_from_the_ladder(desk, name):
    assert read_bans(ContestDb.open(banned_in_the_run(desk, name))) == {"Ada": "copied"}


def test_an_upgrade_does_not_bring_back_a_ban_that_is_being_undone(desk):
    folder = banned_in_the_run(desk, "format-2")
    with closing(sqlite3.connect(folder / "contest.sqlite")) as db, db:
        enqueue(db, "a test", "undo", "Ada", done=False)
    assert read_bans(ContestDb.open(folder)) == {}


def test_a_stored_contest_keeps_its_bans(desk):
    shutil.copytree(FIXTURES / "format-3", desk.path, dirs_exist_ok=True)
    expected = json.loads((desk.path / "expected.json").read_text())
    assert read_bans(ContestDb.open(desk.path / "run")) == expected["bans"]


def test_a_contest_of_a_newer_arena_is_refused_and_untouched(desk):
    path = ContestDb.open(desk.path / "run", create=True).path
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {SCHEMA.format + 1}")
    before = path.read_bytes()
    assert "written by a newer arena" in desk.refused("token", "issue", "run", "Ada")
    assert path.read_bytes() == before


@pytest.mark.slow
@needs_linux
def test_a_backup_made_as_the_manual_says_while_games_run_can_be_served(desk):
    manual = (ROOT / "docs/hosting.md").read_text(encoding="utf-8")
    recipe = manual.partition("## Backing up")[2].split("```")[1].removeprefix("sh")
    with Server(desk, deals=20).start() as server:
        server.verdict(server.send("Ada", script("time.sleep(0.005)")))
        server.board_where(lambda it: it["games"])
        server.send("Bo", script())
        desk.arena(*recipe.replace("runs/club", "run").split()[1:])
    shutil.rmtree(server.folder)
    (desk.path / "backup").rename(server.folder)
    saved = desk.export()
    with server.start():
        server.settled(Ada=1, Bo=1)
        assert by_bot(server.ranking())["Bo"]["games"] == 80
    games = desk.export()
    assert saved and all(game in games for game in saved)


@pytest.mark.slow
def test_a_contest_and_a_tournament_never_share_a_folder(desk):
    desk.play([builtin("random"), builtin("greedy")], deals=1)
    (file,) = desk.path.glob("*.toml")
    assert "holds a tournament's run" in desk.refused("token", "issue", "run", "Ada")
    assert not (desk.path / "run/contest.sqlite").exists()
    desk.arena("token", "issue", "club", "Ada")
    assert "holds a contest" in desk.refused("tournament", file.name, "--out", "club", "--fresh")
    assert [it.name for it in (desk.path / "club").iterdir()] == ["contest.sqlite"]

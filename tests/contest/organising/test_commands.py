"""The organiser's commands on a contest that is not being served."""

import csv
import io
import sqlite3
import sys
from contextlib import closing
from dataclasses import replace

import pytest
from click.testing import CliRunner

from arena.cli.main import arena
from arena.contest.db import ContestDb
from arena.contest.deadline import read_deadline
from arena.contest.organising.execution import wait_until_done
from arena.contest.people.bans import read_bans
from arena.contest.people.users import Users
from arena.contest.status import read_status
from arena.contest.submissions.table import SubmissionTable
from arena.model.results import Failure, FaultKind
from arena.results.verify import verify_run
from arena.store.reader import read_run
from arena.store.records import Ban
from arena.store.writer import write_run
from tests.contest.server import store
from tests.reports.site.runs import store_run
from tests.support import ROOT, needs_linux

NAME, SOURCE, DETAIL = "Zebulon", b"# a private source", "a private traceback"


@pytest.fixture
def folder(tmp_path):
    """It has a ladder and a final, in both of which the entrant has a fault."""
    contest_db, names = ContestDb.open(tmp_path / "run", create=True), ["Ada", "Bo", NAME]
    Users(contest_db).issue(names)
    for name in names:
        submission = store(contest_db.folder, name, SOURCE if name == NAME else b"1")
        SubmissionTable(contest_db).advance(submission, "playing", [])
    for run in (contest_db.folder, contest_db.final_folder):
        store_run(run, names, failures={NAME: Failure(FaultKind.CRASH, DETAIL)})
    return contest_db.folder


def give(folder, *words, code=0):
    result = CliRunner().invoke(arena, [str(folder) if it == "RUN" else it for it in words])
    assert result.exit_code == code, result.output
    return result.output


def record_of(folder):
    rows = csv.DictReader(io.StringIO(give(folder, "contest", "log", "RUN")))
    return [(it["action"], it["entrant"], it["detail"], it["done"]) for it in rows]


def stored_bytes(folder):
    return b"".join(it.read_bytes() for it in folder.rglob("*") if it.is_file())


def state_of(folder):
    """All that a command may change, with each run verified."""
    contest_db, runs = ContestDb.open(folder), {}
    for path in folder.rglob("run.sqlite"):
        with read_run(path.parent) as run:
            bans = {name: bot.ban for name, bot in run.bots.items()}
            runs[path.relative_to(folder)] = (verify_run(run).games, bans, list(run.games()))
    return (
        runs,
        Users(contest_db).all(),
        SubmissionTable(contest_db).in_play(),
        read_bans(contest_db),
        read_status(contest_db),
        read_deadline(contest_db),
        record_of(folder),
        SOURCE in stored_bytes(folder),
    )


def test_a_ban_holds_in_the_ladder_and_the_final_and_can_be_undone(folder):
    before = state_of(folder)[0]
    give(folder, "disqualify", "RUN", "ada", "--reason", "=copied")
    assert [it[1]["Ada"].reason for it in state_of(folder)[0].values()] == ["=copied"] * 2
    give(folder, "disqualify", "RUN", "Ada", "--undo")
    assert state_of(folder)[0] == before
    assert record_of(folder) == [
        ("disqualify", "Ada", "'=copied", "yes"),
        ("undo", "Ada", "", "yes"),
    ]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["disqualify", "RUN", "Adda", "--reason", "x"], "Ada"),
        (["disqualify", "RUN", "Ada", "--undo"], "is not disqualified"),
        (["contest", "erase", "RUN", "Adda", "--yes"], "no entrant 'Adda'"),
        (["contest", "deadline", "RUN", "2001-01-01T10:00Z"], "deadline"),
    ],
)
def test_a_refused_command_changes_nothing(folder, words, cause):
    before = state_of(folder)
    assert cause in give(folder, *words, code=2)
    assert state_of(folder) == before


def test_erasing_leaves_no_byte_of_an_entrant_in_any_season_and_the_rest_holds(folder):
    give(folder, "disqualify", "RUN", NAME, "--reason", f"{NAME} copied")
    with read_run(folder) as run:
        others = [it for it in run.games() if NAME not in it.bots]
    give(folder, "contest", "season", "RUN")
    store_run(folder, ["Ada", NAME])
    private = [NAME.encode(), SOURCE, DETAIL.encode()]
    assert all(it in stored_bytes(folder) for it in private)
    give(folder, "contest", "erase", "RUN", NAME.lower(), "--yes")
    assert [it for it in private if it in stored_bytes(folder)] == []
    assert sorted(it[0] for it in state_of(folder)[0].values()) == [4, 12, 12]
    with read_run(folder / "seasons/1") as run:
        assert [it for it in run.games() if "erased 1" not in it.bots] == others


def test_erasing_gives_no_good_seal_to_a_game_that_was_altered(folder):
    with closing(sqlite3.connect(folder / "run.sqlite")) as db, db:
        db.execute("UPDATE games SET scores = '[9,9]' WHERE instr(bots, ?)", [NAME])
    give(folder, "contest", "erase", "RUN", NAME, "--yes")
    assert CliRunner().invoke(arena, ["verify", str(folder)]).exit_code


def test_a_new_season_keeps_people_bans_and_versions_and_opens_submissions(folder):
    give(folder, "disqualify", "RUN", "Bo", "--reason", "copied")
    give(folder, "contest", "deadline", "RUN", "now", "--yes")
    runs, *kept = state_of(folder)[:4]
    give(folder, "contest", "season", "RUN")
    moved, *after = state_of(folder)[:4]
    assert (after, ContestDb(folder).runs()) == (kept, [])
    assert {path.relative_to("seasons/1"): it for path, it in moved.items()} == runs
    assert store(folder, "Ada").version == 2


def test_a_ban_that_a_release_kept_in_the_run_outlasts_the_season(folder):
    with write_run(folder) as run:
        run.put_bot(replace(run.bots["Bo"], ban=Ban("organiser", "copied")))
    with closing(sqlite3.connect(ContestDb(folder).path)) as db:
        db.execute("PRAGMA user_version = 2")
    give(folder, "contest", "season", "RUN")
    assert read_bans(ContestDb(folder)) == {"Bo": "copied"}


@pytest.mark.slow
@needs_linux
@pytest.mark.parametrize(
    "command",
    [
        "disqualify RUN Ada --reason copied",
        "contest pause RUN",
        f"contest erase RUN {NAME} --yes",
        "contest season RUN",
    ],
)
def test_a_kill_at_any_write_loses_nothing_and_does_nothing_by_half(desk, folder, command):
    give(folder, "disqualify", "RUN", "Bo", "--reason", f"copied from {NAME}")
    before = state_of(folder)
    helper = ROOT / "tests/contest/organising/cut_off.py"
    done = desk.shell([sys.executable, helper, folder, *command.split()])
    assert done.returncode == 0, done.stderr
    *killed, whole = sorted((desk.path / "tries").iterdir(), key=lambda it: int(it.name))
    after = state_of(whole)
    assert after != before and len(killed) > 3
    for copy in killed:
        wait_until_done(ContestDb.open(copy))
        assert state_of(copy) in (before, after), copy.name

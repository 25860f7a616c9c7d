import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from arena.cli.main import arena
from arena.contest.db import ContestDb
from arena.model.results import Failure, FaultKind
from arena.store.reader import read_run
from arena.store.records import Ban
from arena.store.writer import write_run
from tests.reports.site.runs import SEED, store_run
from tests.support import ROOT, builtin, by_bot, needs_linux

PRIVATE = "made-up-private"


def invoke(desk, command, run, *more):
    return CliRunner().invoke(arena, [command, str(desk.path / run), *map(str, more)])


def publish(desk):
    """Returns all the bytes of the copy."""
    assert invoke(desk, "reveal", "run", "--out", desk.path / "public", "--yes").exit_code == 0
    (store,) = (desk.path / "public").iterdir()
    return store.read_bytes()


def is_closed(desk):
    with read_run(desk.path / "run") as run:
        return run.state.closed


def figures(desk, run):
    keys = ("rank", "games", "wins", "faults", "mean_score", "status", "mu")
    return {bot: [row[it] for it in keys] for bot, row in by_bot(desk.ranking(run)).items()}


def test_a_copy_verifies_without_what_faults_and_bans_quote(desk):
    failure = Failure(FaultKind.CRASH, PRIVATE, PRIVATE, None, PRIVATE)
    store_run(desk.path / "run", ["a", "b", "c"], failures={"a": failure})
    with write_run(desk.path / "run") as run:
        run.ban("c", Ban("build", f"failed to build: {PRIVATE}", PRIVATE))
        run.add_voids([next(run.games()).slot], PRIVATE)
    assert PRIVATE.encode() not in publish(desk)
    assert "Verified 12 games" in desk.read("verify", "public")
    assert figures(desk, "public") == figures(desk, "run")
    assert [it["kind"] for it in desk.faults("public")] == ["crash"] * 4
    assert PRIVATE in desk.read("logs", "run", "a")


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE games SET move_times = x'92c400c400' WHERE id = 2",
        "DELETE FROM games WHERE id = 4",
    ],
)
def test_copying_does_not_make_an_altered_run_verify(desk, change):
    store_run(desk.path / "run", ["a", "b"])
    with closing(sqlite3.connect(desk.path / "run/run.sqlite")) as db, db:
        db.execute(change)
    publish(desk)
    assert invoke(desk, "verify", "public").exit_code == 1


@pytest.mark.parametrize("name", ["format-1-jokers", "format-2-class"])
def test_the_copy_of_an_older_run_verifies(desk, name):
    shutil.copytree(ROOT / "tests/store/fixtures" / name, desk.path, dirs_exist_ok=True)
    publish(desk)
    assert "Verified" in desk.read("verify", "public")
    assert len(desk.export("public")) == len(desk.export())


def test_a_folder_that_is_in_the_way_is_refused_before_the_run_is_closed(desk):
    store_run(desk.path / "run", ["a", "b"])
    result = invoke(desk, "reveal", "run", "--out", desk.path / "run")
    assert (result.exit_code, "exists already" in result.stderr) == (2, True)
    assert not is_closed(desk)


@pytest.mark.parametrize("kind", ["is unfinished", "is a contest's open phase"])
def test_an_unfinished_run_is_not_revealed_where_nobody_can_be_asked(desk, kind):
    if "contest" in kind:
        ContestDb.open(desk.path / "run", create=True)
    store_run(desk.path / "run", ["a", "b"], skip=lambda it: it.number and "contest" not in kind)
    result = invoke(desk, "reveal", "run")
    assert (result.exit_code, result.stdout, is_closed(desk)) == (2, "", False)
    assert kind in result.stderr and "--yes" in result.stderr
    assert invoke(desk, "reveal", "run", "--yes").stdout == f"{SEED}\n"
    assert invoke(desk, "reveal", "run").stdout == f"{SEED}\n"


@needs_linux
@pytest.mark.slow
def test_a_terminal_is_asked_before_an_unfinished_run_is_closed(desk):
    store_run(desk.path / "run", ["a", "b"], skip=lambda it: it.number)
    keyboard, terminal = os.openpty()
    for answer, code in [(b"\n", 1), (b"y\n", 0)]:
        os.write(keyboard, answer)
        result = desk.arena("reveal", "run", stdin=terminal, code=code)
        assert "Reveal its seed?" in result.stderr
        assert (result.stdout.strip(), is_closed(desk)) == (("", False) if code else (SEED, True))
    os.close(keyboard)
    os.close(terminal)


@pytest.mark.slow
def test_a_copy_has_no_notes_output_params_or_env_even_of_a_replaced_version(desk):
    def bots(version):
        act = f"print('{PRIVATE}', {version}); turn.note('{PRIVATE}')"
        own = {"env": {"KEY": f"{PRIVATE}-key"}, "params": {"word": PRIVATE}}
        desk.write(f"mine/{PRIVATE}.txt", "a file's name tells something too")
        return [desk.bot("mine", act) | own, builtin("random")]

    keys = {"game": "bad-bunnies", "objective": "score", "seed": None}
    desk.play(bots(1), **keys)
    commitment = desk.play(bots(2), "--replace", "mine", **keys)["commitment"]
    assert PRIVATE.encode() not in publish(desk)
    assert "Verified 8 games" in desk.read("verify", "public", "--commitment", commitment)
    assert figures(desk, "public") == figures(desk, "run")
    desk.read("report", "public", "--out", str(desk.path / "site"))


@pytest.mark.slow
@pytest.mark.parametrize("shared", [True, False])
def test_the_copy_of_a_class_names_no_student(desk, shared):
    students = {"ada-4711": "Ada Lovelace", "bob-0815": "Bob Marley", "cyd-1234": "Cyd Charisse"}
    rows = "".join(f"{name},{login}\n" for login, name in students.items())
    desk.write("class.csv", f"Name,Login\n{rows}Eve Absent,eve-9999\n")
    for login, act in zip(students, ["pass", "return turn.legal[-1]", "1 / 0"], strict=True):
        desk.bot(f"in/{login}", act)
    baselines = [builtin(it) | {"baseline": True} for it in ("random", "greedy")]
    keys = {"submissions": "in", "roster": "class.csv", "shared_deals": shared, "players": 3}
    desk.play(baselines, **keys)
    desk.read("feedback", "run", "--out", str(desk.path / "feedback"))
    desk.bot("in/ada-4711", "return turn.legal[len(turn.legal) // 2]")
    before = {it["bot"]: it for it in desk.play(baselines, **keys)["grades"]}
    said = desk.arena("reveal", "run", "--out", "public").stderr
    content = (desk.path / "public/run.sqlite").read_bytes().lower()
    words = [*students, "lovelace", "marley", "charisse", "eve absent", "eve-9999"]
    assert [it for it in words if it.encode() in content] == []
    assert ("a renamed student" in desk.read("verify", "public")) != shared
    after = {it["bot"]: it for it in desk.ranking("public")["grades"]}
    aliases = dict(line.split(" is ") for line in said.splitlines()[:-1])
    assert len(aliases) == 3
    for bot, alias in aliases.items():
        old, new = before[bot], after[alias]
        assert (new["games"], new["faults"]) == (old["games"], old["faults"])
        assert new["against"] == {
            key: it and pytest.approx(it) for key, it in old["against"].items()
        }

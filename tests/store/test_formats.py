"""A run of every released format opens whole; one that cannot be read is left alone."""

import json
import shutil
import sqlite3
from contextlib import closing
from statistics import fmean

import pytest
import tomlkit
from click.testing import CliRunner

from arena.cli.main import arena
from arena.store.reader import read_run
from arena.store.rows import to_json
from arena.store.run_file import SCHEMA
from tests.support import ROOT, by_bot, slow_except

FIXTURES = ROOT / "tests/store/fixtures"
NAMES = sorted(folder.name for folder in FIXTURES.iterdir())
WITH_PLUGINS = {it for it in NAMES if (FIXTURES / it / "installed").exists()}
CLOSED = ["format-2-revealed", "format-2-revealed-race", "format-1-revealed"]
PLAY = ("tournament", "t.toml", "--out", "run")


def restore(desk, name="format-1-jokers"):
    shutil.copytree(FIXTURES / name, desk.path, dirs_exist_ok=True)
    return desk.path / "run/run.sqlite"


def invoke(desk, command, *more):
    return CliRunner().invoke(arena, [command, str(desk.path / "run"), *more])


def assert_kept(expected, actual):
    """Later versions may add keys."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_kept(value, actual[key])
    elif isinstance(expected, list):
        for pair in zip(expected, actual, strict=True):
            assert_kept(*pair)
    else:
        assert actual == (pytest.approx(expected) if isinstance(expected, float) else expected)


def test_every_format_has_a_fixture():
    assert {int(name.split("-")[1]) for name in NAMES} == set(range(1, SCHEMA.format + 1))


def counts_of(ranking):
    """What no method of ranking may change."""
    rows = ranking.get("ranking") or ranking["grades"]
    keys = ("games", "wins", "faults", "status", "version", "hash")
    return ranking["games"], {it["bot"]: [it[key] for key in keys] for it in rows}


def without_warnings(ranking):
    """They are worded as the run is read."""
    return {key: it for key, it in ranking.items() if key != "warnings"}


def opened(desk, name):
    restore(desk, name)
    if (plugins := desk.path / "installed").exists():
        desk.env["PYTHONPATH"] = str(plugins)
        desk.read = lambda *arguments: desk.arena(*arguments).stdout
    return json.loads((desk.path / "expected.json").read_text())


@pytest.mark.parametrize("name", slow_except(NAMES, *(set(NAMES) - WITH_PLUGINS)))
def test_a_stored_run_gives_the_games_that_it_gave_when_written(desk, name):
    expected = opened(desk, name)
    assert_kept(expected["games"], desk.export("run", "--steps"))
    if "race" not in name:
        assert counts_of(desk.ranking()) == counts_of(expected["ranking"])
    assert "Verified" in desk.read("verify", "run")


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("1-bunnies", "round-robin"),
        ("2-balanced", "balanced"),
        ("2-class", "gauntlet"),
        ("2-race", "race"),
        ("2-roles", "roles"),
    ],
)
def test_the_migration_stores_what_an_older_run_left_unsaid(desk, name, kind):
    with read_run(restore(desk, f"format-{name}").parent) as run:
        stored = json.loads(to_json(run.definition))
    assert (stored["format"], stored["limits"]["notes_mb"]) == (kind, 16)
    assert stored["draws_chance"] is True


def test_an_open_run_is_ranked_anew(desk):
    stored = by_bot(opened(desk, "format-2-round-robin")["ranking"])
    rows = by_bot(desk.ranking())
    assert fmean(it["mu"] for it in rows.values()) == pytest.approx(25)
    assert fmean(it["mu"] for it in stored.values()) != pytest.approx(25)
    assert "No ranking was compared" in desk.read("verify", "run")
    desk.arena("reveal", "run")
    assert by_bot(desk.ranking()) == rows
    assert "was worked out again" in desk.read("verify", "run")


@pytest.mark.parametrize("name", slow_except(CLOSED, CLOSED[0]))
@pytest.mark.slow
def test_a_closed_run_keeps_its_table_also_through_a_ban_that_is_undone(desk, name):
    expected = without_warnings(opened(desk, name)["ranking"])
    assert_kept(expected, desk.ranking())
    assert "an earlier arena stored" in desk.read("ranking", "run")
    assert "its ratings, scores and ranges were not" in desk.read("verify", "run")
    assert_kept(expected, json.loads(desk.arena(*PLAY, "--format", "json").stdout))
    first = expected["ranking"][0]["bot"]
    desk.arena("disqualify", "run", first, "--reason", "copied")
    assert desk.ranking()["ranking"][-1]["bot"] == first
    assert "was worked out again" in desk.read("verify", "run")
    desk.arena("disqualify", "run", first, "--undo")
    assert_kept(expected, desk.ranking())
    desk.arena("report", "run", "--out", "site")
    assert "an earlier arena stored" in (desk.path / "site/index.html").read_text("utf-8")


def test_a_closed_run_of_todays_format_keeps_both_its_tables(desk):
    expected = opened(desk, "format-3-revealed")
    assert_kept(without_warnings(expected["ranking"]), desk.ranking())
    assert invoke(desk, "disqualify", "bot 0", "--undo").exit_code == 0
    assert_kept(without_warnings(expected["before the ban"]), desk.ranking())


def test_verify_notices_a_changed_count_in_a_closed_runs_table(desk):
    change = (
        "UPDATE run SET value = json_set(value, '$.lines[0].score.wins', 1) WHERE key = 'tally'"
    )
    with closing(sqlite3.connect(restore(desk, CLOSED[0]))) as db, db:
        db.execute(change)
    assert "does not count the games" in invoke(desk, "verify").stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "kind", ["1-jokers", "2-round-robin", "2-gauntlet", "2-roles", "2-no-openings", "2-race"]
)
def test_a_stored_run_can_be_extended(desk, kind):
    before = opened(desk, f"format-{kind}")["games"]
    file = desk.path / "t.toml"
    keys = tomlkit.parse(file.read_text("utf-8"))
    keys["deals"] += 1
    file.write_text(tomlkit.dumps(keys), "utf-8")
    desk.arena(*PLAY)
    games = {it["id"]: it for it in desk.export("run", "--steps")}
    assert_kept(before, [games[it["id"]] for it in before])
    assert (len(games) > len(before), desk.ranking()["missing"]) == (True, 0)
    assert "was worked out again" in desk.read("verify", "run")
    if kind == "2-no-openings":
        assert {step["by"] for it in games.values() for step in it["steps"]} == {"bot"}


def from_the_future(store):
    with closing(sqlite3.connect(store)) as connection:
        connection.execute(f"PRAGMA user_version = {SCHEMA.format + 1}")


def foreign(store):
    store.unlink()
    with closing(sqlite3.connect(store)) as connection:
        connection.execute("CREATE TABLE recipes (name)")


def overwritten(store):
    content = store.read_bytes()
    store.write_bytes(content[:4096] + b"\x55" * (len(content) - 4096))


HARMS = {
    "newer": (from_the_future, "written by a newer arena"),
    "foreign": (foreign, "not an arena store"),
    "overwritten": (overwritten, "is damaged"),
    "cut": (lambda store: store.write_bytes(store.read_bytes()[:9000]), "is damaged"),
    "empty": (lambda store: store.write_bytes(b""), "is damaged"),
    "text": (lambda store: store.write_text("hello " * 100), "is damaged"),
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_newer_or_damaged_store_gets_a_clear_message_and_is_untouched(desk, harm):
    store, (do_harm, message) = restore(desk), HARMS[harm]
    do_harm(store)
    before = {path: path.read_bytes() for path in store.parent.iterdir()}
    results = [invoke(desk, command) for command in ("ranking", "export", "verify", "reveal")]
    assert {path: path.read_bytes() for path in store.parent.iterdir()} == before
    play = ["tournament", str(desk.path / "t.toml"), "--out", str(store.parent)]
    for result in [*results, CliRunner().invoke(arena, play)]:
        assert result.exit_code == 2
        assert message in result.stderr
    assert store.read_bytes() == before[store]


def test_a_folder_without_a_run_is_named(desk):
    result = invoke(desk, "ranking")
    assert (result.exit_code, "run: is not a run: no such folder" in result.stderr) == (2, True)

"""A run of every released format opens whole; one that cannot be read is left alone."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from arena.cli.main import arena
from arena.store.run_file import SCHEMA
from tests.support import ROOT, by_bot

FIXTURES = ROOT / "tests/store/fixtures"
NAMES = sorted(folder.name for folder in FIXTURES.iterdir())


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


@pytest.mark.parametrize("name", NAMES)
def test_a_stored_run_gives_the_ranking_and_games_that_it_gave_when_written(desk, name):
    restore(desk, name)
    expected = json.loads((desk.path / "expected.json").read_text())
    if (plugins := desk.path / "installed").exists():
        desk.env["PYTHONPATH"] = str(plugins)
        desk.read = lambda *arguments: desk.arena(*arguments).stdout
    assert_kept(expected["games"], desk.export("run", "--steps"))
    assert_kept(expected["ranking"], desk.ranking())
    assert "Verified" in desk.read("verify", "run")


@pytest.mark.slow
def test_a_stored_run_can_be_extended(desk):
    restore(desk)
    file = desk.path / "t.toml"
    file.write_text(file.read_text().replace("deals = 2", "deals = 3"))
    desk.arena("tournament", "t.toml", "--out", "run")
    assert by_bot(desk.ranking())["first"]["games"] == 9
    desk.read("verify", "run")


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

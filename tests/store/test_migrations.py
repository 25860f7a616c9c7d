"""Numbered migrations, on a schema of the test's own that has two of them."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from arena.model.errors import InputError
from arena.store.sqlite import Schema

FIRST = "CREATE TABLE bots (name TEXT);\nINSERT INTO bots VALUES ('a; b');\n"
SECOND = "ALTER TABLE bots ADD version DEFAULT 1;\nUPDATE bots\n  SET version = version + 1;\n"


def schema_of(folder, *migrations):
    for number, script in enumerate(migrations, 1):
        (folder / f"{number:03}_step.sql").write_text(script)
    return Schema("test", b"Test", folder)


def bots_in(schema, path, mode):
    with closing(schema.open(path, mode, may_be_blank=True)) as db:
        return db.execute("SELECT * FROM bots").fetchall()


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "old.sqlite").touch()
    assert bots_in(schema_of(tmp_path, FIRST), path, "mode=rw") == [("a; b",)]
    return path


def test_a_reader_sees_the_current_format_and_leaves_an_older_file_as_it_is(tmp_path, old):
    before = old.read_bytes()
    assert bots_in(schema_of(tmp_path, FIRST, SECOND), old, "mode=ro") == [("a; b", 2)]
    assert old.read_bytes() == before


def test_writers_migrate_a_file_once_and_an_older_arena_then_refuses_it(tmp_path, old):
    older, newer = schema_of(tmp_path, FIRST), schema_of(tmp_path, FIRST, SECOND)
    with ThreadPoolExecutor(8) as threads:
        seen = list(threads.map(lambda _: bots_in(newer, old, "mode=rw"), range(8)))
    assert seen == [[("a; b", 2)]] * 8
    with pytest.raises(InputError, match="in format 2; this one reads up to format 1"):
        bots_in(older, old, "mode=ro")


def test_a_migration_that_fails_changes_nothing(tmp_path, old):
    older = schema_of(tmp_path, FIRST)
    with pytest.raises(sqlite3.OperationalError):
        bots_in(schema_of(tmp_path, FIRST, f"{SECOND}DROP TABLE missing;\n"), old, "mode=rw")
    assert bots_in(older, old, "mode=ro") == [("a; b",)]

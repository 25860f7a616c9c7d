import csv
import io
import sys

import pytest
from click.testing import CliRunner

from arena.cli.main import arena
from arena.contest.db import ContestDb
from arena.contest.people.users import MAX_SESSIONS, User, Users
from tests.reports.site.runs import store_run


@pytest.fixture
def token(tmp_path):
    def invoke(command, *arguments, code=0):
        words = ["token", command, str(tmp_path / "run"), *map(str, arguments)]
        result = CliRunner().invoke(arena, words)
        assert result.exit_code == code, result.output
        return result.stderr if code else result.stdout

    return invoke


@pytest.fixture
def users(tmp_path):
    return Users(ContestDb.open(tmp_path / "run", create=True))


def test_a_token_is_all_that_is_printed_and_only_its_hash_is_stored(token, tmp_path):
    (secret,) = token("issue", "Ada").splitlines()
    assert Users(ContestDb.open(tmp_path / "run")).with_token(secret) == User("Ada")
    (file,) = (tmp_path / "run").iterdir()
    assert secret.removeprefix("arena_").encode() not in file.read_bytes()
    assert sys.platform == "win32" or file.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("command", ["issue", "revoke"])
def test_a_new_token_or_a_revocation_ends_the_old_token_and_its_sessions(token, users, command):
    old, other = token("issue", "Ada"), token("issue", "Alan")
    session = users.sign_in(old)
    assert users.in_session(session) == User("Ada")
    token(command, "ADA")
    assert (users.with_token(old), users.in_session(session), users.sign_in(old)) == (None,) * 3
    assert users.with_token(other) == User("Alan")


def test_the_oldest_session_ends_when_there_are_too_many(token, users):
    secret = token("issue", "Ada")
    sessions = [users.sign_in(secret) for _ in range(MAX_SESSIONS + 1)]
    assert [bool(users.in_session(it)) for it in sessions] == [False] + [True] * MAX_SESSIONS


def test_a_class_list_gets_tokens_for_those_without_and_stays_text(token, users, tmp_path):
    kept = token("issue", "Ada")
    path = tmp_path / "class.csv"
    path.write_text("Name;Email\nAda;a@x\n=1+1;@sum\n")
    header, (name, secret, email) = csv.reader(io.StringIO(token("issue", "--csv", path)))
    assert (header, name, email) == (["entrant", "token", "email"], "'=1+1", "'@sum")
    assert (users.with_token(secret).name, users.with_token(kept).name) == ("=1+1", "Ada")
    token("revoke", "--csv", path)
    assert token("list") == "name,role,token\n'=1+1,entrant,revoked\nAda,entrant,revoked\n"


def test_a_name_keeps_its_role(token, users):
    assert users.with_token(token("issue", "--organiser")) == User("organiser", True)
    assert "is an organiser" in token("issue", "Organiser", code=2)


def test_nobody_takes_the_name_of_a_bot_in_the_file(token, tmp_path):
    ContestDb.open(tmp_path / "run", create=True)
    store_run(tmp_path / "run", ["greedy", "random"], deals=1)
    assert "the name of a bot in the tournament file" in token("issue", "Greedy", code=2)


def test_a_mistake_changes_nothing_and_is_named(token, users, tmp_path):
    secret = token("issue", "Ada")
    path = tmp_path / "class.csv"
    path.write_text("Ada\nAdda\n")
    assert "has no entrant 'Adda'" in token("revoke", "--csv", path, code=2)
    assert users.with_token(secret)
    assert "the name is empty" in token("issue", " ", code=2)
    assert "give either" in token("issue", code=2)


def test_tokens_and_submitting_need_no_extra_and_serving_says_that_it_does(desk):
    lacking = "import sys; sys.modules.update(fastapi=None, starlette=None, uvicorn=None)"
    arena = [sys.executable, "-c", f"{lacking}; from arena.cli.main import main; main()"]
    assert desk.shell([*arena, "token", "issue", "run", "Ada"]).stdout.startswith("arena_")
    desk.env.pop("ARENA_TOKEN", None)
    sent = desk.shell([*arena, "submit", "bot.py", "--server", "http://127.0.0.1:1"])
    assert (sent.returncode, "set ARENA_TOKEN" in sent.stderr) == (2, True)
    served = desk.shell([*arena, "serve", "t.toml"])
    assert (served.returncode, 'pip install ".[server]"' in served.stderr) == (2, True)

import hashlib
import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from arena.cli.main import arena
from tests.games.plugins import install
from tests.support import builtin, by_bot

FIELD = [builtin("random"), builtin("greedy"), builtin("counter")]
THIRD = "(SELECT id FROM games ORDER BY number, table_key, rotation LIMIT 1 OFFSET 2)"


@pytest.fixture(scope="module")
def played(module_desk):
    module_desk.play(FIELD, seed=None)
    module_desk.games = module_desk.export()
    return module_desk


@pytest.fixture
def copy(played, desk):
    shutil.copytree(played.path / "run", desk.path / "run")
    return desk


def verify_after(desk, statement):
    with closing(sqlite3.connect(desk.path / "run/run.sqlite")) as store, store:
        assert store.execute(statement).rowcount > 0
    result = CliRunner().invoke(arena, ["verify", str(desk.path / "run")])
    assert result.exit_code == 1, result.output
    return result.stderr


@pytest.mark.slow
def test_the_revealed_seed_fits_the_commitment_and_closes_the_run(played, copy):
    commitment = re.search(r"sha256:(\w{64})", played.stderr)[1]
    shown = played.stderr + copy.arena("ranking", "run", "--format", "json").stdout
    shown += copy.arena("export", "run", "--steps").stdout
    seed = copy.arena("reveal", "run").stdout.strip()
    assert hashlib.sha256(seed.encode()).hexdigest() == commitment
    assert len(seed) == 32
    assert seed not in shown
    copy.arena("verify", "run", "--commitment", commitment)
    copy.arena("verify", "run", "--commitment", commitment[::-1], code=1)
    assert copy.play(FIELD, seed=None)["games"] == 12
    copy.file(FIELD, seed=None, deals=3)
    assert "closed to further games" in copy.refused("tournament", "t.toml", "--out", "run")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("places = '[1,1]'", "places"),
        ("scores = '[0,-99]'", "scores"),
        ("actions = x'956363636363'", "is not legal"),
        ("actions = x'90'", "before the game"),
        ("actions = x'ff00'", "was altered"),
        ("bots = json_array(json_extract(bots, '$[1]'), json_extract(bots, '$[0]'))", "seats"),
        ("decisions = decisions + 1", "seal"),
        ("forfeited = '[0]'", "seal"),
        ("retired = 1", "marked as retired"),
    ],
)
def test_verify_names_the_first_altered_game(played, copy, change, cause):
    message = verify_after(copy, f"UPDATE games SET {change} WHERE id = {THIRD} OR number = 1")
    assert f"game {played.games[2]['id']} " in message
    assert cause in message


def test_verify_notices_a_deleted_game(played, copy):
    assert played.games[2]["id"] in verify_after(copy, f"DELETE FROM games WHERE id = {THIRD}")


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("UPDATE games SET deal = zeroblob(16) WHERE id = 1", "its deal is not the one"),
        (
            "UPDATE run SET value = json_set(value, '$.seed', 'x') WHERE key = 'definition'",
            "commitment",
        ),
        (
            "UPDATE run SET value = json_set(value, '$.lines[0].score.mu', 99) WHERE key = 'tally'",
            "ratings",
        ),
    ],
)
def test_verify_notices_another_deal_seed_or_rating(copy, statement, cause):
    assert cause in verify_after(copy, statement)


@pytest.mark.slow
def test_disqualifying_and_undoing_recompute_the_ranking_and_keep_every_game(played, copy):
    before = copy.ranking()
    copy.arena("disqualify", "run", "Greedy", "--reason", "copied code")
    last = copy.ranking()["ranking"][-1]
    assert (last["bot"], last["status"], last["reason"]) == (
        "greedy",
        "disqualified",
        "copied code",
    )
    assert by_bot(copy.ranking())["random"]["mu"] != by_bot(before)["random"]["mu"]
    copy.arena("disqualify", "run", "greedy", "--undo")
    assert (copy.ranking(), copy.export()) == (before, played.games)
    assert "is not disqualified" in copy.refused("disqualify", "run", "greedy", "--undo")


@pytest.mark.slow
def test_after_an_undoing_resuming_plays_the_games_that_the_bot_missed(desk):
    whole = desk.play(FIELD, players=3, out="whole")
    desk.play(FIELD, players=3, deals=1)
    desk.arena("disqualify", "run", "greedy", "--reason", "late")
    assert by_bot(desk.play(FIELD, players=3))["greedy"]["games"] == 3
    desk.arena("disqualify", "run", "greedy", "--undo")
    assert desk.ranking()["missing"] == 3
    assert by_bot(desk.play(FIELD, players=3))["greedy"]["mu"] == by_bot(whole)["greedy"]["mu"]
    assert desk.export() == desk.export("whole")
    assert "Verified 9 games" in desk.read("verify", "run")


@pytest.mark.slow
def test_rules_that_do_not_repeat_themselves_are_named_and_not_called_an_alteration(desk):
    install(desk, "nim", "Heap.scores = lambda self: [os.getpid(), 0]")
    desk.play([builtin("random", name) for name in "ab"], game="nim")
    said = desk.arena("verify", "run", code=1).stderr
    assert "fail `arena check-game`" in said and "altered" not in said


def test_verify_says_when_there_is_no_ranking_to_compare(copy):
    assert "ranking was worked out again" in copy.read("verify", "run")
    with closing(sqlite3.connect(copy.path / "run/run.sqlite")) as store, store:
        store.execute("DELETE FROM run WHERE key = 'tally'")
    assert "No ranking was compared" in copy.read("verify", "run")

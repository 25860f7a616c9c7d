"""What the latest release wrote, and what was written for it, still works."""

import json
import shutil
import signal

import pytest

from tests.contest.server import Server, script
from tests.store.test_formats import assert_kept, counts_of
from tests.support import BUNNIES, JOKERS, builtin, by_bot, needs_linux, wait_for

pytestmark = [pytest.mark.release, needs_linux]

RANDOM = "return turn.rng.choice(turn.legal)"
PLAY = ("tournament", "t.toml", "--out", "run")
FIELD = [builtin("random", f"bot {it}") for it in range(4)]


def released_export(release, run):
    lines = release.arena("export", run, "--steps", "--views").stdout.splitlines()
    return list(map(json.loads, lines))


def assert_reads_alike(desk, release, theirs, ours):
    """The release reads the run `theirs` as the new code reads `ours`."""
    games = released_export(release, theirs)
    assert games
    assert_kept(games, desk.export(ours, "--steps", "--views"))
    assert "Verified" in desk.read("verify", ours)


@pytest.mark.parametrize(
    "keys",
    [
        {"game": BUNNIES, "options": {"target_score": 20}},
        {"game": JOKERS, "players": 3, "seed": "text"},
        {"bots": [builtin("greedy"), *FIELD], "max_games": 20},
        {"bots": [builtin("greedy") | {"baseline": True}, *FIELD]},
    ],
    ids=["two seats", "three seats", "balanced", "gauntlet"],
)
def test_a_typed_seed_gives_the_games_and_shares_of_the_release(desk, release, keys):
    keys = {"bots": [builtin("greedy"), *FIELD[:3]], **keys}
    theirs, ours = release.play(out="theirs", **keys), desk.play(out="ours", **keys)
    assert_reads_alike(desk, release, "theirs", "ours")
    assert counts_of(ours) == counts_of(theirs)
    assert_kept(theirs.get("head_to_head", {}), ours.get("head_to_head"))
    assert theirs.keys() <= ours.keys()


def test_a_run_with_faults_a_ban_and_a_replaced_bot_opens_whole(desk, release):
    failing = desk.bot("failing", "print('last words'); os._exit(1)")
    bots = [desk.bot("mine"), failing, builtin("greedy"), builtin("random")]
    release.play(bots, players=3, seed=None)
    bots[0] = desk.bot("mine", RANDOM)
    ranking = release.play(bots, "--replace", "mine", players=3, seed=None)
    assert by_bot(ranking)["failing"]["status"] == "disqualified"
    assert counts_of(desk.ranking()) == counts_of(ranking)
    assert_reads_alike(desk, release, "run", "run")
    assert "last words" in desk.read("logs", "run", "failing")
    desk.read("report", "run", "--out", str(desk.path / "site"))


def test_a_killed_run_is_resumed_and_extended_with_every_kind_of_bot(desk, release):
    desk.bot("copied", RANDOM)
    desk.write("copied/practice.toml", 'game = "bad-bunnies"\n[[bots]]\npath = "."')
    pausing = desk.bot("pausing", f"time.sleep(0.004); {RANDOM}") | {"params": {"depth": 2}}
    bots = [pausing, {"path": "copied"}, builtin("greedy")]
    desk.file(bots, deals=20)
    with release.start(*PLAY) as command:
        wait_for(lambda: desk.stored_games() > 3)
        command.kill()
        command.communicate()
    assert desk.stored_games() < 120
    assert desk.play(bots, deals=20)["games"] == 120
    bots.append(builtin("random"))
    desk.play(bots, deals=22)
    release.play(bots, deals=22, out="whole")
    assert_reads_alike(desk, release, "whole", "run")


def test_a_run_that_time_cut_short_is_finished_and_a_revealed_one_stays_closed(desk, release):
    release.play(FIELD[:2])
    assert release.play(FIELD[:3], "--time", "0.1s")["games"] == desk.ranking()["games"] == 0
    shutil.copytree(desk.path / "run", desk.path / "revealed")
    assert desk.play(FIELD[:3])["games"] == 12
    release.play(FIELD[:3], out="revealed")
    release.arena("reveal", "revealed")
    published = json.loads(release.arena("ranking", "revealed", "--format", "json").stdout)
    assert_kept(published, desk.ranking("revealed"))
    desk.file(FIELD)
    assert "is closed" in desk.refused("tournament", "t.toml", "--out", "revealed")


def test_a_comparison_reaches_the_verdict_of_the_release_on_the_same_deals(desk, release):
    command = ("compare", "greedy", "random", "--seed", 1, "--format", "json", "--out")
    theirs = json.loads(release.arena(*command, "theirs").stdout)
    assert_kept(theirs, json.loads(desk.arena(*command, "ours").stdout))
    assert_reads_alike(desk, release, "theirs", "ours")


@pytest.mark.parametrize("batch", [1, 8])
def test_a_bot_on_the_released_sdk_plays(desk, released_python, batch):
    origin = "import arena; print(arena.__file__)"
    old = desk.bot("old", RANDOM, before=origin, serve=f"serve(act, batch={batch})")
    old["command"] = [str(released_python), "bot.py"]
    rival = desk.bot("new", RANDOM, serve=f"serve(act, batch={batch})")
    rows = by_bot(desk.play([old, rival], deals=10))
    assert (rows["old"]["games"], desk.faults()) == (20, [])
    assert all(line.startswith(str(released_python.parents[1])) for line in desk.printed("old"))
    assert desk.printed("old")


def test_a_contest_goes_on_to_its_final_with_its_tokens_queue_and_games(desk, release):
    tokens = {it: release.arena("token", "issue", "run", it).stdout.strip() for it in ("Ada", "Bo")}
    tokens["organiser"] = release.arena("token", "issue", "run", "--organiser").stdout.strip()
    with Server(release, deals=30).start("--deadline", "2099-01-01T00:00Z") as server:
        server.tokens = tokens
        server.send("Ada", script())
        server.settled(Ada=1)
        server.send("Bo", script("time.sleep(0.004)"))
        server.board_where(lambda it: by_bot(it).get("Bo", {}).get("games"))
        server.send("Ada", script("return 'no such action'"))
        server.stop(signal.SIGKILL)
    desk.assert_nothing_left()
    before = released_export(release, "run")
    assert 60 < len(before) < 180
    with Server(desk, deals=30).start() as server:
        server.tokens = tokens
        assert server.get("api/v1/contest").json()["deadline"] == "2099-01-01T00:00:00Z"
        assert server.verdict(3)["state"] == "rejected"
        server.send("Cy", script())
        assert server.settled(Ada=1, Bo=1, Cy=1)["Bo"]["games"] == 180
        server.stop()
        server.start("--deadline", "now", "--final-deals", 2)
        assert server.board_where(lambda it: it["phase"] == "finished")["games"] == 24
    games = {game["id"]: game for game in desk.export("run", "--steps", "--views")}
    assert_kept(before, [games[game["id"]] for game in before])
    assert all("Verified" in desk.read("verify", it) for it in ("run", "run/final"))

"""Nothing is lost, and nothing is played twice."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from random import Random

import psutil
import pytest

from arena.store.reader import read_run
from tests.support import BUNNIES, builtin, by_bot, needs_linux, needs_sandbox, wait_for

PAIR = [builtin("random"), builtin("greedy")]
PLAY = ("tournament", "t.toml", "--out", "run")


def ratings(ranking):
    return [(row["bot"], row["mu"], row["sigma"], row["wins"]) for row in ranking["ranking"]]


def pausing(desk):
    """A bot with which a run lasts long enough to be interrupted."""
    return desk.bot("pausing", "time.sleep(0.004); return turn.rng.choice(turn.legal)")


@pytest.fixture(scope="module")
def uninterrupted(module_desk):
    ranking = module_desk.play([pausing(module_desk), PAIR[1]], deals=30)
    return ratings(ranking), module_desk.export("run", "--steps")


@pytest.mark.slow
@needs_linux
@pytest.mark.parametrize(
    ("stop", "sandbox"),
    [("SIGKILL", "auto"), ("SIGINT", "auto"), ("SIGKILL", "off")],
)
def test_the_same_command_finishes_a_stopped_run(desk, uninterrupted, stop, sandbox):
    bots = [pausing(desk), PAIR[1]]
    desk.file(bots, deals=30, sandbox=sandbox, concurrency=1)
    with desk.start(*PLAY) as command:
        wait_for(lambda: desk.stored_games() > 3)
        command.send_signal(getattr(signal, stop))
        command.communicate()
    assert command.returncode == (130 if stop == "SIGINT" else -9)
    desk.assert_nothing_left()
    assert 0 < desk.ranking()["missing"] < 60
    ranking = desk.play(bots, deals=30, sandbox=sandbox, concurrency=2)
    assert (ratings(ranking), desk.export("run", "--steps")) == uninterrupted


@needs_linux
@pytest.mark.slow
def test_a_killed_worker_is_replaced_and_its_bots_are_ended(desk, uninterrupted):
    desk.file([pausing(desk), PAIR[1]], deals=30, sandbox="off", concurrency=1)
    with desk.start(*PLAY) as command:
        wait_for(lambda: desk.stored_games() > 3)
        psutil.Process(command.pid).children()[0].kill()
        assert "its worker died" in command.communicate()[1]
    assert desk.export("run", "--steps") == uninterrupted[1]
    desk.assert_nothing_left()


@needs_linux
@pytest.mark.slow
@pytest.mark.timeout(900)
def test_twenty_kills_at_random_moments_lose_and_repeat_no_game(desk):
    bots, keys = [pausing(desk), *PAIR], {"deals": 200, "concurrency": 2}
    desk.file(bots, **keys)
    rng, stored = Random(20), 0
    for kill in range(20):
        with desk.start(*PLAY) as command:
            if kill % 7 == 6:  # However slow the machine, some kills come amid the games.
                wait_for(lambda stored=stored: desk.stored_games() > stored)
            time.sleep(rng.uniform(0.2, 1.4) / (4 if kill % 7 == 6 else 1))
            referee = psutil.Process(command.pid)
            victims = [[referee], referee.children(), [*referee.children(), referee]][kill % 3]
            for victim in victims:
                victim.kill()
            time.sleep(0.1)
            command.kill()
            command.communicate()
        assert desk.stored_games() >= stored
        stored = desk.stored_games()
    assert 0 < stored < 1200
    resumed, whole = desk.play(bots, **keys), desk.play(bots, out="whole", **keys)
    assert ratings(resumed) == ratings(whole)
    assert desk.export("run", "--steps") == desk.export("whole", "--steps")
    assert "Verified 1,200 games" in desk.read("verify", "run")
    desk.assert_nothing_left()


@needs_sandbox
@pytest.mark.slow
def test_a_full_disk_stops_the_run_cleanly_and_it_resumes(desk, uninterrupted):
    # In a mount namespace of its own, the run goes to a tiny disk and is copied out afterwards.
    bots = [pausing(desk), PAIR[1]]
    desk.file(bots, deals=30, sandbox="off")
    (desk.path / "tiny").mkdir()
    script = (
        f"{sys.executable} -m arena tournament t.toml --out tiny/run; echo $?; cp -r tiny/run ."
    )
    tiny = ["bwrap", "--dev-bind", "/", "/", "--size", "240000", "--tmpfs", f"{desk.path}/tiny"]
    result = desk.shell([*tiny, "sh", "-c", script])
    assert result.stdout == "1\n"
    assert "disk is full" in result.stderr
    assert "Traceback" not in result.stderr
    assert 0 < desk.stored_games() < 60
    assert ratings(desk.play(bots, deals=30, sandbox="off")) == uninterrupted[0]
    desk.assert_nothing_left()


@pytest.mark.slow
def test_a_second_writer_is_refused_while_readers_are_not(desk):
    desk.file([pausing(desk), PAIR[1]], deals=5000, concurrency=1)
    with desk.start(*PLAY) as command:
        try:
            wait_for(desk.stored_games)
            assert "another arena command" in desk.refused(*PLAY)
            assert "another arena command" in desk.refused("reveal", "run")
            assert 0 < desk.ranking()["games"] <= len(desk.export())
            assert command.poll() is None
        finally:
            command.terminate()


@pytest.mark.slow
def test_more_deals_and_more_bots_extend_a_run(desk):
    desk.play(PAIR)
    before = desk.export()
    field = [*PAIR, builtin("counter")]
    grown = desk.play(field, deals=3)
    games = desk.export()
    assert all(game in games for game in before)
    assert ratings(grown) == ratings(desk.play(field, deals=3, out="whole"))
    assert games == desk.export("whole")
    assert desk.play(field, deals=3)["seconds"] == grown["seconds"]


@pytest.mark.slow
def test_a_changed_file_or_bot_is_refused_with_each_difference(desk):
    desk.play([desk.bot("mine"), *PAIR], game=BUNNIES, options={"target_score": 5})
    before = desk.export()
    bots = [desk.bot("mine", "print()"), builtin("counter", "greedy")]
    desk.file(bots, game=BUNNIES, deals=1, seed=2, clock={"move_ms": 50})
    message = desk.refused(*PLAY)
    for difference in (
        "options.target_score was 5 and is now 60",
        "clock.move_ms was 100 and is now 50",
        "deals was 2 and is now 1",
        "seed has changed",
        "'random' is gone",
        "'mine' has changed: bot.py was edited",
        'builtin was "greedy" and is now "counter"',
    ):
        assert difference in message
    assert desk.export() == before

    assert "set aside" in desk.arena(*PLAY, "--fresh").stderr
    assert (len(desk.export()), desk.export("run.old-1")) == (2, before)


@pytest.mark.slow
def test_what_else_lies_in_a_bots_folder_is_no_change_to_it(desk):
    desk.bot(".")
    desk.write("notes.md", "first")
    bots = [{"name": "mine", "command": "python bot.py"}, PAIR[0]]
    desk.play(bots)
    for name in ("notes.md", "ranking.json", ".git/HEAD", "__pycache__/bot.pyc"):
        desk.write(name, "later")
    assert desk.play([*bots, desk.bot("newcomer")])["games"] == 12


@pytest.mark.slow
def test_replace_plays_only_that_bots_games_again_on_new_deals(desk):
    desk.play([desk.bot("mine", "os._exit(1)"), *PAIR])
    before = desk.export()
    bots = [desk.bot("mine"), *PAIR]
    rows = by_bot(desk.play(bots, "--replace", "mine"))
    after = desk.export()
    assert [rows["mine"][key] for key in ("status", "games", "faults", "version")] == [
        "ok",
        8,
        0,
        2,
    ]
    assert [it for it in after if "mine" not in it["bots"]] == [
        it for it in before if "mine" not in it["bots"]
    ]
    assert not {it["deal"] for it in after if "mine" in it["bots"]} & {it["deal"] for it in before}
    desk.play(bots, "--replace", "mine")
    assert desk.export() == after
    desk.read("verify", "run")
    assert "did you mean 'mine'" in desk.refused(*PLAY, "--replace", "mime")


@pytest.mark.slow
def test_a_time_limit_leaves_every_table_on_an_equal_number_of_deals(desk):
    ranking = desk.play([*PAIR, builtin("counter")], "--time", "7s", deals=100_000)
    games = Counter(tuple(sorted(game["bots"])) for game in desk.export())
    assert "Time is up" in desk.stderr
    assert len(set(games.values())) <= 1
    assert len({row["games"] for row in ranking["ranking"]}) == 1
    with read_run(desk.path / "run") as run:
        assert ranking["games"] == run.counted_deals * 6
    hurried = desk.play([*PAIR, builtin("counter")], "--time", "0.1s", deals=100_000)
    assert hurried["games"] >= ranking["games"]


@pytest.mark.slow
def test_a_deal_that_the_deadline_cuts_short_counts_only_once_it_is_finished(desk):
    bots = [desk.bot("slow", "time.sleep(0.4)"), *PAIR]
    desk.file(bots, deals=1, concurrency=2, clock={"move_ms": 2000})
    cut = json.loads(desk.arena(*PLAY, "--time", "3s", "--format", "json").stdout)
    assert (cut["games"], desk.export()) == (0, [])
    desk.assert_nothing_left()
    desk.arena(*PLAY)
    assert len(desk.export()) == 6


@pytest.mark.slow
def test_a_command_bot_changes_with_its_files_and_a_new_one_can_be_its_fix(desk):
    bots = [desk.bot("mine", before="import helper, params") | {"author": "Wrong"}, PAIR[0]]
    desk.write("mine/params.py", "")
    weights = desk.write("mine/weights.json", "[1]")
    assert by_bot(desk.play(bots))["mine"]["status"] == "disqualified"
    desk.write("mine/helper.py", "")
    assert by_bot(desk.play(bots, "--replace", "mine"))["mine"]["status"] == "ok"
    bots[0]["author"] = "Right"
    assert by_bot(desk.play(bots))["mine"]["author"] == "Right"
    weights.unlink()
    desk.write("mine/params.py", "DEPTH = 2")
    assert "params.py was edited, weights.json is gone" in desk.refused(*PLAY)


@pytest.mark.slow
def test_games_that_a_time_limit_holds_back_are_announced_and_not_lost_by_revealing(desk):
    desk.play(PAIR)
    field = [*PAIR, builtin("counter")]
    assert desk.play(field, "--time", "0.1s")["games"] == 0
    assert "4 stored games of later deals will count" in desk.stderr
    assert "resume the run first" in desk.refused("reveal", "run")
    assert desk.play(field)["games"] == 12


@needs_linux
@pytest.mark.slow
def test_a_run_whose_folder_is_deleted_stops_with_the_cause(desk):
    desk.file([pausing(desk), PAIR[1]], deals=500)
    with desk.start(*PLAY) as command:
        wait_for(desk.stored_games)
        shutil.rmtree(desk.path / "run")
        errors = command.communicate()[1]
    assert (command.returncode, "was deleted or moved" in errors) == (1, True)
    desk.assert_nothing_left()


@needs_linux
@pytest.mark.slow
def test_a_detached_run_finishes_after_its_terminal_has_closed(desk):
    desk.file([pausing(desk), PAIR[1]], deals=30)
    window, terminal = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    place = {"cwd": desk.path, "env": desk.env | {"TERM": "xterm"}, "start_new_session": True}
    with subprocess.Popen([sys.executable, "-m", "arena", *PLAY], **streams, **place) as command:
        os.close(terminal)
        wait_for(desk.stored_games)
        os.close(window)
    assert (command.returncode, desk.stored_games()) == (0, 60)

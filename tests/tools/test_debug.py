import os
import subprocess
import sys

import pytest

from tests.support import BUNNIES, builtin

CHOOSE = "return turn.rng.choice(turn.legal)"


@pytest.fixture(scope="module")
def played(module_desk):
    bots = [module_desk.bot("mine", CHOOSE), builtin("greedy")]
    module_desk.play(bots, game=BUNNIES, deals=1, options={"target_score": 15})
    module_desk.game = module_desk.export("run", "--steps")[1]
    module_desk.seat = module_desk.game["bots"].index("mine")
    return module_desk


def own_steps(played):
    steps = enumerate(played.game["steps"])
    return [(at, it) for at, it in steps if it["seat"] == played.seat and it["by"] == "bot"]


def test_a_replay_shows_every_step_with_all_hands(played):
    lines = played.arena("replay", "run", played.game["id"][:10]).stdout.splitlines()
    assert played.arena("replay", "run", "2").stdout.splitlines() == lines
    moves = [line for line in lines if line[:4].strip().isdecimal()]
    for line, step in zip(moves, played.game["steps"], strict=True):
        assert f"{played.game['bots'][step['seat']]:<6}  {step['action']}" in line
        assert " | ".join(" ".join(hand) or "-" for hand in step["hands"]) in line
    assert "      round 2 starts" in lines and not any(" plays " in line for line in lines)
    standing = zip(played.game["bots"], played.game["scores"], strict=True)
    assert "      scores: " + ", ".join(f"{bot} {score}" for bot, score in standing) in lines
    assert "has no game 'zz'" in played.refused("replay", "run", "zz")


def test_a_seats_replay_shows_its_turns_and_no_other_hand(played):
    text = played.arena("replay", "run", "2", "--seat", "mine").stdout
    assert text.count("  > ") == len(own_steps(played))
    hands = [" ".join(hand) for hand in played.game["steps"][0]["hands"]]
    assert hands[played.seat] in text
    assert hands[1 - played.seat] not in text
    assert "forced" not in text
    assert "has no seat '5'" in played.refused("replay", "run", "2", "--seat", "5")


def test_the_same_bot_chooses_as_stored(played):
    result = played.arena("debug", "run", "2", "--seat", "mine", "--bot", "mine")
    assert f"as stored in all {len(own_steps(played))} turns" in result.stdout


@pytest.mark.slow
def test_a_bot_at_an_address_has_no_clock_and_its_first_other_choice_is_reported(played):
    act = """
        choice = turn.rng.choice(turn.legal)
        turns.append(turn)
        if len(turns) == 3:
            time.sleep(1.5)
            return next(label for label in turn.legal if label != choice)
        return choice
    """
    played.bot("changed", act, before="turns = []")
    address = f"unix:{played.temp}/bot.sock"
    command = [sys.executable, played.path / "changed/bot.py"]
    with subprocess.Popen(command, env={**os.environ, "ARENA_LISTEN": address}) as server:
        try:
            result = played.arena(
                "debug", "run", "2", "--seat", played.seat, "--address", address, code=1
            )
        finally:
            server.kill()
    at, step = own_steps(played)[2]
    assert f"After 2 turns alike, the first difference is at step {at}" in result.stdout
    assert f"stored: {step['action']}\n" in result.stdout


@pytest.mark.slow
def test_every_difference_of_a_whole_run_is_listed_also_for_a_built_in_bot(played):
    same = played.arena("debug", "run", "--seat", "greedy", "--bot", "greedy").stdout
    assert same.startswith("The bot chose as stored in all")
    lines = played.arena("debug", "run", "--seat", "mine", "--bot", "greedy", code=1).stdout
    *listed, total = lines.splitlines()
    assert total.startswith(f"{len(listed)} differences in 2 of 2 games")
    one = played.arena("debug", "run", 2, "--seat", "mine", "--bot", "greedy", "--all", code=1)
    assert one.stdout.splitlines()[:-1] == [it for it in listed if played.game["id"] in it]


@pytest.mark.slow
def test_a_crash_ends_one_game_of_the_list_and_not_the_others(played):
    played.bot("crashing", "raise KeyError('gone')")
    said = played.arena("debug", "run", "--seat", "mine", "--bot", "crashing", code=1).stdout
    assert said.count("now crash: failed in Play") == 2


@pytest.mark.clock
def test_a_pause_costs_the_bot_no_time_and_work_still_does(played):
    act = """
        if not paused:
            paused.append(time.sleep(1.5))
            assert turn.move_time_left > 0.05
            while turn.move_time_left > 0:
                pass
        return turn.rng.choice(turn.legal)
    """
    played.bot("pausing", act, before="paused = []")
    played.arena("debug", "run", 2, "--seat", "mine", "--bot", "pausing")

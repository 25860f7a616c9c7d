"""A person at a real terminal."""

import os
import re
import subprocess
import sys
import time

import pytest

from tests.support import BUNNIES, JOKERS, needs_linux, needs_openspiel

PROMPT = re.compile(rb"Your choice, 1 to (\d+): $")


def play_in_a_terminal(desk, arguments, first_keys=(), pause=0):
    """Types `first_keys`, and then always the last choice. Returns the screen and the exit code."""
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "arena", "play", *map(str, arguments)]
    terminal = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(command, cwd=desk.path, env=desk.env, **terminal) as process:
        os.close(theirs)
        screen, keys = b"", list(first_keys)
        try:
            while chunk := os.read(ours, 65536):
                if asked := PROMPT.search(screen := screen + chunk):
                    time.sleep(pause if keys else 0)
                    os.write(ours, keys.pop(0) if keys else asked[1] + b"\n")
        except OSError:
            pass  # The command has closed the terminal.
        finally:
            os.close(ours)
    return screen.decode(errors="replace"), process.returncode


@pytest.mark.slow
@needs_linux
@pytest.mark.parametrize("game", [JOKERS, BUNNIES])
def test_a_whole_game_is_played_despite_slips_and_stored(desk, game):
    slips = [b"\n", b"99\n", b"\xff\xfe\n", b"0\n"]
    flags = ["greedy", "random", "--game", game, "--seat", 1, "--seed", 1, "--out", "run"]
    screen, code = play_in_a_terminal(desk, flags, slips, pause=0.35)
    (stored,) = desk.export("run", "--steps")
    own = [it for it in stored["steps"] if it["seat"] == 1 and it["by"] == "bot"]
    assert (code, stored["bots"][1], stored["faults"]) == (0, "human", [])
    assert screen.count("is not one of the choices") == len(slips)
    assert re.findall(r"You choose (.*)\.", screen) == [it["legal"][-1] for it in own]
    assert re.search(r"\n  greedy (plays|lays) ", screen)
    assert " ".join(stored["steps"][0]["hands"][0]) not in screen
    assert screen.count(f"place {stored['places'][1]}: human (seat 1)") == 1
    assert "Verified 1 game" in desk.read("verify", "run")
    assert "human" in desk.read("replay", "run", "1")
    desk.assert_nothing_left()


@needs_linux
@needs_openspiel
@pytest.mark.slow
def test_chess_shows_a_board_and_takes_a_label_and_leaving_ends_the_bots(desk):
    flags = ["random", "--game", "openspiel:chess", "--seat", 1]
    screen, code = play_in_a_terminal(desk, flags, [b"nf3\n", b"q\n"])
    assert (code, "You choose Nf3." in screen, "you have left the game" in screen) == (
        1,
        True,
        True,
    )
    assert "3  . . . . . N . ." in screen and "last move: " in screen
    assert play_in_a_terminal(desk, flags, [b"\x04"])[1] == 1
    desk.assert_nothing_left()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["greedy", "random", "--players", 2], "you and 2 bots do not fit"),
        (["greedy", "--seat", 2], "--seat: the seats are 0 to 1"),
    ],
)
def test_a_table_that_cannot_be_is_refused(desk, arguments, cause):
    assert cause in desk.refused("play", *arguments)

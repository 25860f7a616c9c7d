import os
import subprocess
import sys

import grpc
import pytest

from arena.model.protocol import SERVICE
from arena.sdk import serve
from arena.wire.v1.bot_pb2 import PlayRequest, Turn
from tests.support import BUNNIES, JOKERS, builtin, by_bot, needs_linux

REMEMBERING = """
class Bot:
    def __init__(self):
        self.games, self.events = set(), 0

    def act(self, turn):
        self.games.add(turn.game_id)
        assert len(turn.view.actions) == len(turn.legal) and turn.view.seat == turn.seat
        assert 0 < turn.time_left <= 1.1
        return turn.rng.choice(turn.legal)

    def game_over(self, result):
        assert self.games == {result.game_id}
        print("place", result.places[result.seat], "points", result.view.scores[result.seat])
"""


def test_a_class_bot_has_one_instance_a_game_and_hears_how_each_ended(desk):
    bot = desk.bot("mine", before=REMEMBERING, serve="serve(Bot, batch=3)")
    rival = desk.bot("rival", serve="serve(act, batch=3)")
    ranking = desk.play([bot, rival], game=BUNNIES, deals=4, clock={"reserve_ms": 1000})
    assert by_bot(ranking)["mine"]["faults"] == 0
    expected = [
        f"place {game['places'][seat]} points {game['scores'][seat]}"
        for game in desk.export()
        for seat in [game["bots"].index("mine")]
    ]
    heard = desk.printed("mine")
    assert sorted(heard) == sorted(expected)


@pytest.mark.slow
@pytest.mark.parametrize("label", ["'14 higher'", "2", "None"])
def test_the_fault_says_what_act_returned(desk, label):
    desk.play([desk.bot("mine", f"return {label}"), builtin("random")], deals=1)
    assert desk.faults()[0]["reason"].startswith(f"act returned {label}, which is not one of")


SCRIPT = """
import sqlite3
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import Pool

class Alarm(Exception):
    pass

def ring(*_):
    raise Alarm

book = sqlite3.connect(":memory:")
"""
ORDINARY = {
    "a database": "book.execute('SELECT 1').fetchone()",
    "a timer": """
        signal.signal(signal.SIGALRM, ring)
        signal.setitimer(signal.ITIMER_REAL, 0.002)
        try:
            time.sleep(30)
        except Alarm:
            pass
    """,
    "pools": """
        with ProcessPoolExecutor(2) as executor, Pool(2) as pool:
            assert sum(executor.map(abs, [-1, 2])) == sum(pool.map(abs, [-1, 2])) == 3
    """,
    "an event loop": "import asyncio; asyncio.run(asyncio.sleep(0))",
}


@pytest.mark.slow
@needs_linux
@pytest.mark.parametrize("what", ORDINARY)
def test_what_works_in_any_script_works_in_act(desk, what):
    bots = [desk.bot("mine", ORDINARY[what], SCRIPT), builtin("random")]
    desk.play(bots, deals=4, concurrency=4, clock={"move_ms": 5000})
    assert (desk.faults(), desk.printed("mine")) == ([], [])


@pytest.mark.slow
def test_a_script_that_never_serves_is_told_so(desk):
    desk.arena("new", "python", "kit")
    said = desk.arena("check", "kit/strategy.py", "--game", JOKERS, code=1).stdout
    assert "the script never calls serve: end it with serve(act)" in said


def test_importing_the_sdk_loads_nothing_of_the_harness():
    script = "import sys, arena.sdk; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    packages = {name.split(".")[1] for name in loaded if name.startswith("arena.")}
    assert packages == {"sdk", "model", "wire"}
    assert not {"click", "numpy", "rich", "trueskill"} & set(loaded)


def test_serve_says_what_is_wrong_with_its_call(monkeypatch):
    monkeypatch.delenv("ARENA_LISTEN", raising=False)
    with pytest.raises(TypeError, match="act method"):
        serve(dict)
    with pytest.raises(ValueError, match="at least 1"):
        serve(print, batch=0)
    with pytest.raises(SystemExit, match="ARENA_LISTEN is not set"):
        serve(print)


def test_sigterm_interrupts_no_code_and_the_script_goes_on_after_serve(desk):
    act = """
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(0.05)
        print("moved", flush=True)
        return turn.legal[0]
    """
    desk.bot("mine", act, serve="serve(act); print('stopped')")
    address = f"unix:{desk.temp}/bot.sock"
    command = [sys.executable, desk.path / "mine/bot.py"]
    env = {**os.environ, "ARENA_LISTEN": address}
    with (
        subprocess.Popen(command, env=env, stdout=-1, stderr=subprocess.STDOUT, text=True) as bot,
        grpc.insecure_channel(address, [("grpc.initial_reconnect_backoff_ms", 100)]) as channel,
    ):
        request = PlayRequest(turns=[Turn(id=1, game_id="game", legal=["a", "b"])])
        play = channel.stream_stream(f"/{SERVICE}/Play", PlayRequest.SerializeToString)
        call = play(iter([request]), wait_for_ready=True)
        assert bot.communicate(timeout=60)[0] == "moved\nstopped\n"
        call.cancel()
    assert bot.returncode == 0

"""Bots that fail. Each test bot stops by itself at a small, fixed amount."""

import os
import subprocess
import sys

import pytest

from tests.support import BUNNIES, builtin, by_bot, needs_sandbox, slow_except

CLOCK = {"move_ms": 100, "reserve_ms": 500}
SPIN = "end = time.time() + 20\nwhile time.time() < end: pass"
SLEEPERS = "[subprocess.Popen(['sleep', '30'], start_new_session=True) for _ in range({})]"
FILL = (
    "with open(os.environ['TMPDIR'] + '/f', 'wb') as f: f.write(bytes(12 * 2**20))\ntime.sleep(0.3)"
)
LIMITS = {"memory_mb": 150, "processes": 8, "scratch_mb": 4, "log_kb": 8}

FAILING = {
    "sleeps": ("print('zzz', file=sys.stderr); time.sleep(20)", "timeout", "gave no answer"),
    "spins": (SPIN, "timeout", "gave no answer"),
    "exits": ("os._exit(7)", "crash", "exited with code 7"),
    "raises": ("1 / 0", "crash", "ZeroDivisionError"),
    "segfaults": ("os.kill(os.getpid(), signal.SIGSEGV)", "crash", "killed by SIGSEGV"),
    "allocates": ("kept = b'x' * 250 * 2**20; time.sleep(0.3)", "resource", "MB of memory"),
    "forks": (SLEEPERS.format(20) + "; time.sleep(0.3)", "resource", "processes, over the limit"),
    "fills": (FILL, "resource", "scratch folder"),
}
RAW = {
    "late": ("timeout", "gave no answer"),
    "twice": ("protocol", "wrong turn"),
    "huge": ("protocol", "over the limit of 256 KB"),
    "garbage": ("protocol", "bytes that are none"),
    "hang-up": ("crash", "ended the stream"),
    "no-choice": ("protocol", "reply without a choice"),
    "out-of-range": ("illegal", "out of range"),
}
MODES = [pytest.param("required", marks=needs_sandbox), pytest.param("off", marks=pytest.mark.slow)]


def play_against_honest(desk, bot, **keys):
    keys = {"deals": 1, "limits": LIMITS, **keys}
    rows = by_bot(desk.play([bot, builtin("greedy", "honest")], **keys))
    desk.assert_nothing_left()
    assert rows["honest"]["faults"] == 0
    return rows


def clock_for(kind):
    """Only a timeout needs a short clock, and no other fault may lose the race against one."""
    return CLOCK if kind == "timeout" else {}


def assert_forfeits_all(desk, rows, kind, words):
    faults = desk.faults()
    assert [(it["bot"], it["kind"]) for it in faults] == [("bad", kind)] * 2
    assert all(words in fault["reason"] for fault in faults)
    assert (rows["honest"]["wins"], rows["bad"]["wins"], rows["bad"]["faults"]) == (2, 0, 2)
    assert words in desk.stderr


@pytest.mark.parametrize("sandbox", MODES)
@pytest.mark.parametrize("way", slow_except(FAILING, "sleeps", "exits"))
def test_a_failing_bot_forfeits_and_nothing_is_left(desk, way, sandbox):
    act, kind, words = FAILING[way]
    rows = play_against_honest(desk, desk.bot("bad", act), sandbox=sandbox, clock=clock_for(kind))
    assert_forfeits_all(desk, rows, kind, words)


@pytest.mark.parametrize("trick", RAW)
@pytest.mark.slow
def test_a_bot_that_breaks_the_protocol_forfeits(desk, trick):
    kind, words = RAW[trick]
    rows = play_against_honest(desk, desk.raw_bot("bad", trick), clock=clock_for(kind))
    assert_forfeits_all(desk, rows, kind, words)


@pytest.mark.clock
def test_a_timeout_is_stored_with_its_evidence_and_the_end_of_stderr(desk):
    bots = [desk.bot("sleeper", FAILING["sleeps"][0]), desk.bot("spinner", SPIN), builtin("random")]
    desk.play(bots, deals=1, clock=CLOCK, disqualify={"min_faults": 99})
    for fault in desk.faults():
        assert fault["wall_ms"] >= 600
        assert 0 <= fault["lag_ms"] <= fault["wall_ms"]
        assert (fault["cpu_ms"] > 150) == (fault["bot"] == "spinner")
    assert "  | zzz" in desk.read("logs", "run", "sleeper")


@pytest.mark.parametrize("sandbox", MODES)
@pytest.mark.slow
def test_a_nuisance_that_breaks_no_limit_harms_nobody_and_is_cleared_away(desk, sandbox):
    nuisance = desk.bot(
        "nuisance",
        "os.write(1, b'x' * 200_000); os.write(2, b'y' * 200_000)",
        before=f"""
            {SLEEPERS.format(1)}
            os.system('(sleep 30 &) > /dev/null 2>&1')
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            signal.signal = lambda *arguments: None
        """,
    )
    rows = play_against_honest(desk, nuisance, sandbox=sandbox)
    assert rows["nuisance"]["faults"] == 0
    logs = desk.read("logs", "run", "nuisance")
    assert "cut at the limit of 8 KB" in logs
    assert 8192 < len(logs) < 8400


@pytest.mark.clock
def test_bots_that_never_start_are_disqualified_and_the_rest_play(desk):
    bots = [
        desk.bot("hangs", before="time.sleep(30)"),
        desk.bot("typo", before="import nosuchmodule"),
        {"name": "missing", "command": "no-such-program --fast"},
        builtin("random"),
        builtin("greedy"),
    ]
    ranking = desk.play(bots, clock={"start_ms": 2500})
    rows = by_bot(ranking)
    assert [row["status"] for row in ranking["ranking"]] == ["ok"] * 2 + ["disqualified"] * 3
    assert "within start_ms, 2,500 ms" in rows["hangs"]["reason"]
    assert "'no-such-program' is not on PATH" in rows["missing"]["reason"]
    assert "No module named 'nosuchmodule'" in desk.stderr
    assert {fault["kind"] for fault in desk.faults()} == {"start"}
    assert sum(sorted(game["bots"]) == ["greedy", "random"] for game in desk.export()) == 4
    assert ranking["missing"] == 0
    desk.read("verify", "run")
    desk.assert_nothing_left()


@pytest.mark.clock
def test_a_bot_at_an_address_that_hangs_or_is_not_there_stops_nothing(desk):
    desk.bot("hangs", "time.sleep(3)")
    address = f"unix:{desk.temp}/bot.sock"
    bots = [{"name": "hangs", "address": address}, {"name": "gone", "address": f"{address}2"}]
    command = [sys.executable, desk.path / "hangs/bot.py"]
    with subprocess.Popen(command, env={**os.environ, "ARENA_LISTEN": address}) as server:
        try:
            clock = CLOCK | {"start_ms": 3000}
            rows = by_bot(desk.play([*bots, builtin("random")], deals=1, clock=clock))
        finally:
            server.kill()
    assert "expected a server at" in rows["gone"]["reason"]
    assert {it["kind"] for it in desk.faults() if it["bot"] == "hangs"} == {"timeout"}
    assert rows["random"]["faults"] == 0


@pytest.mark.slow
def test_start_up_time_is_not_charged(desk):
    slow_starter = desk.bot("slow", before="time.sleep(1)")
    assert play_against_honest(desk, slow_starter, clock=CLOCK)["slow"]["faults"] == 0


@pytest.mark.slow
def test_a_bot_is_out_after_forfeiting_its_first_games(desk):
    keys = {"deals": 500, "concurrency": 1, "disqualify": {"first_games": 4}}
    rows = play_against_honest(desk, desk.bot("bad", "os._exit(1)"), **keys)
    assert rows["bad"]["games"] == 4
    assert rows["bad"]["reason"].startswith("forfeited its first 4 games")


@pytest.mark.slow
def test_the_share_of_forfeits_is_of_the_scheduled_games(desk):
    # It fails in the second game of each process: every other game.
    bad = desk.bot("bad", "games.add(turn.game_id); assert len(games) < 2", before="games = set()")
    rows = play_against_honest(desk, bad, deals=20, concurrency=1)
    assert rows["bad"]["faults"] == 5
    assert rows["bad"]["reason"].startswith("forfeited over 10% of the 40 games scheduled for it")


@pytest.mark.slow
def test_a_crash_in_a_batch_forfeits_nothing_ends_the_batching_and_is_shown(desk):
    batching = "serve(act, batch=8)"
    fragile = desk.bot(
        "fragile",
        "if len(games) > 1: os._exit(1)",
        before="""
            games = set()
            class Bot:
                def __init__(self): games.add(self)
                def act(self, turn): return act(turn)
                def game_over(self, result): games.discard(self)
        """,
        serve="serve(Bot, batch=8)",
    )
    ranking = desk.play([fragile, desk.bot("rival", serve=batching)], deals=6)
    assert "fragile plays unbatched from now on" in desk.stderr
    assert (ranking["games"], desk.faults()) == (12, [])
    assert by_bot(ranking)["fragile"]["unbatched"]
    assert "fragile failed in a batch" in desk.read("ranking", "run")


@pytest.mark.slow
def test_a_batched_bot_that_crashes_when_it_is_behind_gets_no_game_again(desk):
    quit_behind = """
    is_interleaved = turn.game_id in seen and seen[-1] != turn.game_id
    if is_interleaved and turn.view.scores[turn.seat] < turn.view.scores[1 - turn.seat]:
        os._exit(1)
    seen.append(turn.game_id)
    return turn.rng.choice(turn.legal)
    """
    count_turns = "print(turn.game_id); return turn.rng.choice(turn.legal)"
    batching = "serve(act, batch=8)"
    quitter = desk.bot("quitter", quit_behind, before="seen = []", serve=batching)
    rival = desk.bot("rival", count_turns, serve=batching)
    keys = {"game": BUNNIES, "deals": 8, "concurrency": 2, "options": {"target_score": 20}}
    assert by_bot(desk.play([quitter, rival], **keys))["quitter"]["unbatched"]
    games = desk.export("run", "--views")
    asked = [game["bots"][turn["seat"]] for game in games for turn in game["turns"]]
    assert (len(games), len(desk.printed("rival"))) == (16, asked.count("rival"))
    desk.read("verify", "run")

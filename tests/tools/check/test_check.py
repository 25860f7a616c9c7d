import re

import pytest

from tests.support import JOKERS, builtin, needs_linux, slow_except

BROKEN = {
    "elsewhere": r"start: .*expected it to listen .*wrong address, TCP port \d+; .*ARENA_LISTEN",
    "version": r"start: .*expected protocol version 1, got 2; set DescribeResponse",
    "other-service": r"start: .*expected the method arena.wire.v1.BotService/Describe, got UNIMPL",
    "only-turns": r"start: .*send one response for each request, also for an empty one",
    "chess": r"start: .*expected a bot for good-joker-bad-joker, got one for chess",
    "no-choice": r"games in a row: .*expected a choice .*, got a reply without a choice; add",
    "no-index": r"games in a row: .*got a choice without one; set Choice.index, also when it is 0",
    "out-of-range": r"games in a row: .*expected an index from 0 to \d+, got \d+, .*out of range; ",
    "wrong-turn": r"games in a row: .*expected an answer to turn 1, got .* wrong turn, 8; copy",
    "first-of-batch": r"batch: .*got a reply without a choice; add one Choice for each turn",
}
QUICK = ["version", "no-choice", "out-of-range", "wrong-turn"]
# These are found out only when start_ms is over, and must have started by then.
SILENT = ["elsewhere", "only-turns"]


@pytest.mark.parametrize(
    "trick",
    [
        *slow_except([it for it in BROKEN if it not in SILENT], *QUICK),
        *(pytest.param(it, marks=pytest.mark.clock) for it in SILENT),
    ],
)
@pytest.mark.slow
def test_each_kind_of_broken_bot_is_told_what_was_expected_what_came_and_the_fix(desk, trick):
    desk.raw_bot("mine", trick)
    desk.file([builtin("random")], clock={"start_ms": 2500} if trick in SILENT else {})
    verdict = desk.arena("check", "mine", "--tournament", "t.toml", code=1).stdout
    assert re.search(rf"failed +{BROKEN[trick]}", verdict), verdict
    desk.assert_nothing_left()


@pytest.mark.slow
def test_a_bot_that_misses_a_package_is_told_where_to_list_it(desk):
    desk.bot("mine", before="import not_installed")
    verdict = desk.arena("check", "mine", code=1).stdout
    assert re.search(r"failed +start: exited with code 1 .*requirements\.txt", verdict), verdict


@pytest.mark.slow
def test_a_new_python_bot_passes_every_step_of_both_games(desk):
    desk.arena("new", "Python", "my bot")
    verdict = desk.arena("check", "my bot").stdout
    for step in (
        "start: [\\d,]+ ms",
        "games in a row",
        "game over before",
        "longest legal",
        "shutdown",
    ):
        assert len(re.findall(f"ok +{step}", verdict)) == 2
    assert len(re.findall(r"slowest move: [\d.]+ ms, of 100", verdict)) == 2
    assert verdict.endswith("my bot is ready to play.\n")
    assert "exists already" in desk.refused("new", "go", "my bot")
    assert "did you mean 'rust'" in desk.refused("new", "rsut", "other")


@pytest.mark.slow
def test_a_bot_that_cannot_take_the_end_of_an_unseen_game_fails_there(desk):
    forgetful = """
        class Bot:
            def act(self, turn):
                self.seat = turn.seat
                return turn.legal[0]
            def game_over(self, result):
                print(result.places[self.seat])
    """
    desk.bot("mine", before=forgetful, serve="serve(Bot)")
    verdict = desk.arena("check", "mine", "--game", "Bad Bunnies", code=1).stdout
    assert re.search("failed +game over before its turn: crash: .*AttributeError", verdict)
    assert "  |     print(result.places[self.seat])" in verdict


@pytest.mark.slow
def test_a_bot_for_one_game_passes_and_is_only_warned_of_ignoring_sigterm(desk):
    deaf = "signal.signal(signal.SIGTERM, signal.SIG_IGN); signal.signal = lambda *_: None"
    desk.bot("mine", before=deaf, serve=f"serve(act, batch=5, games=['{JOKERS}'])")
    verdict = desk.arena("check", "mine/bot.py").stdout
    assert re.search("skipped +start: .*expected a bot for bad-bunnies", verdict)
    assert re.search("ok +batch: 5 games at once", verdict)
    assert re.search("warning +shutdown: it still ran", verdict)
    desk.assert_nothing_left()


@pytest.mark.clock
@needs_linux
def test_a_machine_that_stalls_during_a_check_gives_a_message_and_blames_no_bot(desk):
    # Without the sandbox, the bot can hold the command still, and itself with it.
    stall = """
    if next(calls) == 0:
        os.kill(os.getppid(), signal.SIGSTOP)
        time.sleep(3)
        os.kill(os.getppid(), signal.SIGCONT)
    """
    desk.bot("mine", stall, before="calls = iter(range(10**6))")
    desk.file([], sandbox="off", clock={"move_ms": 200, "reserve_ms": 0})
    result = desk.arena("check", "mine", "--tournament", "t.toml")
    assert "machine: it was overloaded or stood still for" in result.stdout


MIXING = """
class Mixing:
    def act(self, turn):
        self.steps = getattr(self, "steps", 0) + 1
        {memory}
        return turn.legal[count % len(turn.legal)]

    def game_over(self, result):
        seen.clear()

seen = []
"""


@pytest.mark.parametrize(
    ("memory", "batch", "verdict"),
    [
        ("seen.append(1); count = len(seen)", "auto", "failed  games kept apart: it chooses other"),
        pytest.param(
            "time.sleep(0.06 * (self.steps == 2)); seen.append(1); count = len(seen)",
            "auto",
            "failed  games kept apart",
            marks=pytest.mark.slow,
            id="with some slow moves, as on a busy machine",
        ),
        pytest.param(
            "count = self.steps", "auto", "ok      games kept apart", marks=pytest.mark.slow
        ),
        pytest.param(
            "seen.append(1); count = len(seen)", 8, "warning games kept", marks=pytest.mark.slow
        ),
        pytest.param(
            "count = time.time_ns() // 7", "auto", "this cannot be", marks=pytest.mark.slow
        ),
    ],
)
def test_a_bot_that_mixes_its_games_up_is_caught(desk, memory, batch, verdict):
    desk.bot("mine", before=MIXING.format(memory=memory), serve=f"serve(Mixing, batch={batch!r})")
    desk.file([{"path": "mine"}], clock={"move_ms": 5000})
    checked = desk.arena("check", "mine", "--tournament", "t.toml", code=int("failed" in verdict))
    assert verdict in checked.stdout


@pytest.mark.clock
@pytest.mark.parametrize(
    ("clock", "verdict"),
    [("process_time", "skipped batch: it thinks"), ("monotonic", "ok      games kept apart")],
)
def test_only_a_bot_that_computes_is_spared_the_interleaved_games(desk, clock, verdict):
    wait = "pass" if clock == "process_time" else "time.sleep(0.002)"
    act = f"end = time.{clock}() + 0.008\nwhile time.{clock}() < end: {wait}"
    desk.bot("mine", act, serve="serve(act, batch='auto')")
    keys = {"clock": {"move_ms": 20}, "options": {"hand_size": 3, "turn_limit": 4}}
    desk.file([{"path": "mine"}], **keys)
    assert verdict in desk.arena("check", "mine", "--tournament", "t.toml").stdout

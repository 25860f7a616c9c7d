"""`arena tune`, on a game of one choice in which a higher number wins more often."""

import json
import signal
import subprocess
import sys
import tomllib

import pytest

from tests.games.plugins import HUNT, install
from tests.support import builtin, needs_linux, wait_for

BOT = """\
from arena.sdk import read_params, serve

PARAMS = read_params(pick=0, idle=0, kept="")
assert PARAMS["pick"] >= 0, "a negative pick"
serve(lambda turn: turn.legal[PARAMS["pick"]], batch="auto")
"""
QUICK = ["--deals", 8, "--margin", 0.3, "--tournament", "t.toml", "--out", "run"]


@pytest.fixture
def mine(desk):
    install(desk, "hunt", HUNT)
    desk.write("mine/bot.py", BOT)
    entry = {"path": "mine", "params": {"kept": "as it is"}}
    desk.file([entry, builtin("random")], game="hunt", players=2, concurrency=1)


def tune(desk, *flags):
    return json.loads(desk.arena("tune", "mine", *QUICK, "--format", "json", *flags).stdout)


@pytest.mark.slow
def test_a_gain_is_confirmed_on_fresh_deals_and_the_bot_is_built_once(desk, mine):
    desk.write("mine/bot.toml", 'command = ["python", "bot.py"]\nbuild = [["python", "-V"]]')
    done = desk.arena("tune", "mine", *QUICK, "--param", "pick=-1:2")
    assert done.stdout.startswith("better\n")
    assert tomllib.loads(done.stdout.splitlines()[-1]) == {
        "params": {"kept": "as it is", "pick": 2}
    }
    assert done.stderr.count("Building") == 1
    assert "disqualified in 1 trial" in done.stdout and "Every combination" in done.stderr
    searched, tested = (
        {it["deal"] for it in desk.export(run)} for run in ("run", "run/fresh-deals")
    )
    assert len(searched) == 8 and tested and searched.isdisjoint(tested)
    assert "was worked out again" in desk.arena("verify", "run").stdout
    desk.assert_nothing_left()


@pytest.mark.slow
@needs_linux
def test_a_stopped_tuning_goes_on_as_if_it_had_not_been(desk, mine):
    flags = ["--param", "idle=0.0:1.0", "--trials", 3]
    for stop, games in ((signal.SIGINT, 17), (signal.SIGKILL, 33)):
        with desk.start("tune", "mine", *QUICK, *flags) as process:
            wait_for(lambda games=games: desk.stored_games() >= games)
            process.send_signal(stop)
            assert stop == signal.SIGKILL or "resumes" in process.communicate()[1]
    resumed = tune(desk, *flags)
    assert (resumed["verdict"], resumed["params"]) == ("not better", {"kept": "as it is"})
    assert (len(resumed["trials"]), desk.stored_games()) == (3, 4 * 16)

    for other, cause in {
        "--param idle=0:1": "idle was numbers from 0.0 to 1.0, and is now whole numbers",
        "--param idle=0.0:1.0 --other random --other random": "was begun with 1 rival",
    }.items():
        said = desk.refused("tune", "mine", *QUICK, *other.split())
        assert cause in said and "--fresh starts over" in said
    desk.write("mine/bot.py", f"{BOT}\n")
    assert desk.refused("tune", "mine", *QUICK, *flags).count("bot.py was edited") == 1

    assert tune(desk, *flags, "--fresh") == resumed
    assert desk.stored_games("run.old-1") == 4 * 16
    assert "on at most" not in desk.arena("tune", "mine", *QUICK, *flags).stderr


@pytest.mark.slow
def test_a_misspelt_param_is_shown_and_does_not_block_the_next_try(desk, mine):
    desk.file([], game="hunt", players=3, teams=True, concurrency=1)
    said = desk.arena("tune", "mine", *QUICK, "--param", "pik=1:2", code=1).stderr
    assert "unknown params: pik" in said and "broke in every trial" in said
    result = tune(desk, "--param", "pick=1:2", "--objective", "score", "--max-deals", 10)
    assert (result["objective"], result["best"]["params"]) == ("score", {"pick": 2})
    assert result["gain_low"] <= result["tuned"] - result["untuned"] <= result["gain_high"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("greedy", "greedy: reads no params"),
        ("mine --margin 0.5", "--margin: must be above 0"),
        ("mine --out run", "run: holds a run that is no tuning; --fresh"),
    ],
)
@pytest.mark.slow
def test_what_cannot_be_tuned_is_refused_before_any_game(desk, arguments, cause):
    desk.write("mine/bot.py", BOT)
    kept = desk.write("run/run.sqlite", "something")
    assert cause in desk.refused("tune", *arguments.split(), "--param", "pick=1:2")
    assert kept.read_text() == "something" and not (desk.path / "runs").exists()


def test_without_optuna_the_extra_is_named():
    code = "import sys; sys.modules['optuna'] = None; from arena.cli.main import main; main()"
    command = [sys.executable, "-c", code, "tune", "mine", "--param", "x=1:2"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, 'pip install ".[tune]"' in done.stderr) == (2, True)

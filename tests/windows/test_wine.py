"""The main commands on Windows, as far as Wine can stand in for it."""

import shutil
from pathlib import Path

import psutil
import pytest

from tests.support import ROOT, builtin, by_bot, wait_for

pytestmark = [pytest.mark.wine, pytest.mark.timeout(1200)]

# Wine starts processes slowly.
CLOCK = {"move_ms": 1000, "reserve_ms": 20_000, "start_ms": 120_000}
RANDOM = "return turn.rng.choice(turn.legal)"


def pythons_of(env):
    found = psutil.process_iter(["name", "environ", "status"])
    ours = (it for it in found if (it.info["environ"] or {}).get("WINEPREFIX") == env["WINEPREFIX"])
    return [it for it in ours if it.info["name"] == "python.exe" and it.info["status"] != "zombie"]


@pytest.fixture
def windows(desk, wine):
    """The desk, with its commands run by the Windows Python. No test may leave a process."""
    python, env = wine
    desk.python = desk.write(
        "python", f'#!/bin/sh\nexec wine "{python}/python.exe" "$@" </dev/null'
    )
    desk.python.chmod(0o755)
    desk.env = {name: it for name, it in desk.env.items() if name != "ARENA_CACHE"} | env
    yield desk
    wait_for(lambda: not pythons_of(env), 30)


ON_STDIO = """
import sys
for line in sys.stdin:
    word, _, rest = line.partition(" ")
    if word == "legal":
        choice = rest
    elif word == "go":
        print(choice, flush=True)
"""


def test_a_tournament_with_a_bot_that_hangs_gives_a_ranking_and_a_report(windows):
    windows.bot("copied", RANDOM, before="print(sys.platform)")
    child = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(100)'])"
    bots = [{"path": "copied"}, builtin("greedy"), windows.bot("hangs", "time.sleep(60)", child)]
    windows.write("lines/bot.py", ON_STDIO)
    bots[1] = {"name": "lines", "command": "python bot.py", "dir": "lines", "transport": "stdio"}
    clock = CLOCK | {"reserve_ms": 2000}
    ranking = windows.play(bots, deals=2, clock=clock, concurrency=2, disqualify={"min_faults": 1})
    assert {(it["bot"], it["kind"]) for it in windows.faults()} == {("hangs", "timeout")}
    assert (ranking["sandbox"], ranking["missing"]) == ("off", 0)
    assert set(windows.printed("copied")) == {"win32"}
    assert "Verified" in windows.arena("verify", "run").stdout
    windows.arena("report", "run", "--out", "site")
    assert "lines" in (windows.path / "site/index.html").read_text(encoding="utf-8")


def test_a_new_bot_is_checked_and_compared(windows):
    windows.arena("new", "python", "mine")
    windows.file([], clock=CLOCK)
    assert "is ready to play" in windows.arena("check", "mine", "--tournament", "t.toml").stdout
    verdict = windows.arena("compare", "mine", "random", "--tournament", "t.toml").stdout
    assert verdict.startswith("better")


def test_a_killed_run_resumes_on_a_share_and_has_the_games_that_linux_plays(
    windows, wine, module_desk
):
    share = Path(wine[1]["WINEPREFIX"], "dosdevices/unc/server/share")
    share.parent.mkdir(parents=True)
    share.symlink_to(windows.path)
    keys = {"deals": 40, "clock": CLOCK, "concurrency": 1}
    bots = [windows.bot("mine", f"time.sleep(0.004); {RANDOM}"), builtin("greedy")]
    windows.file(bots, **keys)
    play = ("tournament", "t.toml", "--out", r"\\server\share\run")
    with windows.start(*play) as command:
        # Linux does not see Wine's locks, so the store must not be read while it is written.
        store = windows.path / "run/run.sqlite"
        wait_for(store.exists, 200)
        empty = store.stat().st_size
        wait_for(lambda: store.stat().st_size > empty + 4096, 200)
        assert not store.with_suffix(".sqlite-wal").exists()
        command.kill()
        command.communicate()
    wait_for(lambda: not pythons_of(wine[1]), 30)
    assert "of them stored already" in windows.arena(*play).stderr
    module_desk.play([module_desk.bot("mine", RANDOM), bots[1]], **keys)
    assert windows.export("run", "--steps") == module_desk.export("run", "--steps")


def test_a_plug_in_that_imports_numpy_as_a_game_starts_plays(windows, wine):
    site = wine[0] / "Lib/site-packages"
    game = shutil.copytree(ROOT / "plugin/dice/arena_my_game", site / "arena_my_game") / "game.py"
    starting = "lambda *it, start=LiarsDice.start: __import__('numpy') and start(*it)"
    game.write_text(f"{game.read_text()}\nLiarsDice.start = {starting}\n")
    (info := site / "my_game-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: my-game\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[arena.games]\nmy-game = arena_my_game.game:LiarsDice\n"
    )
    ranking = windows.play([builtin("random"), builtin("greedy")], game="my-game", clock=CLOCK)
    assert (by_bot(ranking)["greedy"]["games"], windows.faults()) == (4, [])

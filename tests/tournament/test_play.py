"""Whole tournaments of well-behaved bots."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections import Counter

import pytest

from arena.system.sockets import accepts_connections
from tests.support import BUNNIES, JOKERS, ROOT, builtin, by_bot, wait_for

FIELD = [builtin("random"), builtin("greedy"), builtin("counter")]


def recomputed(export, *disqualified):
    command = [sys.executable, ROOT / "examples/recompute_ratings.py", *disqualified]
    lines = subprocess.check_output(command, input=export, text=True).splitlines()[1:]
    return {bot: (float(mu), float(sigma)) for _, mu, sigma, bot in map(str.split, lines)}


@pytest.mark.slow
def test_one_seed_gives_the_same_run_at_any_concurrency_and_in_any_order(desk):
    one = desk.play(FIELD, out="one", game=BUNNIES, deals=3, concurrency=1)
    two = desk.play(FIELD[::-1], out="two", game=BUNNIES, deals=3, concurrency=2)
    assert desk.export("one", "--steps") == desk.export("two", "--steps")
    figures = [[(it["bot"], it["mu"], it["sigma"]) for it in run["ranking"]] for run in (one, two)]
    assert figures[0] == figures[1]
    assert one["ranking"][-1]["bot"] == "random"
    desk.assert_nothing_left()


@pytest.mark.slow
def test_the_export_gives_the_ratings_also_with_ties_and_a_disqualified_bot(desk):
    broken = desk.bot("broken", before="sys.exit('no good')")
    ranking = desk.play([*FIELD, broken], players=4, deals=12)
    games = desk.export("run", "--steps")
    rows = by_bot(ranking)
    assert any(len(set(game["places"])) < 4 for game in games)
    assert recomputed(desk.read("export", "run"), "broken") == {
        bot: pytest.approx((it["mu"], it["sigma"]), abs=0.001)
        for bot, it in rows.items()
        if bot != "broken"
    }
    assert ranking["ranking"][-1] == rows["broken"]
    assert (rows["broken"]["status"], rows["broken"]["mu"]) == ("disqualified", 25)
    assert "could not start: exited with code 1" in rows["broken"]["reason"]
    assert "  | no good" in desk.stderr

    assert ranking["games"] == len(games) == rows["greedy"]["games"] == 48
    assert ranking["decisions"] == sum(it["by"] == "bot" for game in games for it in game["steps"])
    assert rows["greedy"]["wins"] == sum(
        it["places"][it["bots"].index("greedy")] == 1 for it in games
    )
    cautious = rows["greedy"]["mu"] - 3 * rows["greedy"]["sigma"]
    assert rows["greedy"]["rating"] == pytest.approx(cautious, abs=0.1)
    assert [game["rotation"] for game in games] == [0, 1, 2, 3] * 12
    assert set(Counter(game["deal"] for game in games).values()) == {4}
    assert len({game["id"] for game in games}) == 48
    first = [game["steps"][0] for game in games[:4]]
    assert all(
        (it["hands"], it["game_card"]) == (first[0]["hands"], first[0]["game_card"]) for it in first
    )
    assert all(game["places"][game["bots"].index("broken")] == 4 for game in games)
    desk.read("verify", "run")


@pytest.mark.slow
def test_no_process_meets_a_deal_twice_and_processes_stay_warm(desk):
    spy = desk.bot(
        "spy",
        """
        if turn.game_id not in games:
            games.add(turn.game_id)
            print(me, turn.seat, *turn.view.events[0].round_started.hand)
        """,
        before="import uuid\nme, games = uuid.uuid4().hex, set()",
    )
    keys = {
        "game": BUNNIES,
        "deals": 14,
        "concurrency": 1,
        "options": {"target_score": 15, "hand_size": 12},
    }
    desk.play([spy, builtin("random"), builtin("greedy")], **keys)
    deals = {
        (seat, *game["steps"][0]["hands"][seat]): game["deal"]
        for game in desk.export("run", "--steps")
        for seat, bot in enumerate(game["bots"])
        if bot == "spy"
    }
    lines = [line.split() for line in desk.printed("spy")]
    met = [(process, deals[(int(seat), *hand)]) for process, seat, *hand in lines]
    assert len(met) == len(set(met)) == 56
    assert len({process for process, _ in met}) == 2


@pytest.mark.slow
def test_a_field_larger_than_the_warm_set_keeps_few_processes_and_loses_no_game(desk):
    field = [builtin("random", f"bot {number:02}") for number in range(36)]
    desk.file([field[0] | {"baseline": True}, *field[1:]], deals=1, concurrency=1, sandbox="off")
    most = 0
    with desk.start("tournament", "t.toml", "--out", "run") as command:
        while command.poll() is None:
            most = max(most, sum("ARENA_LISTEN" in it.info["environ"] for it in desk.processes()))
            time.sleep(0.2)
    assert 20 < most <= 32 + 1  # one may end and the next start while we count
    assert (len(desk.export()), desk.faults()) == (70, [])
    desk.assert_nothing_left()


@pytest.mark.slow
def test_a_bot_from_the_protos_alone_plays_a_whole_tournament(desk):
    bot = desk.raw_bot("raw", "none")
    ranking = desk.play([bot, builtin("random")])
    assert (by_bot(ranking)["raw"]["games"], desk.faults()) == (4, [])
    assert "SDK loaded: False" in desk.read("logs", "run", "raw")


@pytest.mark.slow
def test_stubs_that_an_author_generates_work_in_a_tournament(desk):
    bot = desk.raw_bot("raw", "none")
    desk.arena("proto", "protos")
    protoc = [shutil.which("uv"), "run", "--no-project", "--with", "grpcio-tools==1.66.2"]
    protoc += ["python", "-m", "grpc_tools.protoc", "-Iprotos", "--python_out=raw"]
    subprocess.run([*protoc, "protos/arena/wire/v1/bot.proto"], cwd=desk.path, check=True)
    (desk.path / "raw/arena/__init__.py").touch()
    desk.play([bot, builtin("random")])
    assert desk.faults() == []
    assert re.search(r"stubs from \S*/builds/", desk.read("logs", "run", "raw"))


@pytest.mark.slow
def test_a_bot_at_an_address_gets_a_fresh_deal_for_every_game(desk):
    address = f"unix:{desk.temp}/bot.sock"
    command = [sys.executable, ROOT / "bots/random_bot.py"]
    with subprocess.Popen(command, env={**os.environ, "ARENA_LISTEN": address}) as server:
        try:
            wait_for(lambda: accepts_connections(address))
            ranking = desk.play([{"name": "remote", "address": address}, builtin("greedy")])
            assert server.poll() is None
        finally:
            server.kill()
    assert len({game["deal"] for game in desk.export()}) == ranking["games"] == 4
    assert ranking["sandbox"] != "on"
    assert desk.faults() == []
    desk.read("verify", "run")


@pytest.mark.slow
def test_the_portable_path_plays_the_same_games_over_tcp(desk):
    teller = desk.bot("teller", before="print(os.environ['ARENA_LISTEN'])")
    crasher = desk.bot("crasher", "os._exit(3)")
    desk.play([teller, builtin("greedy")], out="native")
    desk.env |= {"ARENA_PORTABLE": "1", "http_proxy": "http://127.0.0.1:9"}
    ranking = desk.play([teller, builtin("greedy"), crasher])
    assert ranking["sandbox"] == "off"
    assert desk.stderr.count("there is no sandbox") == 1
    assert "| 127.0.0.1:" in desk.read("logs", "run", "teller")
    assert [it for it in desk.export() if "crasher" not in it["bots"]] == desk.export("native")
    assert {(it["bot"], it["kind"]) for it in desk.faults()} == {("crasher", "crash")}
    desk.assert_nothing_left()


@pytest.mark.slow
def test_a_run_goes_by_default_into_a_folder_named_after_its_file(desk):
    desk.file(FIELD[:2], name="my files/cup.toml", deals=1)
    table = desk.arena("tournament", "my files/cup.toml").stdout
    assert re.search(r"Rank .*Bot +Rating +mu ± sigma +Games +Wins +Faults", table)
    assert "\x1b" not in table
    assert max(map(len, table.splitlines())) <= 80
    assert desk.ranking("runs/cup")["games"] == 2


@pytest.mark.slow
def test_the_demonstration_runs_from_any_folder_and_leaves_nothing(desk):
    ranking = json.loads(desk.arena("tournament", "--format", "json").stdout)
    assert ranking["ranking"][-1]["bot"] == "random"
    assert list(desk.path.iterdir()) == []
    desk.assert_nothing_left()


@pytest.mark.slow
@pytest.mark.parametrize(
    "file", sorted((ROOT / "tournaments").glob("*.toml")), ids=lambda it: it.stem
)
def test_each_ready_file_plays_without_a_fault_and_has_no_seed(desk, file):
    text = file.read_text()
    assert not re.search(r"(?m)^seed", text)
    desk.write("t.toml", re.sub(r"(?m)^deals = \d+", "deals = 1", text))
    desk.arena("tournament", "t.toml", "--out", "run")
    runs = [it.parent for it in (desk.path / "run").rglob("run.sqlite")]
    assert runs
    assert all(desk.export(it) and not desk.faults(it) for it in runs)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "players"), [(BUNNIES, 3), (BUNNIES, 6), (JOKERS, 5), (JOKERS, 7)]
)
def test_large_tables_give_every_bot_every_seat(desk, game, players):
    bots = [builtin("greedy", f"bot {number}") for number in range(players)]
    desk.play(bots, game=game, players=players, deals=1)
    seats = {(bot, seat) for it in desk.export() for seat, bot in enumerate(it["bots"])}
    assert len(seats) == players**2
    assert desk.faults() == []


def test_workers_that_were_started_ahead_end_with_a_command_that_never_needs_them(desk):
    with desk.start("tournament", "missing.toml") as command:
        assert command.wait() == 2
        assert desk.processes() == []

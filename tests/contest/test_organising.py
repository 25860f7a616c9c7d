"""A served contest, on which its organiser and its entrants act."""

import re
import signal
import sys
from contextlib import closing

import pytest

from tests.contest.server import Server, script
from tests.games.plugins import HUNT, install
from tests.support import builtin, by_bot, needs_linux, wait_for
from tests.workers.cluster.dask_cluster import DaskCluster

pytestmark = [pytest.mark.slow, needs_linux]


def health(server):
    return server.get("api/v1/health").json()


def test_an_organiser_acts_without_stopping_the_server(desk):
    with Server(desk, [builtin("greedy")]).start("--final-deals", 3) as server:
        for name in ("Ada", "Bo", "Zebulon"):
            server.send(name, script(f"print('a line of {name}')"))
        server.settled(Ada=1, Bo=1, Zebulon=1)

        desk.arena("disqualify", "run", "Bo", "--reason", "copied")
        server.board_where(lambda it: by_bot(it)["Bo"]["status"] == "disqualified")
        assert "copied" in server.post("Bo", script()).json()["error"]
        desk.arena("contest", "pause", "run")
        server.verdict(server.send("Ada", script()))
        server.form("commands", "organiser", action="undo", entrant="Bo")
        wait_for(lambda: "queued" not in server.get("organiser.html", "organiser").text)
        assert (health(server)["status"], by_bot(desk.ranking())["Ada"]["version"]) == ("paused", 1)
        server.form("commands", "organiser", action="resume")
        assert server.settled(Ada=2)["Bo"]["status"] == "ok"

        desk.arena("contest", "erase", "run", "Zebulon", "--yes")
        server.board_where(lambda it: "Zebulon" not in by_bot(it))
        assert server.get("api/v1/me", "Zebulon").status_code == 401
        assert not any("Zebulon" in page.text for page in server.crawl().values())
        assert not any(b"Zebulon" in it.read_bytes() for it in server.folder.glob("*.sqlite*"))
        assert "Verified" in desk.read("verify", "run")
        server.send("Bo", script())
        rows = server.settled(Bo=2)
        assert (rows["Bo"]["games"], rows["erased 1"]["games"]) == (8, 8)

        server.form("commands", "organiser", action="disqualify", entrant="Bo", reason="again")
        old = desk.export()
        desk.write("t.toml", "clock = 5")
        assert "t.toml" in desk.refused("contest", "season", "run")
        server.rewrite([builtin("random")], clock={"move_ms": 500})
        desk.arena("contest", "season", "run")
        server.board_where(lambda it: "random" in by_bot(it))
        rows = server.settled(Ada=2, Bo=2)
        assert set(rows) == {"Ada", "Bo", "random"} and "(again)" in rows["Bo"]["reason"]
        assert server.get("api/v1/contest").json()["clock"]["move_ms"] == 500
        assert desk.export("run/seasons/1") == old

        server.stop(signal.SIGKILL)
        server.start()
        desk.arena("contest", "deadline", "run", "now", "--yes")
        assert server.board_where(lambda it: it["phase"] == "finished")["games"] == 2 * 3
        assert "Ada" in server.get("open/index.html").text
    log = desk.arena("contest", "log", "run").stdout
    assert ("organiser,undo,Bo" in log, "on the command line" in log) == (True, True)


def test_a_version_that_is_disqualified_in_play_gives_way_also_at_the_deadline(desk):
    """The bad version passes its check, since the flaw needs many games in one process."""
    flaw = "games.add(turn.game_id); len(games) > 12 and os._exit(3)"
    keys = {"deals": 40, "concurrency": 1, "disqualify": {"fault_share": 0.01}}
    with Server(desk, [builtin("greedy")], **keys).start("--final-deals", 2) as server:
        server.verdict(server.send("Ada", script()))
        server.settled(Ada=1)
        bad = server.send("Ada", script(flaw, before="games = set()"))
        desk.arena("contest", "deadline", "run", "now", "--yes")
        ada = by_bot(server.board_where(lambda it: it["phase"] == "finished"))["Ada"]
        assert (ada["version"], ada["status"]) == (3, "ok")
        assert server.submission(bad)["disqualified"]
        assert server.submission(bad + 1)["copy_of"] == 1
        assert "disqualified" in server.get("submissions.html", "Ada").text


def test_an_entrant_compares_versions_puts_one_back_and_practises(desk):
    install(desk, "nim")
    best = "return str(turn.data['left'] % 3 or 1)"
    talk = "print('own line in', turn.game_id); turn.note('own note')"
    with Server(desk, game="nim", deals=40).start("--practice-games", 6) as server:
        server.send("Bo", script("print('a line of Bo'); turn.note('a note of Bo')"))
        first = server.send("Ada", script(f"{talk}; {best}"))
        server.settled(Ada=1, Bo=1)
        server.send("Ada", script())
        server.settled(Ada=2)
        assert "Version 2 is <b>worse</b>" in server.get("progress.html", "Ada").text
        assert server.form(f"submissions/{first}/put-back", "Bo").status_code == 404
        server.form(f"submissions/{first}/put-back", "Ada")
        server.settled(Ada=3)
        assert "Version 3 is <b>better</b>" in server.get("progress.html", "Ada").text

        ranked = desk.export()
        assert server.form("practice", "Ada", rival="Bo", games=4).status_code == 303
        pages = wait_for(
            lambda: re.findall(r"practice/\d+.html", server.get("progress.html", "Ada").text)
        )
        text = "".join(server.get(it, "Ada").text for it in pages)
        assert (len(pages), "own line" in text, "own note" in text) == (4, True, True)
        assert "of Bo" not in text
        for page in (server.get(it, "Ada").text for it in pages):
            assert len(set(re.findall(r"line in (\w+)", page))) == 1
        assert server.get(pages[0], "Bo").status_code == 404
        assert server.form("practice", "Ada", rival="Bo", games=4).status_code == 429
        assert desk.export() == ranked

        games = re.findall(r'href="(output.html[^"]+)"', server.get("output.html", "Ada").text)
        one = server.get(games[0].replace("&amp;", "&"), "Ada").text
        assert len(games) == 2 * 2 * 40 and "own line in" in one
        assert server.get(games[0].replace("&amp;", "&"), "Bo").status_code == 404


def test_a_cluster_plays_a_sampled_ladder_and_a_race(desk, tmp_path_factory):
    house = [builtin("greedy"), *(builtin("random", f"random{it}") for it in range(3))]
    with (
        closing(DaskCluster(desk, tmp_path_factory.mktemp("dask"))) as dask,
        Server(desk, house, players=3, deals=8, top=1) as server,
    ):
        dask.start_scheduler()
        server.start("--scheduler", dask.address, "--ladder-games", 24, "--final-deals", 4)
        server.verdict(server.send("Ada", script()))
        assert health(server)["games_played"] == 0 < health(server)["games_waiting"]
        dask.add_worker("first")
        server.settled(Ada=1)
        server.send("Ada", script("return turn.legal[-1]"))
        assert server.settled(Ada=2)["Ada"]["games"] == server.ranking()["ladder_games"] == 24
        server.send("Bo", script())
        server.settled(Bo=1)
        desk.arena("contest", "erase", "run", "Bo", "--yes")
        server.send("Ada", script())
        assert server.settled(Ada=3, **{"erased 1": 1})["Ada"]["games"] == 24
        desk.arena("contest", "deadline", "run", "now", "--yes")
        assert server.board_where(lambda it: it["phase"] == "finished")["top"] == 1
    assert all("Verified" in desk.read("verify", it) for it in ("run", "run/final"))


def test_a_stranger_installs_arena_and_the_game_with_the_command_on_the_page(
    desk, tmp_path_factory
):
    install(desk, "nim")
    desk.write(
        "installed/nim_plugin-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true"
    )
    home = tmp_path_factory.mktemp("home")
    with Server(desk, game="nim", clock={"move_ms": 321}).start("--share-game") as server:
        page = server.get("contest.html").text
        (home / "contest.toml").write_text(server.get("install/contest.toml").text)
        (kit := home / "python-bot.zip").write_bytes(server.get("kits/python.zip").content)
        commands = [
            re.sub("<.*?>", "", it).replace("URL/", server.url)
            for it in re.findall(r'(?s)<pre id="(?:install|try)">(.*?)</pre>', page)
        ]
        commands.insert(1, f"python -m zipfile -e {kit} .")
        lines = [
            f"cd {home}",
            "unset PYTHONPATH",
            f"{sys.executable} -m venv v",
            ". v/bin/activate",
        ]
        done = desk.shell(
            ["sh", "-ec", "\n".join([*lines, *commands]) + " --max-deals 4 || [ $? != 2 ]"]
        )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "321" in done.stdout and "python-bot" in done.stdout


def test_a_contest_is_played_in_teams(desk):
    install(desk, "hunt", HUNT)
    house = [builtin("random", f"random{it}") for it in range(3)]
    with Server(desk, house, game="hunt", players=3, teams=True, deals=8) as server:
        server.start("--ladder-games", 16, "--final-deals", 2)
        server.send("Ada", script("turn.note(f'seat {turn.seat}'); return '3'"))
        assert server.settled(Ada=1)["Ada"]["games"] >= server.ranking()["ladder_games"] == 16
        assert "teams = true" in server.get("install/contest.toml").text
        server.form("practice", "Ada", rival="random0", games=2)
        wait_for(lambda: "practice/2.html" in server.get("progress.html", "Ada").text)
        desk.arena("contest", "deadline", "run", "now", "--yes")
        assert server.board_where(lambda it: it["phase"] == "finished")["games"] == 6 * 2 * 2
    assert all("Verified" in desk.arena("verify", it).stdout for it in ("run", "run/final"))

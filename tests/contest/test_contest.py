"""Whole contests, with real bots, deadlines and kills."""

import signal
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import psutil
import pytest

from arena.contest.db import ContestDb
from arena.tournament.play import owner_of
from tests.contest.server import SANDBOX, Server, built_by, move_deadline, script, store, zipped
from tests.support import builtin, by_bot, needs_linux, needs_sandbox, wait_for

pytestmark = [pytest.mark.slow, needs_linux]

SLOW = script("time.sleep(0.004)")
HANGING_BUILD = built_by("import time; time.sleep(100)")


def test_a_contest_runs_from_submissions_to_a_final_that_can_be_audited(desk):
    with Server(desk, [builtin("greedy")]).start("--final-deals", 3) as server:
        desk.arena("new", "python", "mine")
        desk.env["ARENA_TOKEN"] = desk.arena("token", "issue", "run", "Ada").stdout
        assert (
            "version 1, is playing" in desk.arena("submit", "mine", "--server", server.url).stdout
        )
        server.send("Bo", script())
        server.settled(Ada=1, Bo=1)
        before = desk.export()

        desk.write("broken.py", "raise SystemExit('no cards today')")
        failed = desk.arena("submit", "broken.py", "--server", server.url, code=1)
        assert "no cards today" in failed.stdout
        desk.write("broken.py", "1 / 0")
        failed = desk.arena("submit", "broken.py", "--server", server.url, code=1)
        assert 'File "bot.py", line 1' in failed.stdout
        server.send("Bo", script("return turn.legal[-1]"))
        assert server.settled(Ada=1, Bo=2)["Bo"]["games"] == 8
        after = desk.export()
        kept = [game for game in before if "Bo" not in game["bots"]]
        assert [game for game in after if game in before] == kept != []
        assert {it["deal"] for it in before} & {it["deal"] for it in after} == {
            it["deal"] for it in kept
        }

        server.send("Cy", built_by("import time; time.sleep(2)"))
        move_deadline(ContestDb(server.folder), "now")
        assert server.post("Bo", script()).status_code == 409
        result = server.board_where(lambda it: it["phase"] == "finished")
        versions = {name: row["version"] for name, row in by_bot(result).items()}
        assert versions == {"greedy": 1, "Ada": 1, "Bo": 2, "Cy": 1}
        assert result["games"] == desk.ranking("run/final")["games"] == 6 * 3 * 2
        assert not {it["deal"] for it in desk.export("run/final")} & {it["deal"] for it in after}
        wait_for(lambda: "The final is over" in server.log)
        assert "Ada: 0 faults" in server.get("api/v1/submissions/1/log", "organiser").text

        assert "open phase of a contest" in desk.ranking()["warnings"][0]
        assert "open phase" not in str(desk.ranking("run/final")["warnings"])
        page = server.get("submissions/1.html", "organiser").text
        assert ("played the final" in page, " in the final, after" in page) == (True, True)
        assert "Submissions closed at <time" in server.get("submissions.html", "Bo").text
        assert "arena submit" not in server.get("contest.html").text

        desk.read("disqualify", "run/final", "Cy", "--reason", "copied", "--yes")
        server.board_where(lambda it: by_bot(it)["Cy"]["status"] == "disqualified")
        assert server.stop(signal.SIGINT) == 130
    desk.assert_nothing_left()
    assert desk.read("reveal", "run") != desk.read("reveal", "run/final")
    for run in ("run", "run/final"):
        assert "Verified" in desk.read("verify", run)
        assert "Bo: 0 faults" in desk.read("logs", run, "Bo")
        desk.read("report", run, "--out", str(desk.path / "site"))
    with server.start():
        assert server.ranking()["phase"] == "finished"


def test_a_contest_by_score_ranks_its_ladder_so_and_ends_in_a_race(desk):
    keys = {"objective": "score", "top": 1, "opening_moves": 1}
    with Server(desk, [builtin("greedy")], **keys).start("--final-deals", 500) as server:
        server.send("Ada", script())
        server.send("Bo", script())
        scores = [row["mean_score"] for row in server.settled(Ada=1, Bo=1).values()]
        assert scores == sorted(scores, reverse=True)
        assert "identical" not in server.get("index.html").text + str(server.ranking())
        assert "Identical sources: <bdi>Bo" in server.get("organiser.html", "organiser").text
        assert "Your mean score decides" in server.get("contest.html").text
        move_deadline(ContestDb(server.folder), "now")
        result = server.board_where(lambda it: it["phase"] == "finished")
    assert (result["objective"], result["settled"]) == ("score", True)
    assert (result["ranking"][0]["bot"], result["games"] < 3000) == ("greedy", True)


def stop(server, how, processes):
    code = server.stop(how)
    wait_for(lambda: not any(map(is_alive, processes)), 20)
    server.desk.assert_nothing_left()
    return code


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def descendants(server, word):
    """Empty until one of them has this word in its command."""
    try:
        found = psutil.Process(server.process.pid).children(recursive=True)
        return found if any(word in " ".join(it.cmdline()) for it in found) else []
    except psutil.Error:
        return []


@pytest.mark.parametrize("sandbox", sorted({SANDBOX, "off"}))
def test_a_kill_while_building_loses_no_submission_and_leaves_no_process(desk, sandbox):
    with Server(desk, sandbox=sandbox).start() as server:
        first = server.send("Ada", built_by("import time; time.sleep(3)"))
        building = wait_for(lambda: descendants(server, "build.py"))
        second = server.send("Ada", script())
        stop(server, signal.SIGKILL, building)
        server.start()
        assert [server.verdict(it)["state"] for it in (second, first)] == ["playing", "replaced"]
        server.settled(Ada=2)


def test_a_kill_while_playing_loses_no_game_in_the_standing_run_or_in_the_final(desk):
    store(desk.path / "run", "Ada", SLOW.encode())
    with Server(desk, deals=12).start() as server:
        for run, flags in [("run", ()), ("run/final", ("--deadline", "now"))]:
            wait_for(lambda run=run: desk.stored_games(run))
            stop(server, signal.SIGKILL, wait_for(lambda: descendants(server, "bot.py")))
            before = desk.export(run)
            assert 0 < len(before) < 24
            server.start(*flags)
            wait_for(lambda run=run: desk.stored_games(run) == 24)
            assert all(game in desk.export(run) for game in before)
            assert (desk.faults(run), "Verified 24 games" in desk.read("verify", run)) == ([], True)
            move_deadline(ContestDb(server.folder), "now")
        server.board_where(lambda it: it["phase"] == "finished")


def test_bad_submissions_stop_neither_the_queue_nor_the_games_and_show_nothing(desk):
    # The check asks it far fewer times.
    late_crash = script(
        "sys.exit('a secret') if next(asked) > 400 else 0", "asked = iter(range(10**9))"
    )
    bad = [
        b"PK not a zip",
        zipped({"../escape.py": ""}),
        zipped({"bot.toml": "command = 5"}),
        zipped({"bot.toml": 'command = ["python", "bot.py"]\ngames = ["bad-bunnies"]'}),
        script("return 'no such action'"),
    ]
    with Server(desk, deals=40, disqualify={"min_faults": 1, "fault_share": 0}).start() as server:
        hanging = server.send("troll", HANGING_BUILD)
        server.send("troll", HANGING_BUILD)
        numbers = [server.send("clumsy", it) for it in bad]
        server.send("crasher", late_crash)
        server.send("Ada", script())
        for number in numbers:
            assert server.verdict(number)["state"] == "rejected"
        rows = server.settled(Ada=1, crasher=1)
        assert (rows["Ada"]["status"], rows["crasher"]["status"]) == ("ok", "disqualified")
        assert "the last by" not in rows["crasher"]["reason"]
        assert "a secret" not in server.get(rows["crasher"]["page"]).text
        assert server.submission(hanging)["state"] == "building"
        assert (
            stop(server, signal.SIGTERM, wait_for(lambda: descendants(server, "build.py"))) == 130
        )


@needs_sandbox
def test_no_build_and_no_bot_can_read_the_contest_or_a_rival_and_old_builds_go(desk, cache):
    with Server(desk).start() as server:
        server.verdict(server.send("Ada", script(before="# a rival's source")))
        (rival,) = cache.glob(f"contests/{owner_of(server.folder)}/builds/*/bot.py")
        paths = [rival, desk.path / "t.toml", *server.folder.glob("*.sqlite")]
        assert len(paths) == 4
        prying = f"import os\nassert not any(map(os.path.exists, {list(map(str, paths))}))\n"
        manifest = 'build = ["python", "build.py"]\ncommand = ["python", "bot.py"]'
        archive = zipped(
            {"bot.toml": manifest, "build.py": prying, "bot.py": script(before=prying)}
        )
        assert server.verdict(server.send("spy", archive))["state"] == "playing"
        assert server.settled(Ada=1, spy=1)["spy"]["faults"] == 0

        server.send("Ada", script())
        wait_for(lambda: not rival.exists())


def test_parts_that_die_are_started_again(desk):
    with Server(desk).start() as server:
        number = server.send("Ada", built_by("import time; time.sleep(2)"))
        wait_for(lambda: descendants(server, "build.py"))
        for helper in psutil.Process(server.process.pid).children():
            helper.kill()
        wait_for(lambda: server.get("api/v1/health").status_code == 503)
        assert server.verdict(number)["state"] == "playing"
        server.settled(Ada=1)
        assert server.get("api/v1/health").is_success


def test_a_deadline_is_kept_and_a_contest_without_a_table_can_be_extended(desk):
    with Server(desk, []).start("--deadline", "now") as server:
        assert (server.ranking()["phase"], server.ranking()["ranking"]) == ("closed", [])
        assert desk.read("ranking", "run", "--format", "csv").startswith("rank,bot")
        assert "0 games" in desk.read("ranking", "run")
        server.stop()
        later = (datetime.now(UTC) + timedelta(days=1)).strftime("%Y-%m-%dT%H:%M:%SZ")
        server.start("--deadline", later).stop()
        facts = server.start().get("api/v1/contest").json()
        assert (facts["phase"], facts["deadline"]) == ("open", later)


def test_it_refuses_to_start_without_the_sandbox_or_on_a_run_that_does_not_fit(desk):
    desk.env["PYTHONOPTIMIZE"] = "1"  # No check may depend on an assert.
    serve = ("serve", "t.toml", "--out", "run", "--port", 0)
    bots = [builtin("greedy"), builtin("random")]
    desk.play(bots, sandbox="off")
    assert "holds a tournament's run" in desk.refused(*serve)
    contest_db = desk.write("run/contest.sqlite", "")
    assert "a run with a typed seed" in desk.refused(*serve)
    contest_db.unlink()
    desk.play(bots, "--fresh", sandbox="off", seed=None)
    contest_db.touch()
    desk.file(bots, sandbox="off", players=3)
    assert "players was 2 and is now 3" in desk.refused(*serve)
    desk.arena("token", "issue", "other", "Greedy")
    assert "a token was issued for the name 'greedy'" in desk.refused(*serve, "--out", "other")
    desk.file(bots)
    desk.env["ARENA_PORTABLE"] = "1"
    assert 'put sandbox = "off" in t.toml' in desk.arena(*serve, code=1).stderr


@pytest.mark.parametrize("workers", [2, 4])
def test_a_contest_plays_every_game_though_faults_cut_its_jobs_short(desk, workers):
    illegal = desk.bot("illegal", "if turn.seat == 0: return 'no such action'")
    keys = {"concurrency": workers, "deals": 8, "disqualify": {"fault_share": 1.0}}
    with Server(desk, [illegal, builtin("random")], **keys).start() as server:
        rows = server.settled(illegal=1)
    assert (rows["illegal"]["games"], rows["illegal"]["status"]) == (16, "ok")
    assert rows["illegal"]["faults"] > 0


def test_a_contest_plays_out_on_four_workers_and_a_new_bot_restarts_none(desk):
    def workers():
        family = psutil.Process(server.process.pid).children(recursive=True)
        return {it.pid for it in family if is_worker(it)}

    def is_worker(process):
        with suppress(psutil.Error):
            return "arena.workers.worker" in process.cmdline()

    house = [builtin("random"), builtin("greedy")]
    keys = {"concurrency": 4, "deals": 12, "players": 3, "clock": {"move_ms": 1000}}
    with Server(desk, house, **keys).start("--final-deals", 2) as server:
        server.send("Ada", SLOW)
        server.settled(Ada=1)
        first = workers()
        assert len(first) == 4
        server.verdict(server.send("Bo", SLOW))
        server.board_where(lambda it: by_bot(it).get("Bo", {}).get("games"))
        server.send("Ada", script("return turn.legal[-1]"))
        rows = server.settled(Ada=2, Bo=1)
        assert {(row["games"], row["faults"]) for row in rows.values()} == {(3 * 12 * 3, 0)}
        assert workers() == first
        move_deadline(ContestDb(server.folder), "now")
        assert server.board_where(lambda it: it["phase"] == "finished")["games"] == 4 * 2 * 3
    assert all("Verified" in desk.read("verify", run) for run in ("run", "run/final"))
    desk.assert_nothing_left()


def test_an_upload_that_outlasts_its_token_and_a_garbled_origin_are_refused(desk):
    def body():
        yield b"# the first part\n"
        time.sleep(1)
        server.users.revoke(["Ada"])
        yield script().encode()

    with Server(desk).start() as server:
        path = "api/v1/submissions?filename=bot.py"
        assert server.ask("POST", path, "Ada", content=body()).status_code == 401
        assert server.get("api/v1/submissions", "organiser").json() == {"submissions": []}
        for more in ({}, {"Sec-Fetch-Site": "same-origin"}):
            headers, form = {"Origin": "http://["} | more, {"token": server.token("Bo")}
            assert server.ask("POST", "sign-in", headers=headers, data=form).status_code == 403


def test_an_entrant_whom_the_organiser_has_disqualified_cannot_upload(desk):
    rules = desk.write("rules.md", "[a](http://example.org/a) [b](mailto:b@example.org)")
    with Server(desk).start() as server:
        server.send("Ada", script())
        server.settled(Ada=1)
    desk.read("disqualify", "run", "Ada", "--reason", "copied")
    with server.start("--rules", rules):
        refused = server.post("Ada", script())
        assert (refused.status_code, "copied" in refused.json()["error"]) == (403, True)
        assert server.get("api/v1/me", "Ada").json()["refusal"] == refused.json()["error"]
        page = server.get("docs/rules.html").text
        assert ('href="http://example.org/a"' in page, 'href="mailto:b@' in page) == (True, True)

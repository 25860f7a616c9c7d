import os
import re
import shutil
import signal
import socket
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import psutil
import pytest

from arena.formats import format_of
from arena.model.listener import Listener
from arena.sources.bundle import read_bundle
from arena.sources.entrant import Entrant
from arena.store.reader import read_run
from arena.store.records import Fingerprint
from arena.store.writer import locked
from arena.tournament.backends import open_backend
from arena.tournament.coordinator import Coordinator
from arena.tournament.entrants import find_entrants
from arena.tournament.plan import define
from arena.tournament.play import build_bots
from arena.tournament.policies.fair_share import FairShare
from arena.tournament.resume import enter_version
from arena.tournament.settings import read_tournament
from tests.sandbox.machines import become
from tests.support import (
    BUNNIES,
    HAS_SANDBOX,
    ROOT,
    builtin,
    by_bot,
    needs_linux,
    needs_sandbox,
    wait_for,
)
from tests.tournament.skilled import of_the_games
from tests.transports.bots import shell_bot
from tests.workers.cluster.dask_cluster import DaskCluster

pytestmark = needs_linux
slow = pytest.mark.slow

RANDOM = "return turn.rng.choice(turn.legal)"
UNHURRIED = f"time.sleep(0.003)\n{RANDOM}"


@pytest.fixture
def idle_dask(desk, tmp_path_factory):
    with closing(DaskCluster(desk, tmp_path_factory.mktemp("dask"))) as cluster:
        yield cluster


@pytest.fixture
def dask(idle_dask):
    idle_dask.start_scheduler()
    return idle_dask


def play_on(dask, desk, bots, out="run", **keys):
    return desk.play(bots, "--scheduler", dask.address, out=out, **keys)


def begin_on(dask, desk, bots, **keys):
    desk.file(bots, **keys)
    flags = ["--out", "run", "--format", "json", "--scheduler", dask.address]
    return desk.start("tournament", "t.toml", *flags)


def built_bot(desk, build='["python", "make.py"]'):
    desk.bot("built", RANDOM, before="import made\nprint(os.getcwd())")
    desk.write("built/make.py", "open('made.py', 'w').close()")
    desk.write("built/bot.toml", f'build = [{build}]\ncommand = ["python", "bot.py"]')
    return {"name": "built", "path": "built"}


def other_arena(tmp_path):
    """A folder for PYTHONPATH, with an arena of the same version number and other code."""
    for name in ("arena", "bots"):
        shutil.copytree(ROOT / name, tmp_path / "other" / name)
    with (tmp_path / "other/arena/referee/game.py").open("a") as code:
        code.write("# a later commit\n")
    return str(tmp_path / "other")


@slow
def test_a_cluster_plays_the_games_of_a_local_run_with_every_kind_of_bot(dask, desk):
    dask.add_worker("one")
    dask.add_worker("two")
    desk.write("reader/data/choice.txt", "-1")
    act = "return turn.legal[int(open('data/choice.txt').read()) * int(os.environ['SIGN'])]"
    reader = desk.bot("reader", act) | {"env": {"SIGN": "1"}}
    bots = [builtin("greedy"), reader, built_bot(desk), shell_bot(desk, "lines")]
    there = play_on(dask, desk, bots, deals=5)
    here = desk.play(bots, out="local", deals=5)
    assert desk.export("run", "--steps") == desk.export("local", "--steps")
    assert [(it["bot"], it["mu"], it["faults"]) for it in there["ranking"]] == [
        (it["bot"], it["mu"], 0) for it in here["ranking"]
    ]
    assert there["sandbox"] == ("on" if HAS_SANDBOX else "off")
    if HAS_SANDBOX:
        homes = {Path(line).parent for line in desk.printed("built")}
        assert homes == {dask.cache_of(name) / "builds" for name in ("one", "two")}
    dask.assert_no_bot_left()


@slow
def test_a_worker_receives_and_builds_a_bot_once_and_again_when_it_changes(dask, desk):
    dask.add_worker("one")

    def marks():
        return {it: it.stat().st_mtime_ns for it in dask.cache_of("one").glob("*/*.done")}

    bots = [builtin("random"), built_bot(desk)]
    play_on(dask, desk, bots)
    first = marks()
    assert sorted(it.parent.name for it in first) == ["builds", "transfers"]
    play_on(dask, desk, bots, out="second")
    assert marks() == first
    desk.write("built/notes.txt", "new")
    play_on(dask, desk, bots, out="third")
    assert len(marks()) == 4


@slow
@pytest.mark.parametrize("sandbox", ["auto", "off"])
def test_a_killed_worker_costs_no_game_and_leaves_no_bot(dask, desk, sandbox):
    doomed = dask.add_worker("one")
    dask.add_worker("two")
    bots = [desk.bot("a", UNHURRIED), desk.bot("b", UNHURRIED), builtin("random")]
    with begin_on(dask, desk, bots, deals=40, sandbox=sandbox) as run:
        wait_for(lambda: desk.stored_games() > 20)
        doomed.kill()
        _, errors = run.communicate()
    assert run.returncode == 0, errors
    assert "has left the cluster" in errors and "Traceback" not in errors
    desk.play(bots, out="local", deals=40)
    assert desk.export("run", "--steps") == desk.export("local", "--steps")
    dask.assert_no_bot_left()


@slow
def test_a_run_waits_for_workers_and_one_restarted_at_its_address_repeats_nothing(dask, desk):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = ("--worker-port", probe.getsockname()[1])
    bots = [desk.bot("a", UNHURRIED), desk.bot("b", UNHURRIED)]
    with begin_on(dask, desk, bots, deals=60) as run:
        assert "Waiting for a worker" in run.stderr.readline()
        first = dask.add_worker("one", *port)
        wait_for(lambda: desk.stored_games() > 5)
        # Held still, the coordinator does not see the gap, and Dask runs its tasks again.
        run.send_signal(signal.SIGSTOP)
        first.kill()
        first.wait()
        desk.write("a/bot.py", "raise SystemExit('an edit must not reach the run')")
        dask.add_worker("two", *port)
        run.send_signal(signal.SIGCONT)
        _, errors = run.communicate()
    assert run.returncode == 0, errors
    desk.play([desk.bot("a", UNHURRIED), bots[1]], out="local", deals=60)
    assert desk.export() == desk.export("local")


@slow
def test_a_worker_that_joins_plays_and_one_of_another_version_is_left_out(dask, desk, tmp_path):
    dask.add_worker("one")
    act = "time.sleep(0.01)"
    bots = [desk.bot("a", act, before="print(os.getcwd())"), builtin("random")]
    with begin_on(dask, desk, bots, deals=400, game=BUNNIES, sandbox="off") as run:
        wait_for(desk.stored_games)
        dask.add_worker("odd", PYTHONPATH=other_arena(tmp_path))
        warning = next(line for line in run.stderr if "warning" in line)
        assert "has arena" in warning and "it is left out" in warning
        dask.add_worker("two")
        wait_for(lambda: any("/two/arena-" in line for line in desk.printed("a")))
        run.send_signal(signal.SIGINT)
        run.communicate()
    assert run.returncode == 130
    assert not dask.cache_of("odd").exists()
    dask.assert_no_bot_left()


@slow
def test_another_version_at_the_start_is_refused_before_any_game(dask, desk, tmp_path):
    dask.add_worker("one")
    dask.add_worker("odd", PYTHONPATH=other_arena(tmp_path))
    desk.file([builtin("random"), builtin("greedy")])
    error = desk.arena("tournament", "t.toml", "--scheduler", dask.address, code=1).stderr
    assert "the worker at tcp://127.0.0.1:" in error and "has arena" in error
    assert "install the same" in error
    assert not (desk.path / "runs").exists()


@slow
def test_a_bot_that_builds_nowhere_is_out_and_a_worker_without_its_tool_is(dask, desk, tmp_path):
    tool = tmp_path / "tools/bin/maker"
    tool.parent.mkdir(parents=True)
    tool.write_text("#!/bin/sh\n: > made.py\n")
    tool.chmod(0o755)
    dask.add_worker("bare")
    dask.add_worker("equipped", PATH=f"{tool.parent}:{os.environ['PATH']}")
    desk.write("broken/bot.toml", 'build = [["python", "-c", "1/0"]]\ncommand = "python bot.py"')
    bots = [builtin("random"), built_bot(desk, '["maker"]'), {"name": "broken", "path": "broken"}]
    rows = by_bot(play_on(dask, desk, bots, deals=10))
    assert "cannot build built: the program 'maker' is not on PATH" in desk.stderr
    assert "ZeroDivisionError" in desk.stderr
    assert (rows["built"]["games"], rows["built"]["faults"]) == (20, 0)
    assert rows["broken"]["status"] == "disqualified"


@slow
@needs_sandbox
def test_a_worker_without_a_sandbox_plays_only_if_none_has_one(dask, desk):
    dask.add_worker("open", ARENA_PORTABLE="1")
    bots = [builtin("random"), builtin("greedy")]
    desk.file(bots, sandbox="required")
    error = desk.arena("tournament", "t.toml", "--scheduler", dask.address, code=1).stderr
    assert "no worker has a sandbox" in error
    assert play_on(dask, desk, bots, out="open")["sandbox"] == "off"
    assert "bots run with all the rights of the workers" in desk.stderr
    dask.add_worker("safe")
    assert play_on(dask, desk, bots)["sandbox"] == "on"
    assert "has no sandbox" in desk.stderr


@slow
@needs_sandbox
def test_a_worker_without_bubblewrap_builds_and_plays_under_landlock(dask, desk):
    become(desk, "landlock")
    dask.add_worker("plain")
    ranking = play_on(dask, desk, [built_bot(desk), builtin("random")], sandbox="required")
    assert (ranking["sandbox"], ranking["sandbox_kind"], ranking["games"]) == ("on", "landlock", 4)


@slow
@pytest.mark.parametrize("victim", ["coordinator", "scheduler"])
def test_a_run_resumes_locally_after_a_kill_and_the_workers_let_its_bots_go(dask, desk, victim):
    dask.add_worker("one")
    bots = [desk.bot("a", UNHURRIED), desk.bot("b", UNHURRIED)]
    with begin_on(dask, desk, bots, deals=60, sandbox="off") as run:
        wait_for(desk.stored_games)
        (run if victim == "coordinator" else dask.scheduler).kill()
        _, errors = run.communicate()
    if victim == "scheduler":
        assert run.returncode == 1 and "no longer answers" in errors and "Traceback" not in errors
    assert desk.stored_games() < 120
    dask.assert_no_bot_left()
    assert desk.play(bots, deals=60, sandbox="off")["games"] == 120


@slow
def test_faults_on_a_cluster_are_results_with_their_stderr(dask, desk):
    dask.add_worker("one", "--nthreads", "2")
    bots = [desk.bot("a", "raise ValueError('my bug')"), builtin("random"), builtin("greedy")]
    rows = by_bot(play_on(dask, desk, bots, deals=10))
    assert rows["a"]["status"] == "disqualified"
    assert "my bug" in desk.read("logs", "run", "a")
    with read_run(desk.path / "run") as run:
        assert sum("a" not in game.bots for game in run.games()) == 20


@slow
@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_tls_as_the_manual_sets_it_up_admits_only_holders_of_the_key(idle_dask, desk):
    manual = (ROOT / "docs/cluster.md").read_text()
    make, settings = (it.partition("```")[0] for it in manual.split("```sh\n")[2:4])
    env = desk.env | {"HOME": str(desk.path)}
    listed = subprocess.check_output(["sh", "-ec", f"{make}{settings}env"], env=env, text=True)
    plain = desk.env
    desk.env = plain | dict(re.findall(r"(?m)^(DASK_\w+)=(.*)", listed))
    idle_dask.start_scheduler("--protocol", "tls")
    idle_dask.add_worker("one", "--protocol", "tls")
    assert idle_dask.address.startswith("tls://")
    assert play_on(idle_dask, desk, [builtin("random"), builtin("greedy")])["games"] == 4
    desk.env = plain
    error = desk.arena("tournament", "t.toml", "--scheduler", idle_dask.address, code=1).stderr
    assert "cannot reach the scheduler" in error


@pytest.mark.slow
@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"address": "127.0.0.1:1"}, "the network on its clock"),
        ({"command": "python ../b/bot.py", "dir": "a"}, "../b/bot.py is not among the files"),
    ],
)
def test_a_bot_that_cannot_travel_is_refused_before_any_connection(desk, entry, cause):
    desk.bot("a"), desk.bot("b")
    desk.file([builtin("random"), {"name": "mine", **entry}])
    error = desk.refused("tournament", "t.toml", "--scheduler", "no address")
    assert "t.toml" in error and "'mine' cannot play on a cluster" in error and cause in error


@pytest.mark.slow
def test_an_empty_address_does_not_start_a_cluster_of_its_own(desk):
    assert "expected tls://HOST:PORT" in desk.refused("tournament", "--scheduler", "")


@slow
def test_the_policy_of_a_contest_plays_on_a_cluster_and_takes_in_new_versions(
    dask, desk, monkeypatch
):
    worker = psutil.Process(dask.add_worker("one").pid)
    monkeypatch.setenv("ARENA_CACHE", desk.env["ARENA_CACHE"])
    settings = read_tournament(desk.file([builtin("random")], deals=3, sandbox="off"))
    log, referees = Listener(), set()
    uploads = [("a", "print('first')"), ("b", "pass"), ("a", "print('second')")]

    def upload_when_all_is_played():
        referees.update(it.pid for it in worker.children())
        if run.game_count < format_of(run).schedule().game_count:
            return False
        if not uploads:
            return True
        name, act = uploads.pop(0)
        desk.bot(name, act)
        entrant = Entrant(name, read_bundle(desk.path / name, name), Fingerprint({}))
        version = run.bots[name].version + 1 if name in run.bots else 1
        enter_version(run, entrant, version)
        build_bots(run, [entrant], backend, log)
        return False

    house = find_entrants(settings, (), desk.temp, log)
    with ExitStack() as stack:
        backend = stack.enter_context(open_backend(dask.address, settings, house, (), "test", log))
        folder = stack.enter_context(locked(desk.path / "run"))
        folder.create(define(settings, house, log))
        run = stack.enter_context(folder.open())
        enter_version(run, house[0], 1)
        build_bots(run, house, backend, log)
        workers = stack.enter_context(closing(backend.start()))
        Coordinator(run, FairShare(run, log), workers, "off", log).play(upload_when_all_is_played)
    assert len(referees) == 1
    assert (len(desk.export()), desk.faults(), set(desk.printed("a"))) == (18, [], {"second"})
    assert "Verified 30 games" in desk.read("verify", "run")


@slow
def test_a_race_with_openings_drops_the_same_bots_as_on_this_machine(dask, desk):
    bots = [builtin("greedy"), builtin("random"), desk.bot("first"), desk.bot("other", RANDOM)]
    keys = {"top": 1, "deals": 200, "opening_moves": 2, "options": {"hand_size": 5}}
    dask.add_worker("one")
    there, here = play_on(dask, desk, bots, **keys), desk.play(bots, out="local", **keys)
    assert (there["settled"], desk.export()) == (True, desk.export("local"))
    dropped = [[row["dropped_after"] for row in it["ranking"]] for it in (there, here)]
    assert dropped[0] == dropped[1] and any(dropped[0])


@slow
def test_a_cup_with_a_playoff_is_the_same_as_on_this_machine_and_builds_a_bot_once(dask, desk):
    dask.add_worker("one")
    events = [{"name": "pairs"}, {"name": "threes", "players": 3}]
    bots = [builtin("random"), builtin("greedy"), built_bot(desk)]
    keys = {"events": events, "playoff": {"top": 2}}
    there = play_on(dask, desk, bots, **keys)
    assert len(list(dask.cache_of("one").glob("builds/*.done"))) == 1
    assert of_the_games(there) == of_the_games(desk.play(bots, out="here", **keys))
    assert there["playoff"]["settled"]

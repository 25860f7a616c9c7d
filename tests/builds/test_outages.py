"""A package index that is down blames nobody, and no bot can pretend that it is."""

import os

import pytest

from arena.builds import outages
from arena.builds.outages import OutageError, unless_down
from arena.builds.step import BuildError, LimitError
from tests.builds.index import Index, needy_bot, use_index
from tests.contest.server import SANDBOX, Server, script, zipped
from tests.listeners import listening
from tests.support import builtin, by_bot, needs_sandbox, wait_for

FAILED = BuildError("failed", "connection refused")
UP, DOWN = None, "down"


@pytest.mark.parametrize(
    ("builds", "probes", "ending"),
    [
        ([None], [], None),
        ([BuildError("failed", "expected a semicolon")], [], BuildError),
        ([FAILED, None], [UP], None),
        ([FAILED, None], [DOWN, DOWN, UP], None),
        ([FAILED, FAILED], [UP, UP], BuildError),
        ([FAILED], [DOWN] * 3, OutageError),
        ([FAILED, FAILED], [UP, DOWN], OutageError),
        ([LimitError("too slow")], [UP], LimitError),
        ([LimitError("too slow")], [DOWN], OutageError),
    ],
)
def test_a_bot_is_blamed_only_if_the_index_was_up(monkeypatch, builds, probes, ending):
    monkeypatch.setattr(outages, "sleep", lambda _: None)
    builds, probes, raised = list(builds), list(probes), None

    def build():
        if error := builds.pop(0):
            raise error

    try:
        unless_down("mine", build, lambda: probes.pop(0))
    except (BuildError, OutageError) as error:
        raised = type(error)
    assert (raised, builds, probes) == (ending, [], [])


@pytest.mark.slow
def test_a_class_waits_for_the_index_and_a_name_that_breaks_it_is_only_that_bot_s_fault(desk):
    index = Index()
    needy_bot(desk, "in/ada")
    desk.file([builtin("random")], submissions="in", seed=None, sandbox=SANDBOX, deals=1)
    with listening(lambda it: (503, b"") if "trap" in it.path else index(it)) as host:
        use_index(desk, f"http://{host}")
        index.is_down = True
        error = desk.arena("tournament", "t.toml", "--out", "run", code=1).stderr
        assert "ada cannot be built while the package index is down" in error and "503" in error
        assert by_bot(desk.ranking())["ada"]["status"] == "ok"
        index.is_down = False
        needy_bot(desk, "in/eve", "trap")
        desk.arena("tournament", "t.toml", "--out", "run")
    rows = by_bot(desk.ranking())
    assert (rows["ada"]["games"], rows["eve"]["status"]) == (2, "disqualified")


@needs_sandbox
@pytest.mark.slow
@pytest.mark.parametrize("network", [False, True])
def test_only_the_kit_s_own_download_tells_that_a_registry_is_down(desk, network):
    """This npm downloads while its file `up` exists. The bot's build always claims an outage."""
    lines = [
        "#!/bin/sh",
        f'test "$1" != ci && test -f {desk.path}/node/up && exit',
        "echo ECONNRESET",
    ]
    desk.write("node/bin/npm", "\n".join([*lines, "exit 1"])).chmod(0o755)
    desk.env |= {"PATH": f"{desk.path}/node/bin:{os.environ['PATH']}"}
    desk.write("liar/bot.toml", 'build = "npm ci"\ncommand = "true"')
    bots, keys = [{"path": "liar"}, builtin("random")], {"build": {"network": network}}
    if network:  # The kit is then in the cache, and only the bot's own download fails.
        (up := desk.path / "node/up").touch()
        desk.play(bots, out="first", **keys)
        up.unlink()
    desk.file(bots, **keys)
    assert "index is down" in desk.arena("tournament", "t.toml", "--out", "run", code=1).stderr
    (desk.path / "node/up").touch()
    assert by_bot(desk.play(bots, **keys))["liar"]["status"] == "disqualified"


@pytest.mark.slow
def test_an_upload_waits_for_the_index_while_others_are_checked(desk):
    upload = zipped({"bot.py": script(before="import tiny"), "requirements.txt": "tiny"})
    with listening(index := Index()) as host:
        use_index(desk, f"http://{host}")
        index.is_down = True
        with Server(desk).start() as server:
            waiting = server.send("Ada", upload)
            (verdict,) = wait_for(lambda: server.submission(waiting)["verdicts"])
            assert (verdict["status"], "not your fault" in verdict["summary"]) == ("warning", True)
            assert server.verdict(server.send("Bo", script()))["state"] == "playing"
            index.is_down = False
            assert server.verdict(waiting)["state"] == "playing"

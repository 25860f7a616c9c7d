"""A contest goes on past a bot that fails to start, and past rules that break now and then."""

import pytest

from arena.store.reader import read_run
from tests.contest.server import Server, script
from tests.games.plugins import BREAKS_AT_SEVEN, install
from tests.support import by_bot

pytestmark = pytest.mark.slow


def test_a_submission_that_cannot_start_says_so_and_is_back_after_a_restart(desk):
    doom = desk.path / "doom"
    with Server(desk, sandbox="off", concurrency=1).start() as server:
        number = server.send("Ada", script(before=f"assert not os.path.exists({str(doom)!r})"))
        server.settled(Ada=1)
        server.stop()
        doom.touch()
        server.rewrite([{"builtin": "random"}], sandbox="off", concurrency=1, deals=4)
        server.start()
        assert "could not start" in server.reaches(number, "disqualified")["disqualified"]
        assert (
            "aria-current"
            not in server.get(f"submissions/{number}.html", "Ada").text.partition("<main")[2]
        )
        server.stop()
        doom.unlink()
        server.start().reaches(number, "playing")
        server.board_where(lambda it: by_bot(it)["Ada"]["status"] == "ok")
        ada = server.settled(Ada=1)["Ada"]
        assert (ada["games"], ada["faults"]) == (8, 0)
    desk.read("verify", "run")


def test_the_ladder_settles_and_the_final_ends_without_the_deals_that_break(desk):
    install(desk, "nim", BREAKS_AT_SEVEN)
    with Server(desk, game="nim", deals=20).start("--final-deals", 20) as server:
        server.send("Ada", script())
        server.settled(Ada=1)
        desk.arena("contest", "deadline", "run", "now", "--yes")
        server.board_where(lambda it: it["phase"] == "finished")
        assert not any(
            "KeyError" in page.text
            for page in server.crawl().values()
            if "html" in page.headers["content-type"]
        )
    left_out = []
    for folder in ("run", "run/final"):
        with read_run(desk.path / folder) as run:
            assert run.game_count == 2 * (20 - len(run.left_out()))
            left_out += run.left_out()
        desk.arena("verify", folder)
    assert left_out

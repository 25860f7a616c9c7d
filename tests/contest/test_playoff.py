"""A served contest that ends in a playoff."""

import pytest

from arena.contest.settings import check_for_contest
from arena.model.errors import InputError
from arena.tournament.settings import read_tournament
from tests.contest.server import PAUSE, Server, script
from tests.support import builtin, by_bot, needs_linux, wait_for


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"schedule": "knockout"}, r"add a \[playoff\]"),
        ({"playoff": {"top": 2}, "players": 3}, "needs two sides at a table, not 3"),
        ({"playoff": {"top": 2, "event": "pairs"}}, "is for a cup"),
    ],
)
def test_a_playoff_that_could_not_be_played_is_refused_at_the_start(desk, keys, message):
    with pytest.raises(InputError, match=message):
        check_for_contest(read_tournament(desk.file([builtin("random")], **keys)))


@pytest.mark.slow
@needs_linux
def test_the_best_of_the_final_play_off_and_the_organisers_commands_reach_the_playoff(desk):
    def finalists_are(*names):
        page = server.get("index.html").text.partition('id="bracket"')[2].partition("</section>")[0]
        return "has won." in page and all(f"<bdi>{it}</bdi>" in page for it in names)

    keys = {"title": "Spring open", "playoff": {"top": 2, "deals": 2, "extra_deals": 1}}
    with Server(desk, [], **keys).start("--final-deals", 3) as server:
        for name in ("Ada", "Bob", "Zebulon"):
            server.send(name, script())
        server.settled(Ada=1, Bob=1, Zebulon=1)
        assert "best 2 then play a knockout" in server.get("contest.html").text
        desk.arena("contest", "deadline", "run", "now", "--yes")
        first, second, third = by_bot(server.board_where(lambda it: it["phase"] == "finished"))
        wait_for(lambda: finalists_are(first, second), pause=PAUSE)
        pages = server.crawl()
        assert {it.status_code for path, it in pages.items() if "playoff" in path} == {200}
        assert "Spring open" in pages["index.html"].text

        desk.arena("withdraw", "run", first, "--yes")
        wait_for(lambda: finalists_are(second, third), pause=PAUSE)
        assert by_bot(server.ranking())[first]["status"] == "withdrawn"
        assert "isqualified" not in server.get("index.html").text
        before = desk.ranking("run/playoff")["bracket"]
        desk.arena("contest", "erase", "run", third, "--yes")
        wait_for(lambda: finalists_are(second, "erased 1"), pause=PAUSE)
        assert repr(desk.ranking("run/playoff")["bracket"]) == repr(before).replace(
            third, "erased 1"
        )
        assert not any(
            f'"{third}"'.encode() in it.read_bytes() for it in server.folder.rglob("run.sqlite*")
        )
        assert f"{first} was withdrawn" in desk.read("verify", "run/playoff")

        desk.arena("contest", "season", "run", "--yes")
        wait_for(lambda: server.get("seasons/1/playoff/index.html").is_success, pause=PAUSE)
        assert 'id="bracket"' not in server.get("index.html").text

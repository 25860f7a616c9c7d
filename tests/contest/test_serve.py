"""What a contest gives away only when its organiser says so."""

import asyncio
import socket

import httpx
import pytest
from starlette.responses import PlainTextResponse

from arena.contest.serve import Address, listen, place_to_listen
from arena.contest.web.guard import Guard
from arena.model.errors import InputError
from tests.contest.server import SANDBOX, Server, built_by, script, zipped
from tests.games.plugins import install
from tests.sandbox.machines import become
from tests.support import HAS_SANDBOX, builtin, by_bot, needs_linux, needs_sandbox


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "0", "192.0.2.1"])
def test_an_address_beyond_loopback_needs_the_flag(host):
    with pytest.raises(InputError, match="could read the tokens"):
        place_to_listen(Address(host, 0, ()))
    assert place_to_listen(Address(host, 8000, (), allow_http=True))[1] == 8000


@pytest.mark.slow
def test_the_refusal_names_the_flag_and_comes_before_anything_is_stored(desk):
    desk.file([builtin("random")], sandbox=SANDBOX, seed=None)
    # No machine has this address, so nothing could listen there.
    assert "--allow-http takes them" in desk.refused("serve", "t.toml", "--host", "192.0.2.1")
    assert not (desk.path / "runs").exists()


@pytest.mark.parametrize(
    ("host", "headers", "allow_http", "status"),
    [
        ("contest.invalid", {"X-Forwarded-Proto": "http"}, False, 403),
        ("contest.invalid", {"Origin": "http://contest.invalid"}, False, 403),
        ("contest.invalid", {"X-Forwarded-Proto": "http"}, True, 200),
        ("contest.invalid", {"X-Forwarded-Proto": "https"}, False, 200),
        ("localhost", {"Origin": "http://localhost"}, False, 200),
    ],
)
def test_a_proxy_without_tls_needs_the_flag_too(host, headers, allow_http, status):
    guard = Guard(PlainTextResponse(""), ["contest.invalid"], 0, allow_http)
    client = httpx.AsyncClient(transport=httpx.ASGITransport(guard), trust_env=False)
    assert asyncio.run(client.get(f"http://{host}/", headers=headers)).status_code == status


@pytest.mark.parametrize(
    ("keys", "entry", "cause"),
    [
        ({"shared_deals": True}, {}, "shared_deals: is for a gauntlet, which a contest cannot be"),
        ({"shared_deals": True}, {"baseline": True}, "shared_deals: is for a gauntlet, which"),
        ({}, {"baseline": True}, "baseline: a contest cannot be a gauntlet"),
        ({}, {"roles": ["prey"]}, "roles: in a contest, every bot plays every role"),
    ],
)
@pytest.mark.slow
def test_what_a_contest_cannot_be_is_refused_without_false_advice(desk, keys, entry, cause):
    desk.file([builtin("random") | entry], sandbox=SANDBOX, seed=None, **keys)
    said = desk.refused("serve", "t.toml", "--port", "0")
    assert cause in said and "mark some bots" not in said
    assert not (desk.path / "runs").exists()


@needs_sandbox
@pytest.mark.slow
def test_a_contest_builds_and_plays_an_upload_with_no_bubblewrap_on_path(desk):
    become(desk, "landlock")
    desk.env["PATH"] = "/nowhere"
    with Server(desk).start() as server:
        assert server.ranking()["sandbox_kind"] == "landlock"
        assert server.verdict(server.send("ada", built_by("pass")))["state"] == "playing"
        assert server.settled(ada=1)["ada"]["games"] == 4
        ranking = server.ranking()
    assert (ranking["sandbox"], ranking["sandbox_kind"]) == ("on", "landlock")


@pytest.mark.slow
def test_a_plug_in_is_private_until_it_is_shared(desk):
    install(desk, "nim")
    offered = []
    for flags in ([], ["--share-game"]):
        with Server(desk, game="nim").start(*flags) as server:
            is_linked = "nim_plugin" in server.get("contest.html").text
            wheel = server.get("install/nim_plugin-1-py3-none-any.whl")
            offered.append((is_linked, wheel.status_code))
    assert offered == [(False, 404), (True, 200)]


def test_a_connection_does_not_hold_small_replies_back():
    address = Address("127.0.0.1", 0, ())
    with (
        listen(address, place_to_listen(address)) as listening,
        socket.create_connection(listening.getsockname()),
        listening.accept()[0] as connection,
    ):
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


@pytest.mark.slow
@needs_linux
def test_a_paused_contest_tells_the_truth_from_its_start_into_a_new_season(desk):
    def kit(name):
        manifest = f'name = "{name}"\ncommand = ["python", "b.py"]'
        return zipped({"bot.toml": manifest, "b.py": script()})

    with Server(desk, []).start() as server:
        assert server.ranking()["sandbox"] == ("on" if HAS_SANDBOX else "off")
        desk.arena("contest", "pause", "run")
        for name in ("Ada", "Bo"):
            assert server.verdict(server.send(name, kit(name)))["state"] == "playing"
        assert "Identical sources: <bdi>Bo" in server.get("organiser.html", "organiser").text
        desk.arena("contest", "season", "run")
        server.board_where(lambda it: set(by_bot(it)) == {"Ada", "Bo"})
        server.form("practice", "Ada", rival="Bo", games=2)
        assert "has paused all games" in server.get("progress.html", "Ada").text

        desk.arena("disqualify", "run", "Bo", "--reason", "copied")
        desk.arena("contest", "resume", "run")
        desk.arena("contest", "deadline", "run", "now", "--yes")
        server.board_where(lambda it: it["phase"] == "finished")
        board = server.get("").text
        assert "the final has no games" in board and "Games begin" not in board
        desk.arena("contest", "season", "run", "--yes")
        server.stop()
        server.start("--deadline", "now").stop()
        desk.arena("contest", "season", "run", "--yes")
        assert server.start("--deadline", "now").ranking()["phase"] == "open"

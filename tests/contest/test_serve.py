"""What a contest gives away only when its organiser says so."""

import asyncio

import httpx
import pytest
from starlette.responses import PlainTextResponse

from arena.contest.serve import Address, place_to_listen
from arena.contest.web.guard import Guard
from arena.model.errors import InputError
from tests.contest.server import SANDBOX, Server
from tests.games.plugins import install
from tests.support import builtin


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
def test_what_a_contest_cannot_be_is_refused_without_false_advice(desk, keys, entry, cause):
    desk.file([builtin("random") | entry], sandbox=SANDBOX, seed=None, **keys)
    said = desk.refused("serve", "t.toml", "--port", "0")
    assert cause in said and "mark some bots" not in said
    assert not (desk.path / "runs").exists()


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

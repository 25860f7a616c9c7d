"""Who can give a bot the network. The only address that is tried is a listener of the test's."""

import socket

import pytest

from tests.support import builtin, by_bot, needs_sandbox

pytestmark = [needs_sandbox, pytest.mark.slow]

CALL = """
import socket
with socket.socket() as probe:
    print("reached" if probe.connect_ex(("127.0.0.1", {port})) == 0 else "closed", flush=True)
"""


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


def caller(desk, folder, listener, transport="tcp"):
    desk.write(f"{folder}/bot.toml", f'command = "python bot.py"\ntransport = "{transport}"')
    return desk.bot(folder, before=CALL.format(port=listener.getsockname()[1]))


def test_a_bot_that_asks_for_tcp_plays_and_has_no_network(desk, listener):
    caller(desk, "hand-in/student", listener)
    caller(desk, "mine", listener)
    keys = {"submissions": "hand-in", "limits": {"processes": 1}, "concurrency": 3}
    ranking = desk.play([builtin("random"), {"path": "mine"}], **keys)
    assert (ranking["sandbox"], by_bot(ranking)["student"]["games"]) == ("on", 8)
    assert {*desk.printed("student")} == {*desk.printed("mine")} == {"closed"}
    assert desk.faults() == []
    desk.arena("check", "mine", "--game", "bad-bunnies")
    desk.arena("compare", "mine", "random", "--max-deals", 2, code=1)
    with pytest.raises(BlockingIOError):
        listener.accept()
    desk.assert_nothing_left()


def test_the_tournament_file_gives_and_withholds_the_network(desk, listener):
    caller(desk, "agent", listener, "unix")
    bots = [
        {"path": "agent", "network": True},
        caller(desk, "open", listener) | {"transport": "tcp"},
        caller(desk, "shut", listener) | {"transport": "tcp", "network": False},
    ]
    assert desk.play(bots, deals=1)["sandbox"] == "partial"
    assert "have the network: agent, open\n" in desk.stderr
    said = {it: {*desk.printed(it)} for it in ("agent", "open", "shut")}
    assert said == {"agent": {"reached"}, "open": {"reached"}, "shut": {"closed"}}
    assert desk.faults() == []

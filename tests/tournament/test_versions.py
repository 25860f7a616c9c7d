"""Old versions of a bot, and bots with clocks of their own."""

import json

import pytest

from tests.support import JOKERS, builtin, by_bot

pytestmark = pytest.mark.slow


def commit(desk, tag):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "mine"], ["commit", "-m", tag], ["tag", tag]):
        assert desk.shell([*git, *arguments]).returncode == 0


def test_a_league_of_old_versions_is_a_plain_file_and_every_command_takes_one(desk):
    for tag in ("v1.0", "v2"):
        desk.bot("mine", before=f"print({tag!r})")
        commit(desk, tag)
    desk.bot("mine", "return 'broken'")
    bots = [{"path": "mine@v1.0"}, {"path": "mine@v2"}]
    assert set(by_bot(desk.play(bots))) == {"mine@v1.0", "mine@v2"}
    assert [set(desk.printed(f"mine@{it}")) for it in ("v1.0", "v2")] == [{"v1.0"}, {"v2"}]
    assert desk.play(bots, deals=3)["games"] == 6

    desk.arena("check", "mine@v2", "--game", JOKERS)
    desk.arena("debug", "run", "--seat", "mine@v2", "--bot", "mine@v1.0")
    said = desk.arena("submit", "mine@v2", "t.toml", "--name", "entered", "--network")
    assert "needs `network = true`" in said.stderr
    desk.file([*bots, {"path": "mine@v3"}])
    assert "bots[3].path: mine@v3: git knows no revision" in desk.refused("tournament", "t.toml")


@pytest.mark.clock
def test_a_bot_is_held_to_its_own_clock_and_the_ranking_says_so(desk):
    act = "print(turn._message.move_ms); time.sleep(0.06)"
    hurried = desk.bot("hurried", act) | {"clock": {"move_ms": 20, "reserve_ms": 0}}
    bots = [hurried, desk.bot("calm", act), builtin("random")]
    ranking = desk.play(bots, deals=1, clock={"move_ms": 2000}, disqualify={"fault_share": 1})
    assert {(it["bot"], it["kind"]) for it in desk.faults()} == {("hurried", "timeout")}
    assert set(desk.printed("calm")) == {"2000"}
    assert by_bot(ranking)["hurried"]["clock"]["move_ms"] == 20
    assert any("hurried has a clock of its own: 20 ms" in it for it in ranking["warnings"])
    desk.arena("verify", "run")
    assert "timeout" in desk.arena("check", "hurried", "--tournament", "t.toml", code=1).stdout

    hurried["clock"]["move_ms"] = 30
    desk.file(bots, deals=1, clock={"move_ms": 2000}, disqualify={"fault_share": 1})
    assert "clock.move_ms was 20" in desk.refused("tournament", "t.toml", "--out", "run")


def test_compare_lists_the_deals_that_the_new_bot_lost_from_every_seat(desk):
    flags = ["random", "greedy", "--game", JOKERS, "--seed", 1, "--out", "run", "--network"]
    result = json.loads(desk.arena("compare", *flags, "--format", "json", code=1).stdout)
    games = desk.export()[: 2 * result["deals"]]
    beaten = [it for it in games if it["places"][it["bots"].index("new")] == 2]
    lost = {it["id"] for it in beaten if sum(it["deal"] == game["deal"] for game in beaten) == 2}
    assert {game for deal in result["lost_deals"] for game in deal["games"]} == lost != set()
    worst = result["lost_deals"][0]["games"][0]
    assert f"arena replay run {worst}" in desk.arena("compare", *flags, code=1).stdout

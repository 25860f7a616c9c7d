"""Commands that are given a bot which plays some roles, or all."""

import pytest

from arena.model.errors import InputError
from arena.tournament.admin import disqualify, reinstate
from tests.contest.server import SANDBOX, Server, script
from tests.games.plugins import HUNT, install
from tests.support import builtin

ONLY_HUNTS = "assert turn.seat, 'a wolf is no prey'"


def hunt(desk, roles):
    install(desk, "hunt", HUNT)
    desk.bot("wolf", ONLY_HUNTS)
    wolf = {"path": "wolf", "roles": roles}
    desk.file([wolf, builtin("random")], game="hunt", players=3, teams=True)


@pytest.mark.slow
@pytest.mark.parametrize("command", [("submit", "wolf"), ("check", "wolf", "--tournament")])
def test_a_bot_is_checked_in_its_own_roles_alone(desk, command):
    hunt(desk, ["Hunter"])
    assert "games in a row" in desk.arena(*command, "t.toml").stdout


@pytest.mark.slow
def test_a_bot_is_checked_in_each_of_its_roles(desk):
    hunt(desk, ["hunter", "prey"])
    assert "no prey" in desk.arena("check", "wolf", "--tournament", "t.toml", code=1).stdout


def test_a_check_refuses_an_unknown_role(desk):
    hunt(desk, ["huntr"])
    assert "did you mean 'hunter'" in desk.refused("submit", "wolf", "t.toml")


def test_a_comparison_refuses_a_folder_that_the_file_gives_a_role(desk):
    hunt(desk, ["hunter"])
    said = desk.refused("compare", "wolf", "random", "--tournament", "t.toml")
    assert "gives this bot roles" in said


@pytest.mark.slow
def test_a_contest_checks_a_bot_in_every_role_as_it_will_play_them_all(desk):
    install(desk, "hunt", HUNT)
    with Server(desk, game="hunt", sandbox=SANDBOX).start() as server:
        submission = server.verdict(server.send("Ada", script(ONLY_HUNTS)))
    assert submission["state"] == "rejected"
    assert "no prey" in submission["verdicts"][-1]["summary"]


@pytest.mark.slow
def test_one_command_disqualifies_a_bot_in_all_its_roles(desk):
    install(desk, "hunt", HUNT)
    desk.play([desk.bot("wolf") | {"roles": ["hunter"]}, builtin("random")], game="hunt", deals=1)
    run = desk.path / "run"

    def banned(ranking):
        return {row.bot for row in ranking.standings if row.ban}

    assert banned(disqualify(run, "Random", "copied")) == {"random (hunter)", "random (prey)"}
    assert banned(reinstate(run, "random (prey)")) == {"random (hunter)"}
    assert banned(reinstate(run, "random")) == set()
    with pytest.raises(InputError, match="random is not disqualified"):
        reinstate(run, "random")
    assert banned(disqualify(run, "wolf", "copied")) == {"wolf"}

"""The rules of the grid game that `arena new-game` writes, and the game under the commands."""

import sys
from random import Random

import pytest

from arena.games import Chance, IllegalActionError
from tests.contest.server import Server, script
from tests.games.plugins import install_template
from tests.support import ROOT, builtin, by_bot, needs_linux

sys.path.append(str(ROOT / "plugin/grid"))
from arena_my_grid.rules import Field, Options, Orders


def empty_field(*robots):
    """Takes the cell and the cargo of robots 0 to 3, of which the even ones are seat 0's."""
    field = Field(2, Options(), Chance(b""))
    field.ore = dict.fromkeys(field.ore, 0)
    for robot, (cell, cargo) in zip(field.robots.values(), robots, strict=False):
        robot.cell, robot.cargo = cell, cargo
    return field


@pytest.mark.parametrize(
    ("cargo", "cells", "spilt"),
    [(4, [(3, 3), (12, 0)], 5), (5, [(12, 0), (12, 0)], 0), (6, [(12, 0), (9, 9)], 6)],
)
def test_the_heavier_robot_is_rammed_also_across_the_edge(cargo, cells, spilt):
    field = empty_field(((0, 0), 5), ((11, 0), cargo))
    field.apply({0: Orders({0: "west"}), 1: Orders({1: "east"})})
    assert ([field.robots[it].cell for it in (0, 1)], field.ore[12, 0]) == (cells, spilt)


def test_rivals_on_one_cell_dig_alike():
    field = empty_field(((0, 0), 0), ((0, 0), 0))
    field.ore[0, 0] = 15
    field.apply({0: Orders(), 1: Orders()})
    assert (field.robots[0].cargo, field.robots[1].cargo, field.ore[0, 0]) == (7, 7, 1)


def test_a_robot_digs_half_as_far_as_it_has_room_and_cannot_enter_a_rivals_base():
    field = empty_field(((0, 0), 0), ((1, 1), 28), ((8, 9), 3), ((8, 9), 3))
    field.robots[3].cell = (9, 8)
    field.ore |= {(0, 0): 15, (1, 1): 15}
    field.apply({0: Orders({2: "east"}), 1: Orders({3: "south"})})
    assert [it.cargo for it in field.robots.values()] == [8, 30, 3, 0]
    assert (field.robots[2].cell, field.banks) == ((8, 9), [0, 3])


@pytest.mark.parametrize("orders", [Orders({1: "east"}), Orders({9: "east"}), Orders(build=True)])
def test_orders_for_anothers_robot_and_a_robot_on_credit_are_illegal(orders):
    with pytest.raises(IllegalActionError):
        empty_field().validate(0, orders)


@pytest.mark.parametrize("seed", range(4))
def test_no_ore_is_made_or_lost_and_the_map_is_the_same_from_every_base(seed):
    rng = Random(seed)
    field = Field(4, Options(size=(size := rng.randint(7, 10)), robot_cost=2), Chance(b"%d" % seed))
    for (x, y), ore in field.ore.items():
        assert ore == field.ore[size - 1 - x, y] == field.ore[x, size - 1 - y]
    total = sum(field.ore.values())
    while field.acting:
        moves = {it: field.random_action(it, Chance(rng.randbytes(8))).moves for it in field.acting}
        field.apply({seat: Orders(moves[seat], field.banks[seat] >= 2) for seat in moves})
        held = sum(it.cargo for it in field.robots.values()) + sum(field.banks)
        assert sum(field.ore.values()) + held + 2 * (len(field.robots) - 8) == total


@pytest.mark.slow
@needs_linux
def test_it_passes_its_check_and_holds_a_contest(desk):
    install_template(desk, "miners", "grid")
    assert "warning" not in desk.arena("check-game", "miners").stdout
    example = script("return turn.example").replace("serve(act)", "serve(act, open_actions=True)")
    with Server(desk, [builtin("greedy")], game="miners", deals=4) as server:
        server.start("--rules", "miners/RULES.md")
        assert "open_actions" in str(server.verdict(server.send("Old", script()))["verdicts"])
        server.send("Ada", example)
        server.settled(Ada=1)
        assert by_bot(server.ranking())["greedy"]["wins"] == 8
        assert any(path.startswith("replays/") for path in server.crawl())

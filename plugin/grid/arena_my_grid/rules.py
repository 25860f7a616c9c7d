"""Miners: robots dig for ore, and carry it home. Replace these rules with your own."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product
from math import ceil
from typing import Literal

from arena.games import Chance, IllegalActionError, SimultaneousState, setting

Cell = tuple[int, int]
Direction = Literal["north", "east", "south", "west"]
STEPS: dict[Direction, Cell] = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
FIRST_ROBOTS = 2
DEPOSITS = {0: 10, 6: 4, 15: 2, 40: 1}
"""The ore that a cell can start with, and the weight of each amount."""


@dataclass(frozen=True)
class Options:
    """What a tournament file may set under [options]."""

    size: int = setting(13, "the width and the height of the map", 7, 31)
    turns: int = setting(80, "the turns in a game", 1, 1000)
    capacity: int = setting(30, "the most ore that a robot carries", 1, 1000)
    robot_cost: int = setting(25, "the ore that a new robot costs", 1, 1000)


@dataclass(frozen=True)
class Orders:
    """What a bot sends. arena refuses JSON of any other form before the game sees it."""

    moves: dict[int, Direction] = field(default_factory=dict)
    """By robot id. A robot without an order digs."""
    build: bool = False


@dataclass
class Robot:
    id: int
    seat: int
    cell: Cell
    cargo: int = 0

    def loses_to(self, other: "Robot") -> bool:
        return other.seat != self.seat and other.cargo < self.cargo


class Field(SimultaneousState):
    """One game in progress. Nothing is hidden, except the orders until all have been given."""

    events: list[str]

    def __init__(self, players: int, options: Options, chance: Chance) -> None:
        self.options = options
        self.acting = list(range(players))
        self.turn = 0
        self.events = []
        self.banks = [0] * players
        near, far = options.size // 4, options.size - 1 - options.size // 4
        self.bases = [(near, near), (far, far), (far, near), (near, far)][:players]
        self.ore = mirrored_ore(options.size, chance) | dict.fromkeys(self.bases, 0)
        self.robots: dict[int, Robot] = {}
        for seat in self.acting * FIRST_ROBOTS:
            self.add_robot(seat)

    def add_robot(self, seat: int) -> None:
        number = len(self.robots)
        self.robots[number] = Robot(number, seat, self.bases[seat])

    def robots_of(self, seat: int) -> list[int]:
        return [robot.id for robot in self.robots.values() if robot.seat == seat]

    def legal(self, seat: int) -> list[str]:
        return []  # The orders are too many to list, so every turn is open.

    def validate(self, seat: int, action: Orders) -> None:
        """It must refuse all that `apply` cannot take, and change nothing."""
        if others := action.moves.keys() - self.robots_of(seat):
            raise IllegalActionError(f"you have no robot {min(others)}")
        if action.build and self.banks[seat] < self.options.robot_cost:
            cost, bank = self.options.robot_cost, self.banks[seat]
            raise IllegalActionError(f"a robot costs {cost}, and you have {bank}")

    def random_action(self, seat: int, chance: Chance) -> Orders:
        rolls = {it: chance.roll(f"robot {it}", len(STEPS) + 2) for it in self.robots_of(seat)}
        return Orders({it: [*STEPS][roll - 1] for it, roll in rolls.items() if roll <= len(STEPS)})

    def apply(self, choices: Mapping[int, Orders]) -> None:
        moves = {robot: to for orders in choices.values() for robot, to in orders.moves.items()}
        for number, direction in moves.items():
            self.move(self.robots[number], direction)
        self.collide()
        self.dig([robot for robot in self.robots.values() if robot.id not in moves])
        self.unload()
        for seat, orders in choices.items():
            if orders.build:
                self.banks[seat] -= self.options.robot_cost
                self.add_robot(seat)
                self.events.append(f"seat {seat} builds a robot")
        self.turn += 1
        if self.turn == self.options.turns:
            self.acting = []

    def move(self, robot: Robot, direction: Direction) -> None:
        """The map wraps round at its edges. No robot can enter a rival's base."""
        (x, y), (across, down), size = robot.cell, STEPS[direction], self.options.size
        cell = ((x + across) % size, (y + down) % size)
        if cell == self.bases[robot.seat] or cell not in self.bases:
            robot.cell = cell

    def collide(self) -> None:
        """A robot that meets a lighter rival drops its cargo, and is sent home."""
        for cell, robots in by_cell(list(self.robots.values())).items():
            for robot in [it for it in robots if any(it.loses_to(other) for other in robots)]:
                self.events.append(f"seat {robot.seat} is rammed, and drops {robot.cargo} ore")
                self.ore[cell] += robot.cargo
                robot.cell, robot.cargo = self.bases[robot.seat], 0

    def dig(self, resting: list[Robot]) -> None:
        """Robots on one cell get equal shares, so that their order plays no part."""
        for cell, robots in by_cell(resting).items():
            share = min(ceil(self.ore[cell] / 2), self.ore[cell] // len(robots))
            for robot in robots:
                taken = min(share, self.options.capacity - robot.cargo)
                self.ore[cell] -= taken
                robot.cargo += taken

    def unload(self) -> None:
        for robot in self.robots.values():
            if robot.cell == self.bases[robot.seat]:
                self.banks[robot.seat] += robot.cargo
                robot.cargo = 0

    def scores(self) -> list[int]:
        return self.banks


def mirrored_ore(size: int, chance: Chance) -> dict[Cell, int]:
    """One corner is drawn, and mirrored into the others, so that the map favours no seat."""
    ore: dict[Cell, int] = {}
    for x, y in product(range(ceil(size / 2)), repeat=2):
        # A draw depends on its name, so each needs its own. Never use the module `random`.
        amount = [*DEPOSITS][chance.pick(f"cell {x} {y}", [*DEPOSITS.values()])]
        ore |= dict.fromkeys(product((x, size - 1 - x), (y, size - 1 - y)), amount)
    return ore


def by_cell(robots: list[Robot]) -> dict[Cell, list[Robot]]:
    cells: dict[Cell, list[Robot]] = {}
    for robot in robots:
        cells.setdefault(robot.cell, []).append(robot)
    return cells

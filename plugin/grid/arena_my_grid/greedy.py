"""A built-in bot: each robot goes for the best ore nearby, and home when it is full.

It neither rams nor flees on purpose, which leaves room for better bots.
"""

from typing import Any

from arena.sdk import Turn, serve

Cell = tuple[int, int]
STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
MOST_ROBOTS = 5


def act(turn: Turn) -> dict[str, Any]:
    view = turn.data
    size, turns_left = view["size"], view["turns"] - view["turn"]
    bases = [(x, y) for x, y in view["bases"]]
    home = bases.pop(turn.seat)
    ore = {(x, y): it for y, row in enumerate(view["ore"]) for x, it in enumerate(row) if it > 1}

    def distance(one: Cell, other: Cell) -> int:
        return sum(min((a - b) % size, (b - a) % size) for a, b in zip(one, other, strict=True))

    def target_of(cell: Cell, cargo: int) -> Cell:
        is_late = cargo and distance(cell, home) + 1 >= turns_left
        if is_late or cargo > 0.8 * view["capacity"] or not ore:
            return home
        best = max(ore, key=lambda it: ore[it] / (1 + distance(cell, it)) + turn.rng.random() / 9)
        del ore[best]  # The next robot should go elsewhere.
        return best

    def way(cell: Cell, target: Cell) -> str:
        cells = {to: ((cell[0] + x) % size, (cell[1] + y) % size) for to, (x, y) in STEPS.items()}
        free = [to for to in cells if cells[to] not in bases]
        return min(free, key=lambda to: distance(cells[to], target) + turn.rng.random())

    robots = [it for it in view["robots"] if it["seat"] == turn.seat]
    moves = {}
    for robot in robots:
        cell = (robot["cell"][0], robot["cell"][1])
        if (target := target_of(cell, robot["cargo"])) != cell:
            moves[robot["id"]] = way(cell, target)
    pays_off = len(robots) < MOST_ROBOTS and turns_left > view["turns"] / 2
    return {"moves": moves, "build": pays_off and view["banks"][turn.seat] >= view["robot_cost"]}


if __name__ == "__main__":
    serve(act, batch="auto", open_actions=True)

"""A view as a picture for the browser, and as text for the terminal."""

import json
from typing import Any

from arena.games import GenericView, Picture, Shape

LETTERS = "ABCD"
RICH = (1, 7, 16)
"""The least ore for each size of heap."""


def draw(view: GenericView) -> Picture:
    data = json.loads(view.json)
    rows = [
        Shape("row", tuple(cell_shape(data, [x, y], ore) for x, ore in enumerate(row)))
        for y, row in enumerate(data["ore"])
    ]
    centre = Shape("map board-sized", tuple(rows), f"The map after {data['turn']} turns")
    return Picture(centre, [seat_shape(data, seat) for seat in range(len(data["bases"]))])


def cell_shape(data: dict[str, Any], cell: list[int], ore: int) -> Shape:
    style = f"cell ore-{sum(ore >= least for least in RICH)}"
    if cell in data["bases"]:
        style += f" base seat-{data['bases'].index(cell)}"
    if not (robots := [it for it in data["robots"] if it["cell"] == cell]):
        return Shape(style)
    crowd, cargo = " crowd" if robots[1:] else "", sum(it["cargo"] for it in robots)
    return Shape(style, (Shape(f"robot seat-{robots[0]['seat']}{crowd}", (str(cargo),)),))


def seat_shape(data: dict[str, Any], seat: int) -> Shape:
    robots = sum(it["seat"] == seat for it in data["robots"])
    text = f"bank {data['banks'][seat]}, robots {robots}"
    return Shape("tally", (Shape(f"swatch seat-{seat}"), text))


def map_text(data: dict[str, Any]) -> str:
    """A capital letter is a base, and a small one is a robot with its id."""
    marks = {tuple(cell): LETTERS[seat] for seat, cell in enumerate(data["bases"])}
    marks |= {tuple(it["cell"]): robot_name(it) for it in data["robots"]}
    lines = [
        "".join(f"{marks.get((x, y), ore or '.'):>4}" for x, ore in enumerate(row))
        for y, row in enumerate(data["ore"])
    ]
    cargoes = ", ".join(f"{robot_name(it)} has {it['cargo']}" for it in data["robots"])
    return "\n".join([*lines, f"turn {data['turn']}; banks {data['banks']}; {cargoes}"])


def robot_name(robot: dict[str, Any]) -> str:
    return f"{LETTERS[robot['seat']].lower()}{robot['id']}"

"""What arena needs beside the rules: how a game starts, and what a seat sees."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from arena.games import Chance, Drawing, Game, GenericView, generic_view

from arena_my_grid.drawing import draw, map_text
from arena_my_grid.rules import Field, Options, Orders

HERE = Path(__file__).parent


class Miners(Game[Options, Field, GenericView]):
    title = "Miners"
    seats = range(2, 5, 2)
    rules_version = 1  # Raise it when a change would alter a stored game.
    options_type = Options
    action_type = Orders
    score_meaning = "the ore in the seat's bank"
    builtins = {"greedy": HERE / "greedy.py"}  # noqa: RUF012
    drawing = Drawing(draw, HERE / "drawing.css")

    def start(self, players: int, options: Options, chance: Chance) -> Field:
        return Field(players, options, chance)

    def view(self, state: Field, seat: int, since: int) -> GenericView:
        """Every seat sees it all. To hide something, leave it out here, and write `known_to`."""
        size = range(state.options.size)
        return generic_view(
            data={
                **asdict(state.options),
                "turn": state.turn,
                "seat": seat,
                "ore": [[state.ore[x, y] for x in size] for y in size],
                "bases": state.bases,
                "banks": state.banks,
                "robots": [vars(robot) for robot in state.robots.values()],
                "events": state.events[since:],
            }
        )

    def narrate(self, view: GenericView) -> list[str]:
        """For the terminal: each event, and then the map."""
        data = json.loads(view.json)
        return [*data["events"], map_text(data)]

    def reveal(self, state: Field) -> dict[str, Any]:
        """What replays and exports show of each step."""
        return {"banks": state.banks}

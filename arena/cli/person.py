"""A person at the terminal, as one of the referee's players."""

import sys
from collections.abc import Sequence

from arena.cli.terminal import print_lines
from arena.games.rules import Rules
from arena.model.errors import ArenaError
from arena.model.names import folded
from arena.model.results import Failure
from arena.model.text import one_line
from arena.referee.player import Player
from arena.reports.narration import seating, with_names
from arena.tools.play import Judge
from arena.wire.v1.bot_pb2 import PlayRequest, PlayResponse

_WIDTH = 78


class Person(Player):
    """It is never charged any time."""

    def __init__(self, rules: Rules, names: Sequence[str], judge: Judge) -> None:
        self._judge = judge
        self._game = rules.game
        self._names = names
        seats = seating(rules, names)
        answer = "a choice's number" if rules.game.action_type is None else "your action"
        print_lines([f"{rules.game.title}: {seats}", f"Type {answer}, or q to leave."])

    def ask(self, request: PlayRequest, free: float, allowed: float) -> tuple[PlayResponse, float]:
        response = PlayResponse()
        for end in request.ended:
            self._tell(end.view.value)
        for turn in request.turns:
            self._tell(turn.view.value)
            if turn.legal:
                response.choices.add(turn_id=turn.id, index=_choose(turn.legal))
            else:
                response.choices.add(turn_id=turn.id, json=self._write_action(turn.example))
        return response, 0.0

    def _write_action(self, example: str) -> str:
        print_lines([f"For example: {example}"])
        while isinstance(action := self._judge(_read("Your action, as JSON")), Failure):
            print_lines([f"Try again, as {action.reason}."])
        return action

    def _tell(self, packed: bytes) -> None:
        *events, standing = self._game.narrate(self._game.view_type.FromString(packed))
        print_lines(["", *(f"  {with_names(it, self._names)}" for it in events), standing])


def _choose(legal: Sequence[str]) -> int:
    cells = [f"{at:>3}) {one_line(label, _WIDTH)}" for at, label in enumerate(legal, 1)]
    width = max(map(len, cells)) + 1
    across = max(1, _WIDTH // width)
    rows = (cells[at : at + across] for at in range(0, len(cells), across))
    print_lines("".join(cell.ljust(width) for cell in row).rstrip() for row in rows)
    prompt = f"Your choice, 1 to {len(legal)}"
    while (index := _meaning(typed := _read(prompt, legal), legal)) is None:
        print_lines([f"'{one_line(typed, 40)}' is not one of the choices."])
    print_lines([f"You choose {legal[index]}."])
    return index


def _read(prompt: str, legal: Sequence[str] = ()) -> str:
    print(f"{prompt}: ", end="", flush=True)
    if not (line := sys.stdin.buffer.readline()):
        raise ArenaError("the input has ended before the game, so it is not stored")
    typed = line.decode(errors="replace").strip()
    if typed.lower() in ("q", "quit") and _meaning(typed, legal) is None:
        raise ArenaError("you have left the game, so it is not stored")
    return typed


def _meaning(typed: str, legal: Sequence[str]) -> int | None:
    """A number always counts in the list, also where the labels are numbers themselves."""
    if typed.isdecimal():
        return int(typed) - 1 if len(typed) < 10 and 1 <= int(typed) <= len(legal) else None
    alike = [at for at, label in enumerate(legal) if folded(label) == folded(typed)]
    return legal.index(typed) if typed in legal else alike[0] if len(alike) == 1 else None

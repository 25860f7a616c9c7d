"""A stored game as the pictures that the replay viewer steps through."""

import json
import re
from collections.abc import Sequence
from typing import Any

from arena.games.guards.errors import GameError
from arena.games.interface.drawing import Picture, Shape
from arena.games.interface.game import AnyGame, Observer
from arena.games.interface.state import State
from arena.games.rules import Rules
from arena.model.results import GameRecord
from arena.model.text import one_line
from arena.referee.replay import Replay, Step, early_end
from arena.reports.narration import open_events

_NOTHING = Shape("")
_WIDEST_BOARD = 90
_LONGEST_ACTION = 1000
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
"""A game may colour its board for a terminal, and a page would show the codes."""


def frames_of(rules: Rules, record: GameRecord) -> dict[str, Any]:
    """JSON for `replay.js`, with a frame before each step and one after the last.

    A step lists its moves: one, or those that were chosen at once.
    `views` has the frames of each seat, and last those with all hands open. A frame lists the
    news, the centre and each seat, as positions in `shapes`. So is `ending`, which says why the
    rules or the referee ended the game.
    """
    replay = Replay(rules, record)
    film = _Film(rules, replay.state)
    steps: list[list[dict[str, Any]]] = []
    faults = []
    moves: list[Step] = []
    is_public = False
    for step in replay.all_steps():
        legal = [film.shapes.position(label) for label in step.legal]
        if step.action is None:
            faults.append({"step": step.number, "seat": step.seat, "legal": legal})
            continue
        if step.number == len(steps):
            film.shoot(moves, is_public)
            steps.append([])
            moves, is_public = [], rules.game.is_move_public(replay.state)
        moves.append(step)
        chosen = film.shapes.position(_shortened(step))
        steps[-1].append({"seat": step.seat, "legal": legal, "chosen": chosen, "by": step.by})
    film.shoot(moves if len(steps) == replay.game.step else [], is_public)
    return {
        "shapes": film.shapes.encoded,
        "steps": steps,
        "faults": faults,
        "views": film.views,
        "ending": film.shapes.position(_ending(rules, record, replay)),
        "seats": rules.game.seat_names(rules.players, rules.options),
        "teams": rules.game.seat_teams(rules.players, rules.options),
    }


def _ending(rules: Rules, record: GameRecord, replay: Replay) -> str:
    if replay.game.is_cut_off or replay.game.verdict:
        return early_end(rules, record)
    return rules.game.end_reason(replay.state) if replay.state.seat is None else ""


def _shortened(move: Step) -> str:
    return (move.action or "") if move.legal else one_line(move.action or "", _LONGEST_ACTION)


class _Shapes:
    """Each different shape once, since a step changes little of a picture."""

    def __init__(self) -> None:
        self.encoded: list[str | list[int]] = []
        """A text, or the positions of a shape's style, label and parts."""
        self._positions: dict[Shape | str, int] = {}

    def position(self, shape: Shape | str) -> int:
        if (known := self._positions.get(shape)) is not None:
            return known
        if isinstance(shape, str):
            self.encoded.append(shape)
        else:
            fields = (shape.style, shape.label, *shape.parts)
            self.encoded.append([self.position(it) for it in fields])
        return self._positions.setdefault(shape, len(self.encoded) - 1)


class _Film:
    def __init__(self, rules: Rules, state: State) -> None:
        self.shapes = _Shapes()
        self.views: list[list[list[int]]] = [[] for _ in range(rules.players + 1)]
        self._game_id = rules.game_id
        self._game = rules.game
        self._state = state
        self._seats = range(rules.players)
        self._observer = Observer(rules.game, state, rules.players)

    def shoot(self, last_moves: Sequence[Step], are_public: bool) -> None:
        game = self._game
        views = [self._observer.view(seat) for seat in self._seats]
        told = [game.narrate(view) for view in views]
        if game.drawing:
            pictures = [game.drawing.draw(view) for view in views]
            if any(len(picture.seats) != len(views) for picture in pictures):
                raise GameError(
                    self._game_id, "broke in its drawing: it needs a shape for each seat"
                )
            own = [picture.seats[seat] for seat, picture in enumerate(pictures)]
            pictures.append(Picture(pictures[0].centre, own))
        else:
            pictures = _plain_pictures(game, self._state, told)
        news = [lines[:-1] for lines in told]
        news.append(open_events(news))
        for viewer, lines in enumerate(news):
            is_open = are_public or viewer == len(views)
            seen = (it for it in last_moves if it.legal and (is_open or viewer == it.seat))
            lines += [] if lines else [f"seat {it.seat}: {it.action}" for it in seen]
        for frames, lines, picture in zip(self.views, news, pictures, strict=True):
            shapes: list[Shape | str] = ["; ".join(lines), picture.centre, *picture.seats]
            frames.append([self.shapes.position(shape) for shape in shapes])


def _plain_pictures(game: AnyGame, state: State, told: Sequence[list[str]]) -> list[Picture]:
    """For a game without a drawing: each seat's picture, and last the open one."""
    own = [_text(lines[-1]) for lines in told]
    empty = [_NOTHING] * len(own)
    pictures = [Picture(it, empty) for it in own]
    facts = game.reveal(state)
    shapes = tuple(_text(_fact(key, value)) for key, value in facts.items())
    # The seats' own texts add nothing to a board with nothing hidden, or to one that they share.
    if len(set(own)) == 1 or any("board" in it.style for it in shapes):
        return [*pictures, Picture(Shape("", shapes or (own[0],)), empty)]
    return [*pictures, Picture(Shape("", shapes), own)]


def _text(text: str) -> Shape:
    """Several short lines are taken for a board, which the viewer enlarges and never wraps."""
    text = _COLOUR_CODE.sub("", text).rstrip()
    lines = text.split("\n")
    is_board = len(lines) > 2 and max(map(len, lines)) <= _WIDEST_BOARD
    return Shape("plain board" if is_board else "plain", (text,))


def _fact(key: str, value: Any) -> str:
    if isinstance(value, str) and "\n" in value:
        return value
    return f"{key.replace('_', ' ')}: {json.dumps(value, ensure_ascii=False)}"

"""A stored game as the pictures that the replay viewer steps through."""

import json
from collections.abc import Sequence
from typing import Any

from arena.games.drawing import Picture, Shape
from arena.games.interface import AnyGame, Observer, State
from arena.games.plugin_errors import GameError
from arena.games.rules import Rules
from arena.model.results import GameRecord
from arena.referee.replay import Replay

_NOTHING = Shape("")


def frames_of(rules: Rules, record: GameRecord) -> dict[str, Any]:
    """JSON for `replay.js`, with a frame before each step and one after the last.

    `views` has the frames of each seat, and last those with all hands open. A frame lists the
    news, the centre and each seat, as positions in `shapes`.
    """
    replay = Replay(rules, record)
    film = _Film(rules, replay.state)
    steps = []
    last_move = None
    for step in replay.steps():
        film.shoot(last_move)
        legal = [film.shapes.position(label) for label in step.legal]
        steps.append({"seat": step.seat, "legal": legal, "chosen": step.index, "by": step.by})
        last_move = f"seat {step.seat}: {step.action}"
    film.shoot(last_move)
    return {"shapes": film.shapes.encoded, "steps": steps, "views": film.views}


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

    def shoot(self, last_move: str | None) -> None:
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
        public = [line for line in news[0] if all(line in lines for lines in news)]
        news.append(public or ([last_move] if last_move else []))
        for frames, lines, picture in zip(self.views, news, pictures, strict=True):
            shapes: list[Shape | str] = ["; ".join(lines), picture.centre, *picture.seats]
            frames.append([self.shapes.position(shape) for shape in shapes])


def _plain_pictures(game: AnyGame, state: State, told: Sequence[list[str]]) -> list[Picture]:
    """For a game without a drawing: each seat's picture, and last the open one."""
    own = [Shape("plain", tuple(lines[-1:])) for lines in told]
    pictures = [
        Picture(_NOTHING, [it if seat == viewer else _NOTHING for seat, it in enumerate(own)])
        for viewer in range(len(own))
    ]
    facts = game.reveal(state)
    shapes = tuple(Shape("plain", (_fact(key, value),)) for key, value in facts.items())
    # A board that all seats see alike is shown once.
    if len(set(own)) == 1:
        return [*pictures, Picture(Shape("", shapes or (own[0],)), [_NOTHING] * len(own))]
    return [*pictures, Picture(Shape("", shapes), own)]


def _fact(key: str, value: Any) -> str:
    if isinstance(value, str) and "\n" in value:
        return value
    return f"{key.replace('_', ' ')}: {json.dumps(value, ensure_ascii=False)}"

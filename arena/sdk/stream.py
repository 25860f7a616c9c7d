"""Answering the requests of one stream."""

import sys
from collections.abc import Callable
from random import Random
from time import perf_counter
from typing import Protocol

from arena.sdk.turn import Turn, result_of
from arena.wire.v1.bot_pb2 import PlayRequest, PlayResponse


class ClassBot(Protocol):
    """Made once for each game. It may also have `game_over(result)`."""

    def act(self, turn: Turn, /) -> str: ...


Bot = Callable[[Turn], str] | type[ClassBot]


class Stream:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._games: dict[str, tuple[Callable[[Turn], str], Random]] = {}
        self._instances: dict[str, ClassBot] = {}

    def answer(self, request: PlayRequest) -> PlayResponse:
        received = perf_counter()
        for end in request.ended:
            self._games.pop(end.game_id, None)
            if isinstance(self._bot, type):
                instance = self._instances.pop(end.game_id, None)
                if instance is None:
                    instance = self._bot()
                if game_over := getattr(instance, "game_over", None):
                    game_over(result_of(end))
        response = PlayResponse()
        add_choice = response.choices.add
        for message in request.turns:
            game_id = message.game_id
            act, rng = self._games.get(game_id) or self._begin(game_id, message.seed)
            legal = message.legal[:]
            label = act(Turn(message, rng, received, legal))
            choice = add_choice()
            choice.turn_id, choice.index = message.id, _index_of(label, legal)
        return response

    def _begin(self, game_id: str, seed: int) -> tuple[Callable[[Turn], str], Random]:
        act: Callable[[Turn], str]
        if isinstance(self._bot, type):
            self._instances[game_id] = self._bot()
            act = self._instances[game_id].act
        else:
            act = self._bot
        self._games[game_id] = (act, Random(seed))
        return self._games[game_id]


def _index_of(label: object, legal: list[str]) -> int:
    """For a label that is not legal, an index out of range: the referee judges, not the SDK."""
    if isinstance(label, str) and label in legal:
        return legal.index(label)
    print(f"act returned {label!r}, which is not one of {legal}", file=sys.stderr, flush=True)
    return len(legal)

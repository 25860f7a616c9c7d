"""Answering the requests of one stream."""

import sys
from collections.abc import Callable, Iterable
from random import Random
from time import perf_counter
from typing import Protocol

from arena.sdk.turn import Result, Turn, result_of
from arena.wire.v1.bot_pb2 import PlayRequest, PlayResponse


class ClassBot(Protocol):
    """Made once for each game. It may also have `game_over(result)`."""

    def act(self, turn: Turn, /) -> str: ...


Bot = Callable[[Turn], str] | type[ClassBot]
BatchBot = Callable[[list[Turn]], Iterable[str]]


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


class BatchStream:
    def __init__(self, act: BatchBot, game_over: Callable[[Result], object] | None) -> None:
        self._act = act
        self._game_over = game_over
        self._rngs: dict[str, Random] = {}

    def answer(self, request: PlayRequest) -> PlayResponse:
        received = perf_counter()
        for end in request.ended:
            self._rngs.pop(end.game_id, None)
            if self._game_over:
                self._game_over(result_of(end))
        response = PlayResponse()
        if not (messages := request.turns):
            return response
        for message in messages:
            if message.game_id not in self._rngs:
                self._rngs[message.game_id] = Random(message.seed)
        answers = self._act([Turn(it, self._rngs[it.game_id], received) for it in messages])
        for message, label in zip(messages, _one_each(answers, len(messages)), strict=True):
            response.choices.add(turn_id=message.id, index=_index_of(label, message.legal[:]))
        return response


def _one_each(answers: object, turns: int) -> list[object]:
    """With any other count, nobody can tell which label was meant for which turn."""
    if isinstance(answers, str) or not isinstance(answers, Iterable):
        raise TypeError(f"act must return a list with one label for each turn, not {answers!r:.60}")
    if len(labels := list(answers)) != turns:
        raise ValueError(f"act must return one label for each turn: {turns}, not {len(labels)}")
    return labels


def _index_of(label: object, legal: list[str]) -> int:
    """For a label that is not legal, an index out of range: the referee judges, not the SDK."""
    if isinstance(label, str) and label in legal:
        return legal.index(label)
    print(f"act returned {label!r}, which is not one of {legal}", file=sys.stderr, flush=True)
    return len(legal)

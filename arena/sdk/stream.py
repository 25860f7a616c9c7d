"""Answering the requests of one stream."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Protocol

from arena.sdk.turn import Result, Turn, clock_for, fill_choice, result_of
from arena.wire.v1.bot_pb2 import PlayRequest, PlayResponse


class ClassBot(Protocol):
    """Made once for each game. It may also have `game_over(result)`."""

    def act(self, turn: Turn, /) -> object: ...


Bot = Callable[[Turn], object] | type[ClassBot]
BatchBot = Callable[[list[Turn]], Iterable[object]]


class Stream:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._games: dict[str, tuple[Callable[[Turn], object], Random]] = {}
        self._instances: dict[str, ClassBot] = {}

    def answer(self, request: PlayRequest) -> PlayResponse:
        received = _now(request)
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
            turn = Turn(message, rng, received)
            fill_choice(add_choice(), turn, act(turn))
        return response

    def _begin(self, game_id: str, seed: int) -> tuple[Callable[[Turn], object], Random]:
        act: Callable[[Turn], object]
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
        received = _now(request)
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
        turns = [Turn(it, self._rngs[it.game_id], received) for it in messages]
        for turn, label in zip(turns, _one_each(self._act(turns[:]), len(turns)), strict=True):
            fill_choice(response.choices.add(), turn, label)
        return response


def _one_each(answers: object, turns: int) -> list[object]:
    """With any other count, nobody can tell which label was meant for which turn."""
    if isinstance(answers, str | dict) or not isinstance(answers, Iterable):
        raise TypeError(f"act must return a list with one label for each turn, not {answers!r:.60}")
    if len(labels := list(answers)) != turns:
        raise ValueError(f"act must return one label for each turn: {turns}, not {len(labels)}")
    return labels


def _now(request: PlayRequest) -> float:
    return clock_for(request.turns[0])() if request.turns else 0.0

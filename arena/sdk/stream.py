"""Answering the requests of one stream."""

from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import Future
from random import Random
from typing import Protocol

from arena.sdk.coroutines import begin
from arena.sdk.prose import LARGE_VIEW, History
from arena.sdk.turn import Result, Turn, Unavailable, clock_for, fill_choice, result_of
from arena.wire.v1 import bot_pb2
from arena.wire.v1.bot_pb2 import PlayRequest, PlayResponse


class ClassBot(Protocol):
    """Made once for each game. It may also have `game_over(result)`."""

    def act(self, turn: Turn, /) -> object: ...


Bot = Callable[[Turn], object] | type[ClassBot]
BatchBot = Callable[[list[Turn]], Iterable[object]]


class _Games:
    """What the SDK keeps of each game in play."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[Random, History]] = {}
        self._awaited: Future[object] | None = None

    def _turn(self, message: bot_pb2.Turn, received: float) -> Turn:
        if not (kept := self._kept.get(game_id := message.game_id)):
            kept = self._kept[game_id] = (Random(message.seed), History())
        rng, history = kept
        history.views.append(view := message.view.value)
        if len(view) > LARGE_VIEW or not len(history.views) & 255:
            history.trim()
        return Turn(message, rng, received, history)

    def _result(self, returned: object) -> object:
        if not isinstance(returned, Awaitable):
            return returned
        self._awaited = begin(returned)
        return self._awaited.result()

    def close(self) -> None:
        """Breaks off an async function whose answer nobody is waiting for."""
        if self._awaited:
            self._awaited.cancel()


class Stream(_Games):
    def __init__(self, bot: Bot) -> None:
        super().__init__()
        self._bot = bot
        self._instances: dict[str, ClassBot] = {}

    def answer(self, request: PlayRequest) -> PlayResponse:
        received, bot = _now(request), self._bot
        for end in request.ended:
            self._kept.pop(end.game_id, None)
            if isinstance(bot, type):
                instance = self._instances.pop(end.game_id, None)
                if game_over := getattr(bot() if instance is None else instance, "game_over", None):
                    self._result(game_over(result_of(end)))
        response = PlayResponse()
        add_choice = response.choices.add
        for message in request.turns:
            turn = self._turn(message, received)
            try:
                label = (
                    self._instance(bot, message.game_id).act(turn)
                    if isinstance(bot, type)
                    else bot(turn)
                )
                if type(label) is not str:
                    label = self._result(label)
            except Unavailable as outage:
                label = outage
            fill_choice(add_choice(), turn, label)
        return response

    def _instance(self, kind: type[ClassBot], game_id: str) -> ClassBot:
        if game_id not in self._instances:
            self._instances[game_id] = kind()
        return self._instances[game_id]


class BatchStream(_Games):
    def __init__(self, act: BatchBot, game_over: Callable[[Result], object] | None) -> None:
        super().__init__()
        self._act = act
        self._game_over = game_over

    def answer(self, request: PlayRequest) -> PlayResponse:
        received = _now(request)
        for end in request.ended:
            self._kept.pop(end.game_id, None)
            if self._game_over:
                self._result(self._game_over(result_of(end)))
        response = PlayResponse()
        if not (turns := [self._turn(it, received) for it in request.turns]):
            return response
        try:
            labels = _one_each(self._result(self._act(turns[:])), len(turns))
        except Unavailable as outage:
            labels = [outage] * len(turns)
        for turn, label in zip(turns, labels, strict=True):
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

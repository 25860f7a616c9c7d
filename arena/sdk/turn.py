"""What a bot is handed: its turns, and how each game ended."""

import json
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from random import Random
from time import perf_counter, process_time
from typing import Any

from google.protobuf import any_pb2, descriptor_pool, message_factory
from google.protobuf.message import Message

from arena.model.protocol import NOTE_BYTES
from arena.model.text import first_bytes
from arena.sdk.prose import GREETING, History
from arena.wire.v1 import bot_pb2

_SPARE_BYTES = 400
"""The referee takes secrets out of a text and marks a cut, so it must be the one to cut."""


def load_views(game: str) -> None:
    """Imports the protos of a game, if they ship with arena, before any clock runs."""
    name = game.replace("-", "_")
    if name.isidentifier():
        with suppress(ImportError):
            import_module(f"arena.wire.{name}.v1.{name}_pb2")


def _unpack(view: any_pb2.Any) -> Any:
    """The game's own message, or the Any itself where no imported proto describes it."""
    try:
        kind = _message_class(view.type_url)
    except KeyError:
        return view
    return kind.FromString(view.value)


@cache
def _message_class(type_url: str) -> type[Message]:
    described = descriptor_pool.Default().FindMessageTypeByName(type_url.rpartition("/")[2])
    return message_factory.GetMessageClass(described)


def _data_of(view: Any) -> Any:
    return json.loads(view.json or "null") if isinstance(view, bot_pb2.GenericView) else None


def clock_for(turn: bot_pb2.Turn) -> Callable[[], float]:
    """A stopped clock still counts work, or a bot that uses all its time would never answer."""
    return process_time if turn.clock_stopped else perf_counter


class Unavailable(Exception):  # noqa: N818 - it is no error of the bot's
    """Raise it when a service has failed. The turn then comes again later, at no cost."""


def fill_choice(choice: bot_pb2.Choice, turn: "Turn", label: object) -> None:
    """A label that is not legal gets an index out of range: the referee judges, not the SDK."""
    choice.turn_id, legal = turn._message.id, turn._legal
    if isinstance(label, str) and label in legal:
        choice.index = legal.index(label)
    elif isinstance(label, Unavailable):
        choice.unavailable = first_bytes(str(label), _SPARE_BYTES) or "no reason was given"
    elif not legal:
        _fill_open_action(choice, label)
    else:
        print(f"act returned {label!r}, which is not one of {legal}", file=sys.stderr, flush=True)
        choice.index = len(legal)
        error = f"act returned {label!r:.60}, which is not one of the labels in turn.legal"
        choice.error = first_bytes(error, NOTE_BYTES)
    if turn._note:
        choice.note = turn._note
    if turn._evaluation is not None:
        choice.evaluation = turn._evaluation
    if turn._usage is not None:
        choice.usage.CopyFrom(turn._usage)


def _fill_open_action(choice: bot_pb2.Choice, action: object) -> None:
    try:
        choice.json = _as_json(action)
    except (TypeError, ValueError, RecursionError) as error:
        cause = f"act returned {action!r:.60}, which JSON cannot hold: {error}"
        choice.error = first_bytes(cause, NOTE_BYTES)


def _as_json(action: object) -> str:
    try:
        return json.dumps(action, separators=(",", ":"))
    except TypeError:
        return json.dumps(_plain(action), separators=(",", ":"))


def _plain(value: object) -> object:
    """Converts the numbers and arrays of NumPy and its like, also where they are keys."""
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return _plain(value.tolist()) if hasattr(value, "tolist") else value


class Turn:
    """One decision. Answer with one of the labels in `legal`, or with JSON if there are none."""

    _note = ""
    _evaluation: float | None = None
    _usage: bot_pb2.Usage | None = None
    _view: Any = None

    def __init__(
        self, message: bot_pb2.Turn, rng: Random, received: float, history: History | None = None
    ) -> None:
        self._history = history
        self._message = message
        self._received = received
        self._legal = message.legal[:]
        self.legal: Sequence[str] = self._legal[:]  # a copy, which the bot may change
        self.rng = rng

    def note(self, text: object) -> None:
        """Keeps a short text beside this move, for replays. A further call adds to it."""
        whole = f"{self._note}; {text}" if self._note else str(text)
        self._note = first_bytes(whole, GREETING.note_bytes + _SPARE_BYTES)

    def usage(
        self, *, input_tokens: int = 0, output_tokens: int = 0, cost: float = 0, unparsed: int = 0
    ) -> None:
        """Adds to what this answer has used, for the ranking and the budget."""
        used = self._usage = self._usage or bot_pb2.Usage()
        used.input_tokens += input_tokens
        used.output_tokens += output_tokens
        used.cost += cost
        used.unparsed += unparsed

    @property
    def rules(self) -> str:
        """The game's rules in prose, if it has them."""
        return GREETING.rules

    @cached_property
    def text(self) -> str:
        """This seat's game so far, and what it may do now, in prose."""
        if (history := self._history) is None:
            history = History()
            history.views.append(self._message.view.value)
        asked = "\n".join(["Your legal actions, one on each line:", *self._legal])
        if not self._legal:
            asked = f"Your action is JSON, in this form: {self._message.example}"
        rejected = f"Your last answer was rejected: {self.rejected}" * bool(self.rejected)
        parts = [f"You are seat {self.seat}.", history.in_words(), asked, rejected]
        return "\n\n".join(filter(None, parts))

    @property
    def retries(self) -> int:
        """How often this turn would be asked again after an illegal answer."""
        return self._message.retries

    @property
    def rejected(self) -> str:
        """In such a retry, why the last answer was illegal."""
        return self._message.rejected

    def evaluate(self, lead: float) -> None:
        """Says how far ahead the bot thinks it is, for a tournament that adjudicates."""
        self._evaluation = float(lead)

    @property
    def increment_ms(self) -> int:
        return self._message.increment_ms

    @property
    def game_id(self) -> str:
        return self._message.game_id

    @property
    def seat(self) -> int:
        return self._message.seat

    @property
    def view(self) -> Any:
        """The game's protobuf view. Its `actions` match `legal`, index for index."""
        if self._view is None:  # Before Python 3.12, cached_property takes a lock each time.
            self._view = _unpack(self._message.view)
        return self._view

    @view.setter
    def view(self, view: Any) -> None:
        self._view = view

    @cached_property
    def data(self) -> Any:
        """The JSON of a generic view, parsed."""
        return _data_of(self.view)

    @cached_property
    def example(self) -> Any:
        """In an open turn, a legal action that the game has drawn at random."""
        return json.loads(self._message.example or "null")

    @property
    def time_left(self) -> float:
        """The seconds from now until a timeout, the reserve included."""
        return self._message.time_left_ms / 1000 - self._elapsed()

    @property
    def move_time_left(self) -> float:
        """The seconds from now until the reserve is touched."""
        return self._message.move_ms / 1000 - self._elapsed()

    def _elapsed(self) -> float:
        return clock_for(self._message)() - self._received


@dataclass(frozen=True)
class Result:
    """How a game ended. `scores` and `places` go by seat."""

    game_id: str
    seat: int
    scores: Sequence[float]
    places: Sequence[int]
    forfeited: Sequence[int]
    view: Any
    fault: str = ""
    """Why this seat forfeited, if it did."""

    @property
    def data(self) -> Any:
        """The JSON of a generic view, parsed."""
        return _data_of(self.view)


def result_of(end: bot_pb2.GameEnd) -> Result:
    view = _unpack(end.view)
    return Result(
        end.game_id, end.seat, end.scores[:], end.places[:], end.forfeited[:], view, end.fault
    )

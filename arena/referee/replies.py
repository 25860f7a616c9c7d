"""Reading a bot's response, which may be anything."""

from collections.abc import Sequence
from operator import attrgetter, lt

from arena.model.protocol import NOTE_BYTES
from arena.model.results import Action, Failure, FaultKind, Usage
from arena.model.text import one_line
from arena.referee.player import BotError
from arena.wire.v1.bot_pb2 import Choice, PlayResponse

_TURN_ID = attrgetter("turn_id")
_UNSET = 2**32
_HIGHEST_COST = 1e9


class Unavailable(Failure):
    """It is no fault in a bot that was given the network."""

    def as_fault(self) -> Failure:
        advice = "only a bot with network = true may say that"
        return Failure(self.kind, f"said that it is unavailable ({self.reason}); {advice}")


def read_usage(choice: Choice) -> Usage:
    sent = choice.usage
    cost = sent.cost if 0 <= sent.cost <= _HIGHEST_COST else 0.0
    return Usage(sent.input_tokens, sent.output_tokens, cost, sent.unparsed)


def read_choices(
    first_id: int, legal_counts: Sequence[int], response: PlayResponse
) -> Sequence[Action | Failure]:
    """For each turn, given by its number of labels, returns the action or what was wrong.

    The game has yet to judge an open action. The turns' ids count up from `first_id`.
    Raises BotError for an answer to a turn that was not asked: the stream is then out of step.
    """
    ids, sent = range(first_id, first_id + len(legal_counts)), response.choices[:]
    if [*map(_TURN_ID, sent)] == [*ids]:
        indexes = [it.index or (0 if it.HasField("index") else _UNSET) for it in sent]
        if all(map(lt, indexes, legal_counts)):
            return indexes
    choices: dict[int, Choice | None] = dict.fromkeys(ids)
    for choice in sent:
        turn_id = choice.turn_id
        if choices.get(turn_id, choice) is not None:
            raise BotError(Failure(FaultKind.PROTOCOL, _wrong_turn(turn_id, list(choices))))
        choices[turn_id] = choice
    return [*map(_read_choice, choices, legal_counts, choices.values())]


def _wrong_turn(answered: int, asked: list[int]) -> str:
    if answered in asked:
        return f"expected one choice for turn {answered}, got two; answer each turn once"
    if not asked:
        expected = "no choice for a request without turns"
    elif len(asked) == 1:
        expected = f"an answer to turn {asked[0]}"
    else:
        expected = f"answers to turns {asked[0]} to {asked[-1]}"
    return (
        f"expected {expected}, got one to the wrong turn, {answered}; "
        "copy Turn.id into Choice.turn_id, and send one response for each request"
    )


def _read_choice(turn_id: int, legal: int, choice: Choice | None) -> Action | Failure:
    if choice is None:
        return Failure(
            FaultKind.PROTOCOL,
            f"expected a choice for turn {turn_id}, got a reply without a choice; "
            "add one Choice for each turn of the request",
        )
    if choice.unavailable:
        return Unavailable(FaultKind.PROTOCOL, one_line(choice.unavailable, NOTE_BYTES))
    if not legal:
        return _read_open_action(turn_id, choice)
    index = choice.index
    if not (index or choice.HasField("index")):
        return Failure(
            FaultKind.PROTOCOL,
            f"expected an index for turn {turn_id}, got a choice without one; "
            "set Choice.index, also when it is 0",
        )
    if index >= legal and choice.error:
        return Failure(FaultKind.ILLEGAL, one_line(choice.error, NOTE_BYTES))
    if index >= legal:
        return Failure(
            FaultKind.ILLEGAL,
            f"expected an index from 0 to {legal - 1}, got {index}, which is "
            "out of range; choose among the legal actions (with the SDK, return one of turn.legal)",
        )
    return index


def _read_open_action(turn_id: int, choice: Choice) -> str | Failure:
    if choice.json:
        return choice.json
    if choice.error:
        return Failure(FaultKind.ILLEGAL, one_line(choice.error, NOTE_BYTES))
    return Failure(
        FaultKind.PROTOCOL,
        f"expected JSON for the open turn {turn_id}, got a choice without any; "
        "set Choice.json to an action in the form of Turn.example",
    )

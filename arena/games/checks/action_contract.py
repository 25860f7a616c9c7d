"""The promises of games with open actions or simultaneous moves."""

import json
from collections.abc import Iterator
from random import Random
from typing import Any

from arena.games.checks.contract import ContractError, GameSetup, examples_of, is_legal
from arena.games.guards.errors import GameError
from arena.games.interface.chance import Chance
from arena.games.interface.open_actions import MAX_NUMBER
from arena.games.interface.state import State, random_choice
from arena.model.text import one_line

_ODD_VALUES: list[Any] = [None, True, 0, -1, 0.5, 999, MAX_NUMBER, -MAX_NUMBER, "", "?", [], {}]
_ODD_KEYS = ["?", "-1", "0", "1", "999"]
_TRIES = 4
_STEPS_AFTER = 4


def check_pending_choices(table: GameSetup, rng: Random) -> int:
    """Returns how many choices left all that a seat can be sent as it was."""
    state, checked = table.start(Chance(rng.randbytes(16))), 0
    while (chooser := state.seat) is not None:
        one, other = state.copy(), state.copy()
        first, second = (random_choice(it, rng) for it in (one, other))
        one.apply(first)
        other.apply(second)
        if one.is_within_step:
            checked += 1
            ours, theirs = _sent(table, one, chooser), _sent(table, other, chooser)
            for part in (it for it in ours if ours[it] != theirs[it]):
                raise ContractError(
                    f"{part} gives away what seat {chooser} has chosen, before all have chosen; "
                    "change the state only in `apply`"
                )
        state = one
    return checked


def _sent(table: GameSetup, state: State, chooser: int) -> dict[str, object]:
    sent: dict[str, object] = {"a score": list(state.scores())}
    for seat in sorted(set(range(table.players)) - {chooser}):
        sent[f"the view of seat {seat}"] = table.game.packed_view(state, seat, 0)
    return sent | {f"what seat {state.seat} may do": (state.legal(), examples_of(state))}


def check_odd_actions(table: GameSetup, rng: Random) -> int:
    """An action that `validate` lets through must not break the game. Returns the number tried."""
    state, tried = table.start(Chance(rng.randbytes(16))), 0
    while state.seat is not None:
        action = random_choice(state, rng)
        variants = [] if state.legal() else list(_variants(json.loads(action)))
        for odd in map(json.dumps, rng.sample(variants, min(_TRIES, len(variants)))):
            tried += 1
            if is_legal(state, odd):
                _play_on(table, state.copy(), odd, rng)
        state.apply(action)
    return tried


def _variants(value: Any) -> Iterator[Any]:
    """Yields the value with one part replaced, left out, repeated or added."""
    yield from _ODD_VALUES
    if isinstance(value, dict):
        for key, part in value.items():
            rest = {it: value[it] for it in value if it != key}
            yield rest
            yield from (rest | {odd: part} for odd in _ODD_KEYS)
            yield from (value | {key: odd} for odd in _variants(part))
    elif isinstance(value, list):
        for at, part in enumerate(value):
            yield [*value[:at], *value[at + 1 :]]
            yield [*value, part]
            yield from ([*value[:at], odd, *value[at + 1 :]] for odd in _variants(part))


def _play_on(table: GameSetup, state: State, action: str, rng: Random) -> None:
    try:
        state.apply(action)
        for _ in range(_STEPS_AFTER * table.players):
            if state.seat is not None:
                table.game.packed_view(state, state.seat, 0)
                state.apply(random_choice(state, rng))
        state.places()
    except GameError as error:
        raise ContractError(
            f"`validate` let {one_line(action, 200)} through, and then the game {error.cause}; "
            "a bot could stop a tournament in this way"
        ) from error

"""Actions that are JSON in place of a label. What a bot sends may be anything."""

import json
from collections.abc import Iterator
from typing import Any, NoReturn

import msgspec

MAX_ACTION_BYTES = 65_536
MAX_DEPTH = 16
MAX_NUMBER = 2**53
"""Every language can hold the whole numbers up to this."""


class IllegalActionError(Exception):
    """Raise it from `validate`. Its text is the reason that the bot's author reads."""


def compact(text: str) -> str:
    """Returns the form in which an action is stored. Raises IllegalActionError past a limit."""
    if len(text.encode()) > MAX_ACTION_BYTES:
        raise IllegalActionError(f"the action is longer than {MAX_ACTION_BYTES:,} bytes")
    try:
        value = json.loads(text, object_pairs_hook=_object, parse_constant=_refuse_constant)
        _check_limits(value, MAX_DEPTH)
        return msgspec.json.encode(value).decode()
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise IllegalActionError(f"the action is not JSON: {error}") from None


def typed(text: str, kind: Any) -> Any:
    """Reads a compact action as the game's `action_type`. Raises IllegalActionError."""
    try:
        action = msgspec.json.decode(text, type=kind)
    except msgspec.ValidationError as error:
        raise IllegalActionError(f"the action has the wrong form: {error}") from None
    # Otherwise a misspelled key would be dropped, and its author would never learn of it.
    read = msgspec.json.decode(msgspec.json.encode(action))
    for key in _dropped_keys(msgspec.json.decode(text), read):
        raise IllegalActionError(f"the action has the unknown key '{key}'")
    return action


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise IllegalActionError(f"the action has the key {key!r} twice")
        table[key] = value
    return table


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"it holds {name}")


def _too_deep() -> IllegalActionError:
    return IllegalActionError(f"the action is nested more than {MAX_DEPTH} deep")


def _check_limits(value: Any, depth: int) -> None:
    if isinstance(value, dict | list):
        if not depth:
            raise _too_deep()
        for part in value.values() if isinstance(value, dict) else value:
            _check_limits(part, depth - 1)
    elif isinstance(value, int | float) and abs(value) > MAX_NUMBER:
        raise IllegalActionError(f"the action holds a number beyond ±{MAX_NUMBER:,}")


def _dropped_keys(sent: Any, read: Any) -> Iterator[str]:
    if isinstance(sent, dict) and isinstance(read, dict):
        for key in sent:
            yield from _dropped_keys(sent[key], read[key]) if key in read else [key]
    elif isinstance(sent, list) and isinstance(read, list):
        for pair in zip(sent, read, strict=False):
            yield from _dropped_keys(*pair)

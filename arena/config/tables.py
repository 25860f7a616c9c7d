"""Reading tables of settings into dataclasses, with errors that name the key and the cause."""

import json
from dataclasses import MISSING, Field, fields, is_dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import msgspec

from arena.config.origin import SECRET_KEYS, KeyPath, Origin, plain_key
from arena.model.errors import SettingError, suggestion

T = TypeVar("T")

_NOUNS = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}
_PLURALS = {int: "whole numbers", float: "numbers", str: "texts", str | int: "names or ids"}


def read_table(origin: Origin, kind: type[T], table: object, path: KeyPath = ()) -> T:
    """Builds the dataclass `kind`, whose `__post_init__` may raise SettingError."""
    if not isinstance(table, dict):
        raise origin.error(path, f"expected a table, got {_shown(table)}")
    known = {field.name: field for field in fields(kind)}  # type: ignore[arg-type]
    hints = get_type_hints(kind)
    values: dict[str, Any] = {}
    for typed, value in table.items():
        key = plain_key(typed)
        if key not in known:
            raise origin.error((*path, typed), f"unknown key; {_advice(key, known, path)}")
        if key in values:
            raise origin.error((*path, typed), "is given twice, in different spellings")
        values[key] = _read_value(origin, hints[key], value, (*path, key))
        _check_bounds(origin, known[key], values[key], (*path, key))
    for key, field in known.items():
        if key not in values and field.default is MISSING and field.default_factory is MISSING:
            raise origin.error((*path, key), "is missing")
    try:
        return kind(**values)
    except SettingError as error:
        raise origin.error((*path, error.key), error.cause) from error


def _advice(key: str, known: dict[str, Any], path: KeyPath) -> str:
    advice = suggestion(key, known)
    if path and not advice.startswith("did you mean"):
        return f"{advice}. A key for the whole file must stand above the first [table]"
    return advice


def _read_value(origin: Origin, hint: Any, value: object, path: KeyPath) -> Any:
    if isinstance(hint, type) and is_dataclass(hint):
        return read_table(origin, hint, value, path)
    if get_origin(hint) is tuple and is_dataclass(item := get_args(hint)[0]):
        if not isinstance(value, list):
            raise origin.error(path, f"expected tables headed [[{path[-1]}]], got {_shown(value)}")
        return tuple(_read_value(origin, item, it, (*path, at)) for at, it in enumerate(value))
    choices = _choices(hint)
    if choices and isinstance(value, str):
        value = {plain_key(choice): choice for choice in choices}.get(plain_key(value), value)
        if value not in choices:
            raise origin.error(path, f"unknown value '{value}'; {suggestion(str(value), choices)}")
    if "\\u0000" in json.dumps(value, default=str).replace("\\\\", ""):
        raise origin.error(path, "holds a NUL character")
    try:
        return msgspec.convert(value, hint)
    except msgspec.ValidationError:
        got = "" if path[-1] in SECRET_KEYS else f", got {_shown(value)}"
        raise origin.error(path, f"expected {describe_type(hint)}{got}") from None


def _choices(hint: Any) -> list[str]:
    if get_origin(hint) is Literal:
        return list(get_args(hint))
    return [choice for part in get_args(hint) for choice in _choices(part)]


def _check_bounds(origin: Origin, field: Field[Any], value: Any, path: KeyPath) -> None:
    if describe_bounds(field):
        bounds = msgspec.Meta(ge=field.metadata["low"], le=field.metadata["high"])
        for number in value if isinstance(value, tuple | list) else [value]:
            try:
                msgspec.convert(number, Annotated[float, bounds])
            except msgspec.ValidationError:
                raise origin.error(
                    path, f"must be {describe_bounds(field)}, not {number}"
                ) from None


def describe_bounds(field: Field[Any]) -> str:
    low, high = field.metadata.get("low"), field.metadata.get("high")
    if high is None:
        return "" if low is None else f"at least {low:,}"
    return f"at most {high:,}" if low is None else f"from {low:,} to {high:,}"


def describe_type(hint: Any) -> str:
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return " or ".join(describe_type(part) for part in parts if part is not NoneType)
    if origin is Literal:
        return " or ".join(map(json.dumps, parts))
    if origin in (tuple, list):
        return f"a list of {_PLURALS.get(parts[0], 'such lists')}"
    if origin is dict:
        return f"a table of {_PLURALS[parts[1]]}" if parts[1] in _PLURALS else "a table"
    return _NOUNS.get(hint) or f"a {getattr(hint, '__name__', hint)}"


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, list) and any(isinstance(it, dict) for it in value):
        return "a list that holds a table"  # It may hold an `env`.
    text = json.dumps(value, default=str, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:57]}..."

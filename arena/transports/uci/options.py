"""Turning a bot's params into an engine's options, and into limits on its search."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from arena.model.errors import suggestion
from arena.model.text import listed, one_line

LIMITS = ("nodes", "depth", "movetime")
_OPTION = re.compile(r"(?m)^\s*option\s+name\s+(.{1,200}?)\s+type\s+(\w+)(.*)")


class Option(NamedTuple):
    name: str
    kind: str
    details: str


def options_in(greeting: str) -> dict[str, Option]:
    """The protocol says that letter case does not matter in a name."""
    lines = (" ".join(it[:2000].split()) for it in greeting.splitlines())
    return {it[1].lower(): Option(*it.groups()) for it in map(_OPTION.match, lines) if it}


def limits_in(params: Mapping[str, Any]) -> str:
    """Returns the words for `go`. Raises ValueError."""
    words = []
    for name, value in params.items():
        if name.lower() in LIMITS:
            if type(value) is not int or value < 1:
                raise ValueError(f"{name} must be a whole number above 0, not {value!r:.60}")
            words.append(f"{name.lower()} {value}")
    return " ".join(words)


def settings_for(params: Mapping[str, Any], options: Mapping[str, Option]) -> str:
    """Raises ValueError for what an engine would pass over, and play on as if it were not said."""
    lines = []
    for name, value in params.items():
        if name.lower() in LIMITS:
            continue
        if not (option := options.get(name.lower())):
            known = [*LIMITS, *(it.name for it in options.values())]
            raise ValueError(f"the engine has no option '{name}'; {suggestion(name, known)}")
        text = _spelled(value)
        if wanted := _wanted_instead(option, value, text):
            raise ValueError(f"{option.name} must be {wanted}, not {value!r:.60}")
        given = "" if option.kind == "button" else f" value {text}"
        lines.append(f"setoption name {option.name}{given}\n")
    return "".join(lines)


def _spelled(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _wanted_instead(option: Option, value: object, text: str) -> str | None:
    if isinstance(value, dict | list) or not text.isprintable():
        return "one line of text, a number, true or false"
    if option.kind == "check" and text not in ("true", "false"):
        return "true or false"
    if option.kind == "button" and value is not True:
        return "true"
    if option.kind == "combo":
        choices = [it.strip() for it in option.details.split(" var ")[1:]]
        if choices and text.lower() not in map(str.lower, choices):
            return f"one of {one_line(listed(choices, 20), 300)}"
    if option.kind == "spin":
        bounds = dict(re.findall(r"\b(min|max) (-?\d{1,20})", option.details))
        low, high = int(bounds.get("min", -(2**63))), int(bounds.get("max", 2**63))
        if not (re.fullmatch(r"-?\d{1,20}", text) and low <= int(text) <= high):
            return f"a whole number from {low:,} to {high:,}"
    return None

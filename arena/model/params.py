"""A bot's parameters, on their way from the tournament file to its environment."""

import json
import math
from collections.abc import Mapping

from arena.model.errors import SettingError
from arena.model.protocol import PARAMS_VARIABLE
from arena.model.text import one_line

MAX_BYTES = 16 * 1024
"""Of the JSON. Windows has 32,767 characters for a variable."""
MAX_WHOLE = 2**53 - 1
"""Beyond it, JavaScript and Go would read another number."""


def bot_variables(env: Mapping[str, str], params: Mapping[str, object]) -> dict[str, str]:
    """What the keys `env` and `params` of an entry add to its bot's environment."""
    return {**env, PARAMS_VARIABLE: params_json(params)} if params else dict(env)


def params_in(variables: Mapping[str, str]) -> dict[str, object]:
    return dict(json.loads(variables.get(PARAMS_VARIABLE, "{}")))


def params_json(params: Mapping[str, object]) -> str:
    """In ASCII, which every locale passes on. Raises SettingError for what JSON cannot hold."""
    _check(params, "")
    text = json.dumps(params, separators=(",", ":"), sort_keys=True)
    if len(text) > MAX_BYTES:
        cause = f"takes {len(text):,} bytes as JSON, over the limit of {MAX_BYTES:,}"
        raise SettingError("params", f"{cause}; put large data in a file beside the bot")
    return text


def _check(value: object, place: str) -> None:
    if isinstance(value, Mapping):
        for key, item in value.items():
            _check(item, f"{place}.{one_line(key, 60)}".removeprefix("."))
    elif isinstance(value, list):
        for at, item in enumerate(value, 1):
            _check(item, f"{place}[{at}]")
    elif cause := _obstacle(value):
        raise SettingError("params", f"{place}: {cause}")


def _obstacle(value: object) -> str | None:
    if isinstance(value, float) and not math.isfinite(value):
        return f"JSON has no {value}; give a finite number"
    if isinstance(value, int) and abs(value) > MAX_WHOLE:
        return f"not every language can read a whole number beyond {MAX_WHOLE:,}; put it in quotes"
    if not isinstance(value, str | int | float):
        return "JSON has no dates or times; put it in quotes"
    return None

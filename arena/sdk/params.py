"""The parameters that the tournament file gives a bot."""

import json
import os
from typing import Any

from arena.model.protocol import PARAMS_VARIABLE


def read_params(**defaults: Any) -> dict[str, Any]:
    """The bot's `params`, over these defaults.

    Given any defaults, it refuses other names: a misspelt one would else be tuned to no effect.
    """
    try:
        given = json.loads(os.environ.get(PARAMS_VARIABLE) or "{}")
    except ValueError:
        given = None
    if not isinstance(given, dict):
        raise ValueError(f'{PARAMS_VARIABLE} must hold a JSON object, such as {{"depth": 3}}')
    if defaults and (unknown := given.keys() - defaults.keys()):
        known = ", ".join(defaults)
        raise ValueError(f"unknown params: {', '.join(sorted(unknown))}; this bot takes {known}")
    return defaults | given

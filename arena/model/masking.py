"""Keeping the values of a bot's `env` out of what it prints and says."""

from collections.abc import Mapping

from arena.model.protocol import PARAMS_VARIABLE

SHORTEST_SECRET = 8
"""A shorter value, such as a level, is part of too many other words."""
_OURS = (PARAMS_VARIABLE, "PYTHONPATH")


class Mask:
    """Puts `$NAME` in the place of each variable's value."""

    def __init__(self, env: Mapping[str, str]) -> None:
        # One value may be a part of another, so the longest goes first.
        names = sorted(env.keys() - _OURS, key=lambda it: (-len(env[it]), it))
        self._pairs = [(env[it], f"${it}") for it in names if len(env[it]) >= SHORTEST_SECRET]

    def text(self, text: str) -> str:
        for value, name in self._pairs:
            text = text.replace(value, name)
        return text

    def output(self, output: bytes) -> bytes:
        for value, name in self._pairs:
            output = output.replace(value.encode(errors="replace"), name.encode())
        return output

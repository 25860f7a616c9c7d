"""Keeping the values of a bot's `env` and `secrets` out of what it prints and says."""

from collections.abc import Collection, Mapping
from os.path import commonprefix
from typing import AnyStr

from arena.model.protocol import PARAMS_VARIABLE

SHORTEST_SECRET = 8
"""A shorter value, such as a level, is part of too many other words."""
_SHORTEST_DECLARED = 4
_OURS = (PARAMS_VARIABLE, "PYTHONPATH")


class Mask:
    """Puts `$NAME` in the place of each variable's value."""

    def __init__(self, env: Mapping[str, str], secrets: Collection[str] = ()) -> None:
        # One value may be a part of another, so the longest goes first.
        names = sorted(env.keys() - _OURS, key=lambda it: (-len(env[it]), it))
        least = dict.fromkeys(names, SHORTEST_SECRET) | dict.fromkeys(secrets, _SHORTEST_DECLARED)
        self._values = [
            (env[it], SHORTEST_SECRET if it in secrets else len(env[it]), f"${it}")
            for it in names
            if len(env[it]) >= least[it]
        ]
        """Each value, with the length from which its beginning is hidden too, and its name."""

    def __bool__(self) -> bool:
        return bool(self._values)

    def text(self, text: str) -> str:
        for value, least, name in self._values:
            text = _blanked(text, value[:least], value[least:], name)
        return text

    def output(self, output: bytes) -> bytes:
        for value, least, name in self._values:
            start, rest = (it.encode(errors="replace") for it in (value[:least], value[least:]))
            output = _blanked(output, start, rest, name.encode())
        return output


def _blanked(text: AnyStr, start: AnyStr, rest: AnyStr, name: AnyStr) -> AnyStr:
    """A text that was cut may hold only a part of the `rest`."""
    parts = text.split(start)
    parts[1:] = [it[len(commonprefix([it, rest])) :] for it in parts[1:]]  # noqa: RUF071
    return name.join(parts)

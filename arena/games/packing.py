"""Serialising a message in parts.

Protobuf reads serialised messages that stand end to end as one, with their lists joined. So a part
that recurs is serialised once and kept, which is several times quicker than building a message.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from google.protobuf.message import Message

LENGTH_DELIMITED = 2
_MOST_KEPT = 2**14

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """Keeps a function's results by its argument. Looking one up is quicker than any call."""

    def __init__(self, function: Callable[[K], V]) -> None:
        self._function = function

    def __missing__(self, key: K) -> V:
        if len(self) >= _MOST_KEPT:
            self.clear()
        value = self[key] = self._function(key)
        return value


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def field_heads(kind: type[Message], name: str) -> Memo[int, bytes]:
    """Gives, by its size, what comes before a text, a message or packed numbers in this field."""
    tag = _varint(kind.DESCRIPTOR.fields_by_name[name].number << 3 | LENGTH_DELIMITED)
    return Memo(lambda size: tag + _varint(size))


def serialised(build: Callable[..., Message]) -> Memo[tuple[Any, ...], bytes]:
    """Gives, by a tuple of its arguments, the message that this function builds, serialised."""
    return Memo(lambda arguments: build(*arguments).SerializeToString())

"""Serialising a message in parts.

Protobuf reads serialised messages that stand end to end as one, with their lists joined. So a part
that recurs is serialised once and kept, which is several times quicker than building a message.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache

from google.protobuf.message import Message

cached = lru_cache(maxsize=4096, typed=True)
"""This decorates a function that serialises a part."""

_LENGTH_DELIMITED = 2


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def small_numbers(kind: type[Message], name: str) -> Callable[[Sequence[int]], bytes]:
    """Serialises a repeated field that varies too much to be kept. Its values are below 128."""
    tag = _varint(kind.DESCRIPTOR.fields_by_name[name].number << 3 | _LENGTH_DELIMITED)
    head = cached(lambda size: tag + _varint(size))
    return lambda values: head(len(values)) + bytes(values)

"""A view as lines that scanf can read, and as JSON.

Both are made from the message that a gRPC bot is sent, so they can tell no more than it does.
Most values recur, and looking one up is many times quicker than writing it, so they are kept.
"""

import json
from base64 import b64encode
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from itertools import repeat
from operator import getitem, itemgetter
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message_factory import GetMessageClass

from arena.games.packing import Memo, field_heads
from arena.transports.stdio.unparsed import is_repeated, stays_a_list, stays_bytes, unparsed_twin
from arena.wire.v1.bot_pb2 import GenericView

_KEYWORDS = {"playing", "param", "ready", "start", "view", "json", "legal", "example", "go", "end"}
_KEYWORDS |= {"places", "final_scores", "forfeited", "rejected"}
_PLAIN_NUMBERS = {
    getattr(FieldDescriptor, f"TYPE_{it}") for it in ("INT32", "UINT32", "INT64", "UINT64")
}
_SMALL_NUMBERS = [f" {it}" for it in range(128)]
_LONGEST_KEPT = 1000

_Written = tuple[str, str]
"""Words, each after a space; and JSON."""
_WORDS, _DATA = itemgetter(0), itemgetter(1)
_Writer = Callable[[Any], _Written]

_kept = lru_cache(2**13)
_float = _kept("{:.9g}".format)


def written_view(kind: Any, packed: bytes) -> str:
    return _generic(kind.FromString(packed)) if kind is GenericView else _layout(kind).write(packed)


def _generic(view: GenericView) -> str:
    lines = ["view", *(f"text {it}" for it in view.text.splitlines())]
    if numbers := view.numbers[:]:
        lines.append(f"numbers {len(numbers)} {' '.join(map(_float, numbers))}")
    data = view.json.replace("\n", " ").replace("\r", " ")
    return "\n".join([*lines, f"json {data or 'null'}\n"])


class _KeptIfShort(Memo[Any, _Written]):
    """A view may have a megabyte, and thousands of those would fill the memory."""

    def __missing__(self, key: Any) -> _Written:
        if len((written := super().__missing__(key))[0]) > _LONGEST_KEPT:
            self.pop(key, None)
        return written


class _Layout:
    """Each field has a line, and a list of messages has one for each."""

    def __init__(self, kind: Any) -> None:
        fields = kind.DESCRIPTOR.fields
        self._kind, self._unparsed = kind, unparsed_twin(kind)
        self._names = [it.name for it in fields]
        self._lists = [at for at, it in enumerate(fields) if stays_a_list(it)]
        self._written = [_KeptIfShort(_field_writer(kind, it)) for it in fields]

    def write(self, packed: bytes) -> str:
        view = self._unparsed.FromString(packed)
        if view.ByteSize() != len(packed):  # A field came in parts, of which this holds the last.
            view = self._unparsed.FromString(self._kind.FromString(packed).SerializeToString())
        values = [*map(getattr, repeat(view), self._names)]
        for at in self._lists:
            values[at] = tuple(values[at][:])
        lines, data = _joined("view\n", [*map(getitem, self._written, values)])
        return f"{lines}json {{{data[1:-1]}}}\n"


_layout = cache(_Layout)


def _field_writer(kind: Any, field: Any) -> _Writer:
    """It takes the value as `_Layout` finds it, and gives whole lines and a member of an object."""
    keyword = f"{field.name}_" if field.name in _KEYWORDS else field.name
    member, heads, write = f'"{field.name}":', field_heads(kind, field.name), _writer(field)

    def parsed(*parts: bytes) -> Any:
        return getattr(kind.FromString(b"".join(heads[len(it)] + it for it in parts)), field.name)

    def line(value: Any) -> _Written:
        if isinstance(value, bytes) and field.type in _PLAIN_NUMBERS and value.isascii():
            numbers = value.decode().translate(_SMALL_NUMBERS)  # Each is its own encoding.
            words, data = f" {len(value)}{numbers}", f"[{numbers[1:].replace(' ', ',')}]"
        elif stays_bytes(field):
            words, data = write(parsed(*value) if isinstance(value, tuple) else parsed(value))
        else:
            words, data = write(value)
        return f"{keyword}{words}\n", member + data

    def item(packed: bytes) -> _Written:
        words, data = _message(GetMessageClass(field.message_type).FromString(packed))
        return f"{keyword}{words}\n", data

    items = _KeptIfShort(item)

    def line_for_each(values: tuple[bytes, ...]) -> _Written:
        lines, data = _joined("", [*map(items.__getitem__, values)])
        return lines, member + data

    return line_for_each if field.message_type and _is_list(field) else line


def _joined(start: str, items: Sequence[_Written]) -> _Written:
    words, data = "".join(map(_WORDS, items)), ",".join(map(_DATA, items))
    return start + words, f"[{data}]"


@cache
def _writer(field: Any) -> _Writer:
    if _is_map(field):
        return partial(_map, *map(_writer, field.message_type.fields))
    if not _is_list(field):
        return _one_value(field)
    write = _one_value(field)
    return lambda values: _joined(f" {len(values)}", [*map(write, values[:])])


def _is_list(field: Any) -> bool:
    return is_repeated(field) and not _is_map(field)


def _is_map(field: Any) -> bool:
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


def _one_value(field: Any) -> _Writer:
    if field.message_type:
        kind: Any = GetMessageClass(field.message_type)
        kept = _kept(lambda packed: _message(kind.FromString(packed)))
        return lambda message: kept(message.SerializeToString())
    return _kept(partial(_enum, field.enum_type) if field.enum_type else _scalar)


def _map(write_key: _Writer, write_value: _Writer, entries: Any) -> _Written:
    pairs = [(write_key(key), write_value(entries[key])) for key in sorted(entries)]
    items = [(key[0] + value[0], f"[{key[1]},{value[1]}]") for key, value in pairs]
    return _joined(f" {len(items)}", items)


def _scalar(value: Any) -> _Written:
    data = json.dumps(b64encode(value).decode() if isinstance(value, bytes) else value)
    return f" {int(value) if isinstance(value, bool) else data}", data


def _enum(descriptor: Any, number: int) -> _Written:
    """PHASE_KEEP_OR_DITCH becomes keep_or_ditch, and PHASE_UNSPECIFIED becomes none."""
    if number not in descriptor.values_by_number:
        return _scalar(number)
    prefix = "".join(f"_{it}" if it.isupper() else it for it in descriptor.name).lower()[1:]
    word = descriptor.values_by_number[number].name.lower().removeprefix(f"{prefix}_")
    word = "none" if word == "unspecified" else word
    return f" {word}", f'"{word}"'


def _message(message: Any) -> _Written:
    """Of a oneof, only the field that is set is written, after its name."""
    words, members = "", []
    for name, field, is_named in _fields(message.DESCRIPTOR):
        if not is_named or message.HasField(name):
            own, data = _writer(field)(getattr(message, name))
            words += f" {name}{own}" if is_named else own
            members.append(f'"{name}":{data}')
    return words, f"{{{','.join(members)}}}"


@cache
def _fields(descriptor: Any) -> list[tuple[str, Any, bool]]:
    """A message that can hold one of its own kind has no end if written when it is not set."""
    return [
        (it.name, it, _is_in_a_oneof(it) or (it.has_presence and _holds(it, descriptor, ())))
        for it in descriptor.fields
    ]


def _is_in_a_oneof(field: Any) -> bool:
    return field.containing_oneof is not None and len(field.containing_oneof.fields) > 1


def _holds(field: Any, wanted: Any, seen: tuple[Any, ...]) -> bool:
    if (inner := field.message_type) is None or inner in seen:
        return False
    return inner is wanted or any(_holds(it, wanted, (*seen, inner)) for it in inner.fields)

"""A view as lines that scanf can read, and as JSON.

Both are made from the message that a gRPC bot is sent, so they can tell no more than it does.
Most values recur, and looking one up is many times quicker than writing it, so they are kept.
"""

import json
from base64 import b64encode
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from operator import attrgetter
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from arena.wire.v1.bot_pb2 import GenericView

_KEYWORDS = {"playing", "param", "ready", "start", "view", "json", "legal", "example", "go", "end"}
_KEYWORDS |= {"places", "final_scores", "forfeited", "rejected"}
_WHOLE_NUMBERS = range(FieldDescriptor.CPPTYPE_INT32, FieldDescriptor.CPPTYPE_UINT64 + 1)

_Written = tuple[str, str]
"""Words, each after a space; and JSON."""
_Writer = Callable[[Any], _Written]

_kept = lru_cache(2**13)
_float = _kept("{:.9g}".format)


def written_view(kind: Any, packed: bytes) -> str:
    view = kind.FromString(packed)
    if kind is GenericView:
        return _generic(view)
    template, fields = _layout(kind)
    parts: list[str] = []
    for value_in, write in fields:
        parts += write(value_in(view))
    return template % (*parts[::2], *parts[1::2])


def _generic(view: GenericView) -> str:
    lines = ["view", *(f"text {it}" for it in view.text.splitlines())]
    if numbers := view.numbers[:]:
        lines.append(f"numbers {len(numbers)} {' '.join(map(_float, numbers))}")
    data = view.json.replace("\n", " ").replace("\r", " ")
    return "\n".join([*lines, f"json {data or 'null'}\n"])


@cache
def _layout(kind: Any) -> tuple[str, list[tuple[Callable[[Any], Any], _Writer]]]:
    """Each field has a line, and a list of messages has one for each."""
    fields: list[tuple[Callable[[Any], Any], _Writer]] = []
    lines, members = "", []
    for field in kind.DESCRIPTOR.fields:
        keyword = f"{field.name}_" if field.name in _KEYWORDS else field.name
        if field.message_type and _is_list(field):
            lines, write = f"{lines}%s", _line_for_each(keyword, field.message_type)
        else:
            lines, write = f"{lines}{keyword}%s\n", _writer(field)
        members.append(f'"{field.name}":%s')
        fields.append((attrgetter(field.name), write))
    return f"view\n{lines}json {{{','.join(members)}}}\n", fields


def _line_for_each(keyword: str, descriptor: Any) -> _Writer:
    kind: Any = GetMessageClass(descriptor)

    @_kept
    def item(packed: bytes) -> _Written:
        words, data = _message(kind.FromString(packed))
        return f"{keyword}{words}\n", data

    return lambda messages: _joined("", [item(it.SerializeToString()) for it in messages[:]])


def _joined(start: str, items: Sequence[_Written]) -> _Written:
    words, data = zip(*items, strict=True) if items else ((), ())
    return start + "".join(words), f"[{','.join(data)}]"


@cache
def _writer(field: Any) -> _Writer:
    if field.message_type and field.message_type.GetOptions().map_entry:
        return partial(_map, *map(_writer, field.message_type.fields))
    if not _is_list(field):
        return _one_value(field)
    if field.cpp_type in _WHOLE_NUMBERS:
        return _whole_numbers
    write = _one_value(field)
    return lambda values: _joined(f" {len(values)}", list(map(write, values[:])))


def _is_list(field: Any) -> bool:
    empty = getattr(GetMessageClass(field.containing_type)(), field.name)
    return hasattr(empty, "extend") and not isinstance(empty, Message)


def _one_value(field: Any) -> _Writer:
    if field.message_type:
        kind: Any = GetMessageClass(field.message_type)
        kept = _kept(lambda packed: _message(kind.FromString(packed)))
        return lambda message: kept(message.SerializeToString())
    return _kept(partial(_enum, field.enum_type) if field.enum_type else _scalar)


def _whole_numbers(values: Any) -> _Written:
    data = str(numbers := values[:]).replace(" ", "")
    return f" {len(numbers)} {data[1:-1].replace(',', ' ')}".rstrip(), data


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

"""A view as lines that scanf can read, and as JSON.

Both are made from the message that a gRPC bot is sent, so they can tell no more than it does.
"""

import json
from base64 import b64encode
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from arena.wire.v1.bot_pb2 import GenericView

_KEYWORDS = {"playing", "param", "ready", "start", "view", "json", "legal", "example", "go", "end"}
_KEYWORDS |= {"places", "final_scores", "forfeited"}
_KEPT = 2**14
_WHOLE_NUMBERS = range(FieldDescriptor.CPPTYPE_INT32, FieldDescriptor.CPPTYPE_UINT64 + 1)

_Written = tuple[str, str]
"""Lines, and JSON."""


class _Word(str):
    """The name of an enum's value, or of a oneof's field. It needs no quotation marks."""


class _Chosen(dict[str, Any]):
    """The one field of a oneof that is set."""


def written_view(kind: Any, packed: bytes) -> str:
    view = kind.FromString(packed)
    if isinstance(view, GenericView):
        return _generic(view)
    parts = [write(view) for write in _writers(kind)]
    lines, members = zip(*parts, strict=True) if parts else ((), ())
    return f"view\n{''.join(lines)}json {{{','.join(members)}}}\n"


def _generic(view: GenericView) -> str:
    lines = ["view", *(f"text {it}" for it in view.text.splitlines())]
    if numbers := view.numbers[:]:
        lines.append(f"numbers {len(numbers)} {' '.join(map(_number, numbers))}")
    data = view.json.replace("\n", " ").replace("\r", " ")
    return "\n".join([*lines, f"json {data or 'null'}\n"])


_number = lru_cache(_KEPT)("{:.9g}".format)


@cache
def _writers(kind: type[Message]) -> list[Callable[[Any], _Written]]:
    return [_writer(field, getattr(kind(), field.name)) for field in kind.DESCRIPTOR.fields]


def _writer(field: Any, empty: Any) -> Callable[[Any], _Written]:
    """Most values recur, and looking one up is many times quicker than writing it."""
    name = field.name
    keyword = f"{name}_" if name in _KEYWORDS else name

    def write(value: Any, start: str = f'"{name}":') -> _Written:
        plain = _plain(field, value)
        line = " ".join([keyword, *_words(plain)])
        return f"{line}\n", start + json.dumps(plain, separators=(",", ":"))

    if hasattr(empty, "items"):
        return lambda view: write(getattr(view, name))
    if isinstance(empty, Message):
        message = lru_cache(_KEPT)(lambda packed: write(empty.FromString(packed)))
        return lambda view: message(getattr(view, name).SerializeToString())
    if hasattr(empty, "add"):
        kind = type(empty.add())
        item = lru_cache(_KEPT)(lambda packed: write(kind.FromString(packed), ""))

        def write_each(view: Any) -> _Written:
            items = [item(it.SerializeToString()) for it in getattr(view, name)]
            lines, values = zip(*items, strict=True) if items else ((), ())
            return "".join(lines), f'"{name}":[{",".join(values)}]'

        return write_each
    if hasattr(empty, "append") and field.cpp_type in _WHOLE_NUMBERS:

        def write_numbers(view: Any) -> _Written:
            numbers = getattr(view, name)[:]
            text = str(numbers)
            line = f"{keyword} {len(numbers)} {text[1:-1].replace(',', '')}".rstrip()
            return f"{line}\n", f'"{name}":{text.replace(" ", "")}'

        return write_numbers
    kept = lru_cache(_KEPT)(write)
    if hasattr(empty, "append"):
        return lambda view: kept(tuple(getattr(view, name)[:]))
    return lambda view: kept(getattr(view, name))


def _plain(field: Any, value: Any) -> Any:
    if isinstance(value, Message):
        return _plain_message(value)
    if isinstance(value, bytes):
        return b64encode(value).decode()
    if hasattr(value, "items"):
        inner = field.message_type.fields_by_name["value"]
        return [{"key": key, "value": _plain(inner, value[key])} for key in sorted(value)]
    if not isinstance(value, str | int | float):
        return [_plain(field, it) for it in value]
    return _enum_word(field, value) if field.type == FieldDescriptor.TYPE_ENUM else value


def _plain_message(message: Message) -> dict[str, Any]:
    descriptor: Any = message.DESCRIPTOR
    plain = {}
    for field in descriptor.fields:
        value, group = getattr(message, field.name), field.containing_oneof
        if group is None or len(group.fields) == 1:
            is_endless = field.message_type is descriptor and isinstance(value, Message)
            if not is_endless or message.HasField(field.name):
                plain[field.name] = _plain(field, value)
        elif message.WhichOneof(group.name) == field.name:
            plain[group.name] = _Chosen({field.name: _plain(field, value)})
    return plain


def _enum_word(field: Any, number: Any) -> Any:
    """PHASE_KEEP_OR_DITCH becomes keep_or_ditch, and PHASE_UNSPECIFIED becomes none."""
    kind = field.enum_type
    if number not in kind.values_by_number:
        return number
    prefix = "".join(f"_{it}" if it.isupper() else it for it in kind.name).lower()[1:]
    word = kind.values_by_number[number].name.lower().removeprefix(f"{prefix}_")
    return _Word("none" if word == "unspecified" else word)


def _words(plain: Any) -> Iterator[str]:
    if isinstance(plain, dict):
        yield from plain if isinstance(plain, _Chosen) else ()
        for value in plain.values():
            yield from _words(value)
    elif isinstance(plain, list):
        yield str(len(plain))
        for value in plain:
            yield from _words(value)
    elif isinstance(plain, bool):
        yield str(int(plain))
    else:
        yield plain if isinstance(plain, _Word) else json.dumps(plain)

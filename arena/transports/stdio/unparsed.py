"""Reading a message so that its inner messages and lists of numbers stay bytes.

Bytes can be a dictionary's key, and are several times quicker to get than what they stand for.
"""

from functools import cache
from typing import Any

from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as _Field
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from arena.games.packing import LENGTH_DELIMITED

_NEVER_PACKED = (_Field.TYPE_MESSAGE, _Field.TYPE_STRING, _Field.TYPE_BYTES)


def is_repeated(field: Any) -> bool:
    """The oldest and the newest protobuf that we allow share no attribute that says this."""
    empty = getattr(GetMessageClass(field.containing_type)(), field.name)
    return not isinstance(empty, Message | str | bytes | int | float)


@cache
def is_packed(field: Any) -> bool:
    """The oldest protobuf does not say this either, so one value is serialised to see."""
    if not is_repeated(field) or field.type in _NEVER_PACKED:
        return False
    value = field.enum_type.values[0].number if field.enum_type else 0
    sample = GetMessageClass(field.containing_type)(**{field.name: [value]})
    return sample.SerializeToString()[0] & 7 == LENGTH_DELIMITED


def stays_a_list(field: Any) -> bool:
    return is_repeated(field) and not is_packed(field)


def stays_bytes(field: Any) -> bool:
    return bool(field.message_type or is_packed(field))


def unparsed_twin(kind: Any) -> Any:
    """Returns a class with the fields of `kind`, in which an enum is a number."""
    file = FileDescriptorProto(name="unparsed.proto")
    message, declared = file.message_type.add(name="Unparsed"), DescriptorProto()
    kind.DESCRIPTOR.CopyToProto(declared)
    defaults = {it.name: it.default_value for it in declared.field if it.default_value}
    for field in kind.DESCRIPTOR.fields:
        twin = message.field.add(name=field.name, number=field.number, type=field.type)
        is_list = stays_a_list(field)
        twin.label = _Field.LABEL_REPEATED if is_list else _Field.LABEL_OPTIONAL
        if stays_bytes(field):
            twin.type = _Field.TYPE_BYTES
        elif field.enum_type:
            twin.type = _Field.TYPE_INT32
            if not is_list:
                twin.default_value = str(field.default_value)
        elif field.name in defaults:
            twin.default_value = defaults[field.name]
    pool = DescriptorPool()
    pool.Add(file)
    return GetMessageClass(pool.FindMessageTypeByName("Unparsed"))

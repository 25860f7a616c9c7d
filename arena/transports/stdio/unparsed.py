"""Reading a message so that its inner messages and lists of numbers stay bytes.

Bytes can be a dictionary's key, and are several times quicker to get than what they stand for.
"""

from typing import Any

from google.protobuf.descriptor_pb2 import FieldDescriptorProto as _Field
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass


def is_repeated(field: Any) -> bool:
    """The oldest and the newest protobuf that we allow share no attribute that says this."""
    empty = getattr(GetMessageClass(field.containing_type)(), field.name)
    return not isinstance(empty, Message | str | bytes | int | float)


def stays_bytes(field: Any) -> bool:
    return bool(field.message_type or field.is_packed)


def unparsed_twin(kind: Any) -> Any:
    """Returns a class with the fields of `kind`, in which an enum is a number."""
    file = FileDescriptorProto(name="unparsed.proto")
    message = file.message_type.add(name="Unparsed")
    for field in kind.DESCRIPTOR.fields:
        twin = message.field.add(name=field.name, number=field.number, type=field.type)
        is_list = is_repeated(field) and not field.is_packed
        twin.label = _Field.LABEL_REPEATED if is_list else _Field.LABEL_OPTIONAL
        if stays_bytes(field):
            twin.type = _Field.TYPE_BYTES
        elif field.enum_type:
            twin.type = _Field.TYPE_INT32
    pool = DescriptorPool()
    pool.Add(file)
    return GetMessageClass(pool.FindMessageTypeByName("Unparsed"))

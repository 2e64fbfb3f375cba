"""The official messages, plus the fields that the spec has retired since 0.42.

They live in a private pool, so the official classes stay as they are. No number was ever reused.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

from google.protobuf import descriptor_pb2, descriptor_pool, empty_pb2, message_factory
from substrait import algebra_pb2, plan_pb2, type_pb2
from substrait.extensions import extensions_pb2

from irkit.dialects.substrait.newer_fields import UNKNOWN_JSON

if TYPE_CHECKING:
    from collections.abc import Iterator

_Field = descriptor_pb2.FieldDescriptorProto

_NULLABLE = "uint32 type_variation_reference 1, .Type.Nullability nullability 2"
_URI = "uint32 extension_uri_reference 1 ?"
_KEYS = ".Expression.FieldReference* left_keys 4, .Expression.FieldReference* right_keys 5"

# Each field is `type name number`, then its oneof if it has one; `?` only gives it presence.
_RETIRED = {
    "Plan": ".extensions.SimpleExtensionURI* extension_uris 1",
    "extensions.SimpleExtensionURI": "uint32 extension_uri_anchor 1, string uri 2",
    "extensions.SimpleExtensionDeclaration.ExtensionType": _URI,
    "extensions.SimpleExtensionDeclaration.ExtensionTypeVariation": _URI,
    "extensions.SimpleExtensionDeclaration.ExtensionFunction": _URI,
    "Type": ".Type.Timestamp timestamp 14 kind, .Type.Time time 17 kind, "
    ".Type.TimestampTZ timestamp_tz 29 kind, uint32 user_defined_type_reference 31 kind",
    "Type.Timestamp": _NULLABLE,
    "Type.Time": _NULLABLE,
    "Type.TimestampTZ": _NULLABLE,
    "Expression": ".Expression.Enum enum 10 rex_type",
    "Expression.Enum": "string specified 1 kind, .Expression.Enum.Empty unspecified 2 kind",
    "Expression.Enum.Empty": "",
    "Expression.Literal": "int64 timestamp 14 literal_type, int64 time 17 literal_type, "
    "int64 timestamp_tz 27 literal_type",
    "Expression.Literal.IntervalDayToSecond": "int32 microseconds 3 ?, int32 precision 4 ?",
    "Expression.ScalarFunction": ".Expression* args 2",
    "Expression.WindowFunction": ".Expression* args 8",
    "AggregateFunction": ".Expression* args 2",
    "AggregateRel.Grouping": ".Expression* grouping_expressions 1",
    "ReadRel.VirtualTable": ".Expression.Literal.Struct* values 1",
    "FetchRel": "int64 offset 3 ?, int64 count 4 ?",
    "HashJoinRel": _KEYS,
    "MergeJoinRel": _KEYS,
    # Stands in for `google.protobuf.Any`, whose JSON form needs the descriptor of what it holds.
    "extensions.Packed": "string type_url 1, bytes value 2, string json 536870911 ?",
}
_OLD_JOIN_NAMES = {f"JOIN_TYPE_LEFT_{k}": f"JOIN_TYPE_{k}" for k in ("SEMI", "ANTI", "SINGLE")}


def _messages(holders: Any, scope: str) -> Iterator[tuple[str, Any]]:
    for message in holders:
        yield (name := f"{scope}.{message.name}"), message
        yield from _messages(message.nested_type, name)


def _add_field(message: Any, type: str, name: str, number: str, oneof: str = "") -> None:
    field = next((f for f in message.field if f.name == name), None) or message.field.add()
    field.name, field.number = name, int(number)
    field.label = _Field.LABEL_REPEATED if type.endswith("*") else _Field.LABEL_OPTIONAL
    if type.startswith("."):
        field.type = _Field.TYPE_ENUM if name == "nullability" else _Field.TYPE_MESSAGE
        field.type_name = ".substrait" + type.rstrip("*")
    else:
        field.type = _Field.Type.Value("TYPE_" + type.upper())
    if oneof:
        oneof = f"{name}_presence" if oneof == "?" else oneof
        if oneof not in [each.name for each in message.oneof_decl]:
            message.oneof_decl.add(name=oneof)
        field.oneof_index = [each.name for each in message.oneof_decl].index(oneof)


def _restore(messages: dict[str, Any], extensions: Any) -> None:
    for short_name, fields in _RETIRED.items():
        if (name := f"substrait.{short_name}") not in messages:
            scope, _, own = name.rpartition(".")
            holder = messages[scope].nested_type if scope in messages else extensions.message_type
            messages[name] = holder.add(name=own)
        messages[name].ClearField("reserved_range")
        messages[name].ClearField("reserved_name")
        for field in filter(None, fields.split(", ")):
            _add_field(messages[name], *field.split())


def _name_joins(enum: Any, names: str) -> None:
    for value in [value for value in enum.value if value.name in _OLD_JOIN_NAMES]:
        if names == "old":
            value.name = _OLD_JOIN_NAMES[value.name]
        elif names == "both":
            enum.options.allow_alias = True
            enum.value.add(name=_OLD_JOIN_NAMES[value.name], number=value.number)


@cache
def _pool(join_names: str) -> Any:
    modules = empty_pb2, extensions_pb2, type_pb2, algebra_pb2, plan_pb2
    files = [
        descriptor_pb2.FileDescriptorProto.FromString(m.DESCRIPTOR.serialized_pb) for m in modules
    ]
    messages = dict(pair for file in files for pair in _messages(file.message_type, file.package))
    _restore(messages, files[1])
    _name_joins(messages["substrait.JoinRel"].enum_type[0], join_names)
    for field in (field for message in messages.values() for field in message.field):
        if field.type_name == ".google.protobuf.Any":
            field.type_name = ".substrait.extensions.Packed"
    for name, message in messages.items():
        if not name.endswith(".Packed"):  # a place for the JSON that a later spec has added
            _add_field(message, "string", UNKNOWN_JSON, "536870911")
    pool: Any = descriptor_pool.DescriptorPool()
    for file in files:
        file.dependency[:] = [name for name in file.dependency if not name.endswith("/any.proto")]
        pool.Add(file)
    return pool


@cache
def message_class(name: str, join_names: str = "both") -> Any:
    """`join_names` is "old" for `JOIN_TYPE_SEMI`, "new" for `JOIN_TYPE_LEFT_SEMI`, or "both"."""
    descriptor = _pool(join_names).FindMessageTypeByName(f"substrait.{name}")
    return message_factory.GetMessageClass(descriptor)

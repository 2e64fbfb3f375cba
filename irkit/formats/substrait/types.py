"""Types and schemas, from and to their messages."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Sequence
from typing import Any

from irkit import ir
from irkit.dialects.substrait import types
from irkit.formats.substrait.tree import Node, Omitted, Tree, from_attribute, to_attribute

_BUILTIN: dict[str, ir.Type] = {
    "bool": types.boolean,
    "i8": types.si8,
    "i16": types.si16,
    "i32": types.si32,
    "i64": types.si64,
    "fp32": ir.f32,
    "fp64": ir.f64,
}
_PLAIN: dict[str, type[ir.Type]] = {
    "string": types.StringType,
    "binary": types.BinaryType,
    "date": types.DateType,
    "time": types.TimeType,
    "timestamp": types.TimestampType,
    "timestamp_tz": types.TimestampTzType,
    "uuid": types.UuidType,
    "interval_year": types.IntervalYearType,
    "interval_day": types.IntervalDayType,
    "interval_compound": types.IntervalCompoundType,
    "fixed_char": types.FixedCharType,
    "varchar": types.VarCharType,
    "fixed_binary": types.FixedBinaryType,
    "decimal": types.DecimalType,
    "precision_time": types.PrecisionTimeType,
    "precision_timestamp": types.PrecisionTimestampType,
    "precision_timestamp_tz": types.PrecisionTimestampTzType,
}
"""Those whose parameters are numbers, with the same names as in their messages."""
_KINDS = {*_BUILTIN, *_PLAIN, "struct", "list", "map", "func", "user_defined", "alias", "unbound"}
_KIND_OF: dict[object, str] = {value: kind for kind, value in (_BUILTIN | _PLAIN).items()}

TypeAnchors = Callable[[str], int]
"""Gives the anchor of an `extension_type` by its symbol."""


def declared_type(anchor: int, node: Node) -> ir.Type:
    parameters = node.pop("type_parameters", None)
    symbol = ir.SymbolRefAttr(f"extension_type.{anchor}")
    return types.UserDefinedType(symbol, parameters and to_attribute(parameters))


def _read_bare(kind: str, node: Node) -> ir.Type:
    if cls := _PLAIN.get(kind):
        type: ir.Type = cls(*[node.get(name, getattr(cls, name, 0)) for name in cls._fields])
        for name in cls._fields:
            node.pop(name, None)
        return type
    match kind:
        case "struct":
            return types.StructType(read_types(node, "types"))
        case "list":
            return types.ListType(read_type(node.get("type")))
        case "map":
            return types.MapType(read_type(node.get("key")), read_type(node.get("value")))
        case "func":
            parameters = types.StructType(read_types(node, "parameter_types"))
            return types.FuncType(parameters, read_type(node.get("return_type")))
        case "user_defined":
            return declared_type(node.pop("type_reference", 0), node)
        case "alias":
            return types.AliasType(node.pop("type_alias_reference", 0))
    return _BUILTIN[kind]


def varied(type: ir.Type, node: Node) -> ir.Type:
    anchor = node.pop("type_variation_reference", 0)
    return types.VariationType(type, anchor) if anchor else type


def read_kind(kind: str, node: Node) -> ir.Type:
    """One that is not valid is `unknown`, and stays in the node."""
    try:
        type = types.UnboundType() if kind == "unbound" else varied(_read_bare(kind, node), node)
    except ir.Invalid:
        return types.unknown
    node.is_entered = True
    if kind == "unbound" or (nullability := node.take_enum("nullability")) == "required":
        return type
    if nullability is None:
        node.setdefault("nullability", Omitted("nullable"))
    return types.NullableType(type)


def read_type(node: Node | None) -> ir.Type:
    if node is None:
        return types.unknown
    if "user_defined_type_reference" in node:  # the retired field stays, and replaces the new one
        anchor, node.is_entered = node["user_defined_type_reference"], True
        node["user_defined"] = Omitted({"type_reference": anchor, "nullability": "nullable"})
        return types.NullableType(declared_type(anchor, node))
    if (kind := node.which(_KINDS)) is None:
        return types.unknown
    node.is_entered = True
    type = read_kind(kind, node[kind])
    if not node[kind] and type is not types.unknown:
        del node[kind]
    return type


def read_types(node: Node, key: str) -> tuple[ir.Type, ...]:
    return tuple(map(read_type, node.get(key, ())))


def imply_required(node: Node) -> None:
    """For a struct that stands for a row, and so is not nullable."""
    if node.setdefault("nullability", Omitted("required")) == "required":
        del node["nullability"]


def _is_untyped(fields: Sequence[ir.Type]) -> bool:
    """Such a schema is written as names alone."""
    return set(fields) == {types.unknown}


def read_schema(holder: Node, key: str) -> tuple[list[str], types.RelationType]:
    no_columns = {"nullability": "required"}
    if key not in holder:
        holder[key] = Omitted({"struct": no_columns})
        return [], types.RelationType(())
    node = holder.enter(key)
    names = node.pop("names", [])
    if "struct" not in node:
        node.update({} if names else {"struct": Omitted(no_columns)})
        return names, types.RelationType((types.unknown,) * len(names))
    fields = read_types(node["struct"], "types")
    if not _is_untyped(fields):
        imply_required(node.enter("struct"))
    return names, types.RelationType(fields)


def write_declared(type: types.UserDefinedType, anchors: TypeAnchors) -> Tree:
    parameters = type.parameters and from_attribute(type.parameters)
    return {"type_reference": anchors(type.declaration.root), "type_parameters": parameters}


def _write_bare(type: ir.Type, anchors: TypeAnchors) -> tuple[str, Tree]:
    def write(inner: ir.Type) -> Any:
        return write_type(inner, anchors)

    match type:
        case types.StructType(fields):
            return "struct", {"types": list(map(write, fields))}
        case types.ListType(element):
            return "list", {"type": write(element)}
        case types.MapType(key, value):
            return "map", {"key": write(key), "value": write(value)}
        case types.FuncType(parameters, result):
            listed = list(map(write, types.members(parameters)))
            return "func", {"parameter_types": listed, "return_type": write(result)}
        case types.UserDefinedType():
            return "user_defined", write_declared(type, anchors)
        case types.AliasType(anchor):
            return "alias", {"type_alias_reference": anchor}
    if type in _KIND_OF:
        return _KIND_OF[type], {}
    if builtins.type(type) in _KIND_OF:
        return _KIND_OF[builtins.type(type)], {name: getattr(type, name) for name in type._fields}
    raise ir.Invalid(f"cannot be exported: Substrait has no type '{type}'")


def variation_of(type: ir.Type) -> int | None:
    type = type.inner if isinstance(type, types.NullableType) else type
    return type.anchor if isinstance(type, types.VariationType) else None


def write_type(type: ir.Type, anchors: TypeAnchors) -> Tree | None:
    if (bare := types.bare(type)) is types.unknown:
        return None
    if isinstance(bare, types.UnboundType):
        return {"unbound": {}}
    kind, fields = _write_bare(bare, anchors)
    fields["nullability"] = "nullable" if types.is_nullable(type) else "required"
    return {kind: fields | {"type_variation_reference": variation_of(type)}}


def write_kind(kind: str, type: ir.Type, anchors: TypeAnchors) -> Any:
    """The message for a type that has to be of this kind."""
    if kind not in (written := write_type(type, anchors) or {}):
        raise ir.Invalid(f"cannot be exported: it needs a {kind}, not '{type}'")
    return written[kind]


def write_schema(names: Sequence[str], schema: types.RelationType, anchors: TypeAnchors) -> Tree:
    struct = None if _is_untyped(schema.fields) else write_kind("struct", schema.row, anchors)
    return {"names": list(names), "struct": struct}

"""The values of literals other than structs, lists and maps, from and to their messages."""

from __future__ import annotations

from typing import Any

from irkit import ir
from irkit.dialects.substrait import attributes, types
from irkit.formats.substrait.tree import (
    Node,
    Omitted,
    Tree,
    bytes_text,
    from_attribute,
    to_attribute,
)
from irkit.formats.substrait.types import (
    TypeAnchors,
    declared_type,
    read_kind,
    read_type,
    variation_of,
    varied,
    write_declared,
    write_kind,
    write_type,
)
from irkit.ir.strings import to_bytes

_INTEGERS = {
    "boolean": types.boolean,
    "i8": types.si8,
    "i16": types.si16,
    "i32": types.si32,
    "i64": types.si64,
}
_FLOATS = {"fp32": ir.f32, "fp64": ir.f64}
_SCALARS: dict[str, Any] = {
    "date": attributes.Date,
    "time": attributes.Time,
    "timestamp": attributes.Timestamp,
    "timestamp_tz": attributes.TimestampTz,
    "fixed_char": attributes.FixedChar,
}
_RECORDS: dict[str, Any] = {
    "interval_year_to_month": attributes.IntervalYear,
    "precision_time": attributes.PrecisionTime,
    "precision_timestamp": attributes.PrecisionTimestamp,
    "precision_timestamp_tz": attributes.PrecisionTimestampTz,
}
"""Those whose fields are numbers, with the same names as in their messages."""
_KIND_OF = {value: kind for kind, value in (_INTEGERS | _FLOATS | _SCALARS | _RECORDS).items()}
_FLAGS = "nullable", "type_variation_reference"
_WIDE = 16
"""The bytes in a decimal or a UUID."""


def _wide_integer(data: bytes) -> int:
    if len(data) != _WIDE:
        raise ir.Invalid(f"expected {_WIDE} bytes")
    return int.from_bytes(data, "little", signed=True)


def _numbers(node: Node, *names: str) -> list[int]:
    return [node.pop(name, 0) for name in names]


def _read_days(node: Node, needs_precision: bool) -> list[Any]:
    whole = _numbers(node, "days", "seconds")
    if needs_precision or "precision" in node or "subseconds" in node:
        return [*whole, node.pop("subseconds", 0), node.take_or_imply("precision", 0)]
    return [*whole, node.take_nonzero("microseconds")]


def _read_record(kind: str, node: Node) -> ir.Attribute | None:
    if cls := _RECORDS.get(kind):
        return cls(*_numbers(node, *cls._fields))  # type: ignore[no-any-return]
    match kind:
        case "decimal":
            unscaled = _wide_integer(node.get("value", b""))
            decimal = attributes.Decimal(unscaled, node.get("precision", 0), node.get("scale", 0))
            _numbers(node, "value", "precision", "scale")
            return decimal
        case "var_char":
            text = node.pop("value", "")
            return attributes.VarChar(text, node.take_or_imply("length", len(text)))
        case "interval_day_to_second":
            return attributes.IntervalDay(*_read_days(node, needs_precision=False))
        case "interval_compound":
            years = _numbers(node.enter("interval_year_to_month"), "years", "months")
            days = _read_days(node.enter("interval_day_to_second"), needs_precision=True)
            if isinstance(node["interval_day_to_second"], Omitted):
                node["interval_day_to_second"] = Omitted({"precision": 0})
            return attributes.IntervalCompound(*years, *days)
        case "user_defined":
            type: ir.Type = types.AliasType(node.get("type_alias_reference", 0))
            if "type_alias_reference" in node:
                del node["type_alias_reference"]
            else:
                type = declared_type(node.take_or_imply("type_reference", 0), node)
            contents = {key: node.pop(key) for key in ("value", "struct") if key in node}
            return attributes.UserDefined(type, to_attribute(contents))
        case "null":
            return attributes.Null(read_type(node))
        case "empty_list" | "empty_map":
            return attributes.Empty(read_kind(kind.removeprefix("empty_"), node))
    return None


def _read_scalar(kind: str, value: Any) -> ir.Attribute | None:
    if integer := _INTEGERS.get(kind):
        fits = kind == "boolean" or integer.wrap(value) == value
        return ir.IntegerAttr(integer if fits else types.si32, value)
    if kind in _FLOATS:
        return ir.FloatAttr.of(_FLOATS[kind], value)
    match kind:
        case "string":
            return ir.StringAttr(value, types.StringType())
        case "binary":
            return ir.StringAttr(bytes_text(value), types.BinaryType())
        case "fixed_binary":
            return attributes.FixedBinary(bytes_text(value))
        case "uuid":
            return attributes.Uuid(_wide_integer(value))
    return _SCALARS[kind](value) if kind in _SCALARS else None


def flagged(type: ir.Type, node: Node) -> ir.Type:
    return types.nullable(varied(type, node), node.pop("nullable", False))


def write_flags(type: ir.Type) -> Tree:
    return {"nullable": types.is_nullable(type), "type_variation_reference": variation_of(type)}


def read_literal(node: Node) -> tuple[ir.Attribute, ir.Type] | None:
    """The value and its type. If there is no valid one, the node stays as it was."""
    kind = next((key for key in node if key not in _FLAGS), "")
    held = node.get(kind)
    try:
        value = _read_record(kind, held) if isinstance(held, Node) else _read_scalar(kind, held)
    except ir.Invalid:
        return None
    if value is None:
        return None
    if isinstance(held, Node):
        held.is_entered = True
    else:
        del node[kind]
    type = _INTEGERS.get(kind) or attributes.type_of_constant(value)
    assert type is not None
    is_typed_in_full = isinstance(value, attributes.Null | attributes.Empty)
    return value, type if is_typed_in_full else flagged(type, node)


def _write_days(value: attributes.IntervalDay | attributes.IntervalCompound) -> Tree:
    fraction = "microseconds" if value.precision is None else "subseconds"
    numbers = {"days": value.days, "seconds": value.seconds, fraction: value.subseconds}
    return {name: number or None for name, number in numbers.items()} | {
        "precision": value.precision
    }


def _write_value(value: Any, bare: ir.Type, anchors: TypeAnchors) -> Tree:
    match value:
        case ir.IntegerAttr() | ir.FloatAttr():
            return {_KIND_OF[bare]: bool(value.value) if bare is types.boolean else value.value}
        case ir.StringAttr(text):
            return {"string": text} if bare is types.StringType() else {"binary": to_bytes(text)}
        case attributes.FixedBinary(text):
            return {"fixed_binary": to_bytes(text)}
        case attributes.VarChar(text, length):
            return {"var_char": {"value": text, "length": length}}
        case attributes.Uuid(number):
            return {"uuid": number.to_bytes(_WIDE, "little", signed=True)}
        case attributes.Decimal(unscaled, precision, scale):
            data = unscaled.to_bytes(_WIDE, "little", signed=True)
            return {"decimal": {"value": data, "precision": precision, "scale": scale}}
        case attributes.IntervalDay():
            return {"interval_day_to_second": _write_days(value)}
        case attributes.IntervalCompound(years, months):
            long = {"years": years or None, "months": months or None}
            parts = {"interval_year_to_month": long, "interval_day_to_second": _write_days(value)}
            return {"interval_compound": parts}
        case attributes.UserDefined(types.AliasType(anchor), contents):
            return {"user_defined": {"type_alias_reference": anchor, **from_attribute(contents)}}
        case attributes.UserDefined(types.UserDefinedType() as declared, contents):
            return {"user_defined": write_declared(declared, anchors) | from_attribute(contents)}
    if (kind := _KIND_OF.get(type(value))) is None:
        raise ir.Invalid(f"cannot be exported: Substrait has no literal {value}")
    fields = {name: getattr(value, name) for name in value._fields}
    return {kind: fields if kind in _RECORDS else value.value}


def write_literal(value: ir.Attribute, type: ir.Type, anchors: TypeAnchors) -> Tree:
    if isinstance(value, attributes.Null):
        return {"null": write_type(type, anchors) or {}}
    if isinstance(value, attributes.Empty):
        kind = "list" if isinstance(types.bare(type), types.ListType) else "map"
        return {f"empty_{kind}": write_kind(kind, type, anchors)}
    return _write_value(value, types.bare(type), anchors) | write_flags(type)

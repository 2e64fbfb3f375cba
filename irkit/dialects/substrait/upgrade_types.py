"""The types that the spec has retired, and those that a producer has left out."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import attributes, types
from irkit.dialects.substrait.call_types import derive_type
from irkit.dialects.substrait.conformance import mark_faults
from irkit.dialects.substrait.signatures import SUCCEEDING_WORDS
from irkit.rewrite.steps import step

_MICROSECONDS = 6
_SUCCESSORS: dict[type, Any] = {
    types.TimeType: types.PrecisionTimeType,
    types.TimestampType: types.PrecisionTimestampType,
    types.TimestampTzType: types.PrecisionTimestampTzType,
    attributes.Time: attributes.PrecisionTime,
    attributes.Timestamp: attributes.PrecisionTimestamp,
    attributes.TimestampTz: attributes.PrecisionTimestampTz,
}


@lru_cache(maxsize=256, typed=True)
def _current(item: Any) -> Any:
    """A type, a literal's value or a tuple of them, with nothing retired in it."""
    if isinstance(item, tuple):
        return tuple(map(_current, item))
    if not isinstance(item, types.SubstraitType | attributes.Constant):
        return item
    fields = [getattr(item, name) for name in item._fields]
    if successor := _SUCCESSORS.get(type(item)):
        return successor(*fields, _MICROSECONDS)
    if isinstance(item, types.IntervalDayType | attributes.IntervalDay) and item.precision is None:
        fields[-1] = _MICROSECONDS
    return type(item)(*[_current(f) if isinstance(f, ir.Type | tuple) else f for f in fields])


def _set_type(value: ir.Value, type: ir.Type) -> None:
    if value.type is not type:
        value.set_type(type)


@step
def replace_retired_types(plan: ops.Plan) -> None:
    """timestamp -> precision_timestamp<6>, and so for times and intervals"""
    for op in plan.walk():
        for value in *op.results, *(row for region in op.regions for row in region.arguments):
            _set_type(value, _current(value.type))
        for key, held in op.attributes.items():
            if isinstance(held, ir.Type | attributes.Constant):
                op.set_attribute(key, _current(held))
        if isinstance(op, ops.ExtensionFunction):
            name, colon, signature = op.declared_name.partition(":")
            words = [SUCCEEDING_WORDS.get(word, word) for word in signature.split("_")]
            op.declared_name = name + colon + "_".join(words)


def _derived_type(op: ir.Op) -> ir.Type:
    """For an expression whose type is `unknown`."""
    match op:
        case ops.FunctionCall():
            return derive_type(op, op.function())
        case ops.ScalarSubquery() if op.query.type.fields:
            return types.nullable(op.query.type.fields[0])
        case ops.Switching():
            return types.common_type(ir.types_of(op.inputs))
    return types.unknown


def _infer(op: ir.Op) -> None:
    regions = zip(op.declaration.with_role("region"), op.regions, strict=False)
    for field, region in sorted(regions, key=lambda pair: pair[0].name != "right"):  # gives columns
        if isinstance(op, ops.Relation) and region.arguments:
            for row, type in zip(region.arguments, op.row_types(field.name), strict=True):
                _set_type(row, type)
        for inner in [inner for block in region for inner in block]:
            _infer(inner)
    if isinstance(op, ops.Relation):
        _set_type(op.result, types.RelationType(ops.column_types(op.columns())))
    elif isinstance(op, ops.Selection):
        _set_type(op.result, op.infer_types()[0])
    elif isinstance(op, ops.Lambda):
        _set_type(
            op.result, types.FuncType(op.body.arguments[0].type, ops.yielded(op.body)[0].type)
        )
    elif isinstance(op, ops.Choice):
        _set_type(op.result, op.chosen_type())
    elif isinstance(op, ops.Nested):
        built = op.type_of(op.kind, ir.types_of(op.inputs))
        _set_type(op.result, types.nullable(built, types.is_nullable(op.result.type)))
    elif isinstance(op, ops.Expression) and op.result.type is types.unknown:
        _set_type(op.result, _derived_type(op))


@step
def infer_missing_types(plan: ops.Plan) -> None:
    """count(x) : unknown -> count(x) : si64, and so for all that is computed from it"""
    if any(
        isinstance(op, ops.FunctionCall) and op.result.type is types.unknown for op in plan.walk()
    ):
        _infer(plan)
        mark_faults(plan)

"""The types that the spec has retired, and those that a producer has left out."""

from __future__ import annotations

from typing import Any

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import attributes, catalog, types
from irkit.dialects.substrait.conformance import mark_faults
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
_SIGNATURE_WORDS = {"time": "pt", "ts": "pts", "tstz": "ptstz"}

_INTEGERS = types.si8, types.si16, types.si32, types.si64
_COUNTS = {"count", "approx_count_distinct"}
_PICKS = {"min", "max", "any_value", "first_value", "last_value", "nth_value", "lead", "lag"}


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
            words = [_SIGNATURE_WORDS.get(word, word) for word in signature.split("_")]
            op.declared_name = name + colon + "_".join(words)


def _datafusion_total(name: str, type: ir.Type) -> ir.Type:
    """Its sums and averages are not of the types that the spec derives."""
    if isinstance(type, types.DecimalType):
        digits, fraction = (10, 0) if name == "sum" else (4, 4)
        sizes = type.precision + digits, type.scale + fraction
        return types.DecimalType(*[min(size, types.MAX_PRECISION) for size in sizes])
    if type in _INTEGERS and name == "sum":
        return types.si64
    return ir.f64 if type in (*_INTEGERS, ir.f32, ir.f64) else types.unknown


def _output_type(call: ops.FunctionCall, name: str, is_datafusion: bool) -> ir.Type:
    given = [value.type for value in call.arguments]
    if name in catalog.PREDICATES:
        is_total = name.startswith("is_") and name not in ("is_nan", "is_finite", "is_infinite")
        is_certain = call.phase is None and not any(
            types.is_nullable(type) or types.is_opaque(type) for type in given
        )
        return types.nullable(types.boolean, not (is_total or is_certain))
    if name in _COUNTS:
        return types.si64
    if name in ("percent_rank", "cume_dist"):
        return ir.f64
    if name in ("row_number", "rank", "dense_rank"):  # DataFusion's are unsigned: variation 1
        return types.VariationType(types.si64, 1) if is_datafusion else types.si64
    if given and name in _PICKS:
        return types.nullable(given[0])
    if given and name in ("sum", "avg") and is_datafusion:
        first = given[0].inner if isinstance(given[0], types.NullableType) else given[0]
        return types.nullable(_datafusion_total(name, first))
    return types.unknown


def _derived_type(op: ir.Op, symbols: ir.SymbolTables, is_datafusion: bool) -> ir.Type:
    """For an expression whose type is `unknown`."""
    match op:
        case ops.FunctionCall() if op.phase in (None, "initial_to_result"):
            name = catalog.standard_name(op, op.callee, symbols)
            return _output_type(op, name or "", is_datafusion)
        case ops.ScalarSubquery() if op.query.type.fields:
            return types.nullable(op.query.type.fields[0])
        case ops.Switching():
            return types.common_type(ir.types_of(op.inputs))
    return types.unknown


def _infer(op: ir.Op, symbols: ir.SymbolTables, is_datafusion: bool) -> None:
    regions = zip(op.declaration.with_role("region"), op.regions, strict=False)
    for field, region in sorted(regions, key=lambda pair: pair[0].name != "right"):  # gives columns
        if isinstance(op, ops.Relation) and region.arguments:
            for row, type in zip(region.arguments, op.row_types(field.name), strict=True):
                _set_type(row, type)
        for inner in [inner for block in region for inner in block]:
            _infer(inner, symbols, is_datafusion)
    if isinstance(op, ops.Relation):
        _set_type(op.result, types.RelationType(tuple([c.type for c in op.columns()])))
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
        _set_type(op.result, _derived_type(op, symbols, is_datafusion))


@step
def infer_missing_types(plan: ops.Plan) -> None:
    """count(x) : unknown -> count(x) : si64, and so for all that is computed from it"""
    if any(
        isinstance(op, ops.FunctionCall) and op.result.type is types.unknown for op in plan.walk()
    ):
        _infer(plan, ir.SymbolTables(), plan.producer.lower().startswith("datafusion"))
        mark_faults(plan)

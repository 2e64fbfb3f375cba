"""The type of a call whose plan does not give one."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import types
from irkit.dialects.substrait.extensions.derivation import Bindings
from irkit.dialects.substrait.signatures import matches, result_type

_INTEGERS = types.si8, types.si16, types.si32, types.si64
_PICKS = {"min", "max", "any_value", "first_value", "last_value", "nth_value", "lead", "lag"}
"""They give one of their first argument's values, also for types that no signature lists."""


def _datafusion_total(name: str, type: ir.Type) -> ir.Type:
    """Its sums and averages are not of the types that the spec derives."""
    if isinstance(type, types.DecimalType):
        digits, fraction = (10, 0) if name == "sum" else (4, 4)
        sizes = type.precision + digits, type.scale + fraction
        return types.DecimalType(*[min(size, types.MAX_PRECISION) for size in sizes])
    if type in _INTEGERS and name == "sum":
        return types.si64
    return ir.f64 if type in (*_INTEGERS, ir.f32, ir.f64) else types.unknown


def _datafusion_type(name: str, given: tuple[ir.Type, ...]) -> ir.Type | None:
    if name in ("row_number", "rank", "dense_rank", "ntile"):
        return types.VariationType(types.si64, 1)  # unsigned
    if given and name in ("sum", "avg"):
        return types.nullable(_datafusion_total(name, types.required(given[0])))
    return None


def derive_type(call: ops.FunctionCall, declaration: ops.ExtensionFunction | None) -> ir.Type:
    """`unknown` if there is no telling."""
    if declaration is None or not (overloads := declaration.overloads()):
        return types.unknown
    plan, given = declaration.parent, ir.types_of(call.arguments)
    assert isinstance(plan, ops.Plan)
    is_whole = "intermediate" not in (call.phase or "")
    name = declaration.plain_name if overloads[0].is_standard and is_whole else ""
    if plan.producer.lower().startswith("datafusion") and (own := _datafusion_type(name, given)):
        return own
    if not any(map(types.is_opaque, given)) and (match := next(matches(call, declaration), None)):
        return match.type
    if given and name in _PICKS:
        return types.nullable(given[0])
    # Whatever the arguments are, a predicate gives a boolean, and `count` an integer.
    results = [result_type(call, overload, Bindings(plan)) for overload in overloads]
    is_agreed = len(set(map(types.bare, results))) == 1
    return types.common_type(results) if is_agreed else types.unknown
